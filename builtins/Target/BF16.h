//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What each target's instructions and back end do with bf16.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_BF16_H
#define TESSERA_TARGET_BF16_H

#include "llvm/ADT/BitmaskEnum.h"

namespace llvm {
class Function;
} // namespace llvm

namespace tessera {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// Kinds of bf16 instruction.
enum class BF16Ops : unsigned {
  None = 0,
  FromFloat = 1 << 0,
  FromDouble = 1 << 1,
  /// From integers of up to 64 bits.
  FromInteger = 1 << 2,
  /// Addition and subtraction.
  Add = 1 << 3,
  Multiply = 1 << 4,
  FMA = 1 << 5,
  Compare = 1 << 6,
  /// The least or greatest of two numbers, ignoring a NaN.
  MinMax = 1 << 7,
  LLVM_MARK_AS_BITMASK_ENUM(MinMax)
};

/// What the back end does to a bf16 value that merely changes place.
enum class BF16Moves {
  Exact,
  /// Between blocks it widens the value, and calls __truncsfbf2 to narrow it.
  /// Some x86 processors use vcvtneps2bf16 instead, which flushes subnormals.
  CallRuntime,
  /// Between blocks and functions it passes the value through a `float`
  /// instruction, which makes a NaN quiet and may flush a subnormal.
  ThroughFloat,
};

/// A type that the calling convention puts exactly where it puts bf16, and
/// whose bits the back end leaves alone.
enum class BF16Carrier {
  None,
  Half,
  /// An i32 for each element, with the value in its upper half.
  UpperHalfOfWord,
};

struct BF16Target {
  /// Instructions that round once, to nearest even, and keep subnormals.
  BF16Ops Exact = BF16Ops::None;
  /// Instructions that only fast-math code may use.
  BF16Ops Inexact = BF16Ops::None;
  BF16Moves Moves = BF16Moves::Exact;
  BF16Carrier Carrier = BF16Carrier::None;
  /// `float` instructions flush subnormals, although bf16 must keep them. This
  /// is the default on AMD GPUs before gfx9.
  bool FloatFlushes = false;

  /// The target of \p F, from its triple, attributes and denormal mode.
  static BF16Target of(const llvm::Function &F);
};

} // namespace tessera

#endif // TESSERA_TARGET_BF16_H
