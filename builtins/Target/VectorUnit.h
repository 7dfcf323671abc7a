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

  /// How many elements of type \p T one register computes with.
  unsigned width(llvm::Type *T) const;

  /// The unit that the target attributes of \p F describe.
  static VectorUnit of(const llvm::Function &F);
};

/// Whether the code of \p F may run in AArch64's streaming mode, there or in a
/// function that it is forced into.
bool mayStream(const llvm::Function &F);

} // namespace tessera

#endif // TESSERA_TARGET_VECTORUNIT_H
