//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operations behind the __builtin_wmma_* builtins. A fragment is a tile
/// spread over the lanes of a wave; in IR it is the vector of one lane's share.
/// docs/ir.md gives the names and types.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_WMMA_H
#define TESSERA_IR_WMMA_H

#include "IR/Element.h"
#include "IR/Operation.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera {

/// PerRow is one column: a value for each row of an accumulator. PerColumn is
/// one row. ScaleA and ScaleB have a value for each block along K of A and B.
enum class FragmentUse { A, B, Accumulator, PerRow, PerColumn, ScaleA, ScaleB };
enum class Order { Row, Column };
enum class Reduction { Sum, Max, Min };

/// The type of a fragment, spelled as in "a_m16n16k16_f16_row".
struct Fragment {
  FragmentUse Role;
  Shape Size;
  Element Type;
  /// The order of A and B in memory. Order::Row in every other fragment.
  Order Memory = Order::Row;
  /// Whether K runs fastest in memory, in the order that position() gives.
  bool IsInterleaved = false;
  /// How many elements along K share a scale. 0 unless it holds scales.
  unsigned Block = 0;

  unsigned rows() const;
  unsigned columns() const;
  bool isScale() const { return Role >= FragmentUse::ScaleA; }
  /// Whether it is B, or B's scales.
  bool isRight() const {
    return Role == FragmentUse::B || Role == FragmentUse::ScaleB;
  }

  /// The elements of a line in memory that cannot be had one without another.
  unsigned granule() const;
  /// Where the element \p Index of a line lies in memory. Interleaving gives
  /// each 16 bits to elements that are 16 apart.
  unsigned position(unsigned Index) const;
  bool isOperand() const {
    return Role == FragmentUse::A || Role == FragmentUse::B;
  }

  /// Fails, in words for the user, unless every target has this fragment.
  llvm::Error verify() const;

  std::string name() const;
  static std::optional<Fragment> parse(llvm::StringRef Name);
};

/// The type in which elements of type \p E are summed.
Element sumTypeOf(Element E);

/// Whether a product of \p A and \p B has a format, or weights of 8 bits.
bool isNarrowProduct(Element A, Element B);
/// The type in which that, or any other product, is summed.
Element sumTypeOf(Element A, Element B);
/// Fails, in words for the user, unless \p A and \p B can be multiplied; with a
/// scale for each \p Block along K, unless that is 0.
llvm::Error verifyFactors(Element A, Element B, unsigned Block);
/// The type of those scales.
inline Element scaleTypeFor(unsigned Block) {
  return Block == 16 ? Element::E4M3 : Element::E8M0;
}

struct WmmaOp {
  static constexpr llvm::StringLiteral Prefix = "tessera.wmma.";

  enum Kind {
    Fill,
    Load,
    Store,
    AtomicAdd,
    MultiplyAdd,
    MultiplyScaled,
    Dequantize,
    Row,
    Column,
    Convert,
    Transpose,
    ReduceRows,
    ReduceColumns,
    CopyAsync,
    CopyCommit,
    CopyWait
  };

  Kind What = Fill;
  /// The result's type comes first: D, A, B, C, and then A's and B's scales; or
  /// To, From, and then the scales and the zero points.
  llvm::SmallVector<Fragment, 4> Fragments;
  Order Memory = Order::Row;          ///< Load, Store and AtomicAdd.
  bool Bounded = false;               ///< Likewise.
  bool Saturate = false;              ///< MultiplyAdd.
  Reduction Combine = Reduction::Sum; ///< ReduceRows and ReduceColumns.
  unsigned Pending = 0;               ///< CopyWait.

  /// A row of the table of operations, from which their names, their types and
  /// their builtins all follow.
  struct Info;
  static llvm::ArrayRef<Info> table();
  const Info &info() const;

  bool isProduct() const {
    return What == MultiplyAdd || What == MultiplyScaled;
  }
  bool writes() const { return What == Store || What == AtomicAdd; }

  /// Whether all lanes of a wave must carry out the operation together.
  bool isWaveWide() const;
  /// Whether it cannot be done without knowing where each element lies.
  bool needsLayout() const;

  /// Fails, in words for the user, unless the fragments fit together.
  llvm::Error verify() const;

  std::string name() const;
  /// Leaves the type of \p F unchecked: it depends on the target.
  static llvm::Expected<WmmaOp> parse(const llvm::Function &F);

  /// The operation's type where a lane holds \p NumElements of a fragment.
  llvm::FunctionType *
  type(llvm::LLVMContext &Context,
       llvm::function_ref<unsigned(const Fragment &)> NumElements) const;
};

struct WmmaOp::Info {
  /// The constant that ends an operation's name, and which member holds it.
  enum class Variant { None, Memory, Saturate, Combine, Pending };
  enum class Result {
    None,
    /// A lane's share of the first fragment.
    Share,
    /// An i32.
    Index
  };
  enum class Operand {
    /// One element of the first fragment, or a lane's share of it.
    Element,
    Share,
    /// A lane's share of each other fragment.
    OtherShares,
    /// A pointer to the elements of the first fragment, and an i32 stride. Two
    /// more i32 follow if the operation is Bounded.
    TileToRead,
    TileToWrite,
    /// A pointer to anything.
    BytesToRead,
    BytesToWrite,
    /// An i32.
    Index
  };

  Kind What;
  /// What follows "tessera.wmma.", and "__builtin_wmma_".
  llvm::StringLiteral Name;
  unsigned NumFragments;
  Variant Constant;
  Result Gives;
  llvm::ArrayRef<Operand> Takes;
  bool IsWaveWide, NeedsLayout;
};

} // namespace tessera

#endif // TESSERA_IR_WMMA_H
