//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The formats of the numbers in registers and memory.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_NUMBER_H
#define TESSERA_SIM_INSTRUCTIONS_NUMBER_H

#include "llvm/ADT/APFloat.h"

namespace tessera::sim {

/// TF32 is a float whose low 13 bits are ignored.
enum class Format {
  F16,
  BF16,
  TF32,
  F32,
  F64,
  E4M3,
  E5M2,
  E4M3FNUZ,
  E5M2FNUZ,
  E2M1,
  E8M0,
  S32,
  S8,
  U8,
  S4,
  U4,
  B1
};

unsigned bitsOf(Format F);
/// In whole bytes. Narrower elements share one, the first at its low end.
inline unsigned sizeOf(Format F) { return (bitsOf(F) + 7) / 8; }
inline bool isFloat(Format F) { return F < Format::S32; }
const llvm::fltSemantics &semanticsOf(Format Float);

/// Element \p Index of an array in format \p F. Every value is exact.
double decode(Format F, const void *Array, unsigned Index = 0);

/// Rounds \p Value once, into element \p Index. Integers wrap, and must be
/// whole bytes.
void encode(Format F, double Value, void *Array, unsigned Index = 0,
            llvm::RoundingMode Mode = llvm::RoundingMode::NearestTiesToEven);

/// A * B + C, rounded to odd, so that encode() rounds as if from the exact sum.
/// The product must be exact in a double.
double fusedMultiplyAdd(double A, double B, double C);

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_NUMBER_H
