//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What one thread can compute with: its vector registers and its dot-product
/// instructions. A GPU thread is a unit with vectors of one element.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_VECTORUNIT_H
#define TESSERA_TARGET_VECTORUNIT_H

#include "IR/Element.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Intrinsics.h"
#include <array>
#include <optional>

namespace tessera {

/// An instruction that adds, in each 32-bit sum, the products of the 8- or
/// 16-bit elements that lie at that position of its two operands.
struct DotInstruction {
  /// The order of the intrinsic's arguments.
  enum Form {
    SumFirst,  ///< (sum, a, b)
    NoSum,     ///< (a, b); the sum takes an addition of its own.
    SumLast,   ///< (a, b, sum), on scalars.
    Clamp,     ///< (a, b, sum, clamp), on scalars.
    SignClamp, ///< (a is signed, a, b is signed, b, sum, clamp), on scalars.
  };

  llvm::StringLiteral Needs;
  llvm::StringLiteral Name;
  Element A, B;
  Form Arguments;
  /// For the unit's narrowest vector, for twice that width, and for four times.
  std::array<llvm::Intrinsic::ID, 3> Intrinsics;

  /// How many products go into each sum.
  unsigned depth() const { return 32 / bitsOf(A); }
};

struct VectorUnit {
  /// The widest and narrowest vectors to use; 0 where there are none.
  unsigned Bits = 0, MinBits = 0;
  /// The widest that exist, which calling conventions go by.
  unsigned RegisterBits = 0;
  unsigned Registers = 16;
  /// Whether a vector has a multiple of Bits, which only the processor knows.
  bool IsScalable = false;
  bool HasFMA = false;
  /// Whether a multiplication can take one element of a register for a whole
  /// vector, and one addition can add up neighbours, as Neon's do.
  bool IndexesElements = false;
  /// Whether it can take a scalar register instead, as RISC-V's can.
  bool TakesScalars = false;
  /// Whether one instruction adds products of 16-bit integers to 32-bit sums,
  /// one product to each.
  bool HasWideningMultiply = false;
  /// Whether loads and stores can leave out elements at little cost.
  bool HasMasks = false;
  /// Whether converting _Float16 takes an instruction, as opposed to a call.
  bool ConvertsHalves = true;
  /// Whether this is a GPU thread, whose own memory is slow and has no heap.
  bool IsGPU = false;

  /// Wider vectors go through the execution units in several passes.
  unsigned DatapathBits = 512;
  /// Whether additions and shuffles leave the multipliers free.
  bool HasSeparateAdders = false;

  /// The better of two rows for the same element types comes first.
  llvm::SmallVector<const DotInstruction *> Dots;

  /// Adds pairs of products of unsigned by signed bytes, in 16 bits, where they
  /// may saturate. It has the widths of the dot product of 16-bit integers.
  const DotInstruction *BytePairs = nullptr;

  /// How many elements of type \p T one register computes with; at least that
  /// many if it is scalable.
  unsigned width(llvm::Type *T) const;

  /// The unit that the target attributes of \p F describe.
  static VectorUnit of(const llvm::Function &F);
  /// The scalable vectors of \p F, if they may be longer than those of of().
  static std::optional<VectorUnit> scalable(const llvm::Function &F);
};

/// Whether the code of \p F may run in AArch64's streaming mode, there or in a
/// function that it is forced into.
bool mayStream(const llvm::Function &F);

/// Whether all the code of \p F runs in that mode.
bool isStreaming(const llvm::Function &F);
/// Whether \p F, or a caller of it, may have live state in SME's registers.
bool mayHoldZA(const llvm::Function &F);

/// The processor that \p F is tuned for.
llvm::StringRef tuningOf(const llvm::Function &F);

/// Whether a sanitizer must see each access of \p F.
bool isSanitized(const llvm::Function &F);

} // namespace tessera

#endif // TESSERA_TARGET_VECTORUNIT_H
