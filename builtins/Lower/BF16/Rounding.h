//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds correctly rounded conversions to and from bf16.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_BF16_ROUNDING_H
#define TESSERA_LOWER_BF16_ROUNDING_H

#include "Target/BF16.h"
#include "llvm/IR/IRBuilder.h"

namespace tessera {

/// Emits conversions of scalars and of vectors of any length, as straight-line
/// code that the vectorisers can widen. A result that is not exact is rounded
/// once, to nearest even; subnormals are kept, and a NaN stays a NaN.
class Rounder {
public:
  /// \p Hardware names the conversions that may be left to the back end.
  Rounder(llvm::IRBuilderBase &B, BF16Ops Hardware, bool FloatFlushes,
          llvm::FastMathFlags Flags = {})
      : B(B), Hardware(Hardware), FloatFlushes(FloatFlushes), Flags(Flags) {}

  /// Rounds in the mode \p Mode, a result of llvm.get.rounding, and not to
  /// nearest. The builder must be constrained, and no hardware may be named.
  void follow(llvm::Value *Mode) { this->Mode = Mode; }

  /// Converts the bf16 value \p X to the wider element type \p To.
  llvm::Value *widen(llvm::Value *X, llvm::Type *To);
  /// Rounds the floating-point value \p X, of 32 bits or more, to bf16.
  llvm::Value *narrow(llvm::Value *X);
  llvm::Value *fromInteger(llvm::Value *X, bool IsSigned);
  /// Truncates the bf16 value \p X towards zero; \p To has its shape.
  llvm::Value *toInteger(llvm::Value *X, llvm::Type *To, bool IsSigned);
  /// X * Y + Z on bf16 values, rounded once.
  llvm::Value *fusedMultiplyAdd(llvm::Value *X, llvm::Value *Y, llvm::Value *Z);

  /// The integers that hold the bits of \p X.
  llvm::Value *bitsOf(llvm::Value *X);
  /// The bf16 value whose bits are the low 16 of \p Bits.
  llvm::Value *fromBits(llvm::Value *Bits);

private:
  llvm::Value *widenBypassingFloat(llvm::Value *X);
  llvm::Value *narrowFloat(llvm::Value *X);
  llvm::Value *narrowWide(llvm::Value *X);
  llvm::Value *isMode(llvm::RoundingMode Wanted);
  llvm::Value *increment(llvm::Value *Word, llvm::Value *Lost,
                         llvm::Value *ToNearest);
  llvm::Value *leadingWord(llvm::Value *X);
  llvm::Value *roundToOdd(llvm::Value *X, llvm::Value *Lost);
  llvm::Value *resize(llvm::Value *Integer, unsigned Width);

  llvm::IRBuilderBase &B;
  BF16Ops Hardware;
  bool FloatFlushes;
  llvm::FastMathFlags Flags;
  llvm::Value *Mode = nullptr;
};

} // namespace tessera

#endif // TESSERA_LOWER_BF16_ROUNDING_H
