//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How long vectors cross a call.
///
/// The back ends pass a vector element by element, or register by register,
/// which takes minutes to compile at 128x128. Where all callers are known, it
/// goes by address instead. Elsewhere it must arrive where Clang would put it,
/// but the IR can often say that in fewer words.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PREPARE_SIGNATURE_H
#define TESSERA_LOWER_MATRIX_PREPARE_SIGNATURE_H

#include "IR/Matrix.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/DerivedTypes.h"

namespace llvm {
class Function;
class GlobalIFunc;
} // namespace llvm

namespace tessera::matrix {

/// Ends the symbol of the entry that takes large matrices by address.
constexpr llvm::StringLiteral ByAddressSuffix = "__tessera";

enum class Convention {
  /// Every vector that is too long goes by address.
  Private,
  /// Those of more than MaxElementsByValue elements do.
  ByAddress,
  /// All arrive where they do without Tessera. Function pointers have this one.
  Clang,
};

/// How one parameter or result is spelled.
struct Passing {
  enum Kind {
    AsIs,
    /// As a pointer to memory that the callee owns.
    Address,
    /// As an sret pointer, which is what the back end would make of it.
    StructReturn,
    /// As enough values to use up the registers, and a byval block with the
    /// rest, laid out as the back end would lay it on the stack.
    Split,
  };

  Kind How = AsIs;
  /// For Split: how many values there are, and their type.
  unsigned Heads = 0;
  llvm::Type *Head = nullptr;
  /// For Split: the block. Its elements may be wider than the matrix's.
  llvm::FixedVectorType *Tail = nullptr;
};

/// A function type before and after. The address of the result comes first.
class Signature {
public:
  /// \p Context gives the target. With \p HasTailCalls, functions of this type
  /// make or take musttail calls.
  Signature(llvm::FunctionType *Old, Convention Which, llvm::CallingConv::ID CC,
            const llvm::Function &Context, bool HasTailCalls);

  bool movesResult() const { return Result.How != Passing::AsIs; }
  Passing argument(unsigned I) const {
    return I < Parameters.size() ? Parameters[I] : Passing();
  }

  llvm::FunctionType *type() const;
  llvm::AttributeList attributes(llvm::AttributeList Before,
                                 unsigned Arguments) const;

  bool agreesWith(const Signature &Other) const {
    return type() == Other.type() && Result.How == Other.Result.How;
  }
  /// Whether it leaves the back end a vector that would take it too long.
  bool isTooSlow() const;
  static constexpr unsigned MaxElementsAsIs = 2048;

private:
  llvm::FunctionType *Old;
  llvm::Type *Pointer;
  Passing Result;
  llvm::SmallVector<Passing> Parameters;
};

/// What a callee may assume of the memory that it is given, and what the callee
/// of a StructReturn is owed, since a back end may store whole registers there.
constexpr llvm::Align AssumedAlignment = llvm::Align::Constant<16>(),
                      ResultAlignment = llvm::Align::Constant<64>();

/// Whether \p F is an operation, has no matrix in its signature, or is a
/// kernel, whose arguments the host lays out.
bool keepsSignature(const llvm::Function &F);

/// The functions that the resolver of \p Symbol chooses from.
llvm::SmallVector<llvm::Function *> versionsOf(llvm::GlobalIFunc &Symbol);

/// The bytes of the elements of the vector \p T.
inline uint64_t bytesOf(const llvm::Type *T) {
  return T->getPrimitiveSizeInBits().getFixedValue() / 8;
}

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PREPARE_SIGNATURE_H
