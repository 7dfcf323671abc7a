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

#include "Instructions/Number.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Endian.h"
#include <cmath>

using namespace llvm;
using namespace llvm::support::endian;

namespace tessera::sim {

unsigned sizeOf(Format F) {
  switch (F) {
  case Format::S8:
  case Format::U8:
    return 1;
  case Format::F16:
  case Format::BF16:
    return 2;
  case Format::TF32:
  case Format::F32:
  case Format::S32:
    return 4;
  case Format::F64:
    return 8;
  }
  llvm_unreachable("unknown format");
}

static double decodeHalf(uint32_t Bits) {
  uint32_t Magnitude = (Bits & 0x7fff) << 13;
  // Read as a float, the magnitude is off by the difference of the biases.
  float Value = (Bits & 0x7c00) == 0x7c00
                    ? bit_cast<float>(Magnitude | 0x7f800000)
                    : bit_cast<float>(Magnitude) * 0x1p112F;
  return Bits & 0x8000 ? -Value : Value;
}

double decode(Format F, const void *Array, unsigned Index) {
  const auto *P = static_cast<const uint8_t *>(Array) + Index * sizeOf(F);
  switch (F) {
  case Format::F16:
    return decodeHalf(read16le(P));
  case Format::BF16:
    return bit_cast<float>(uint32_t(read16le(P)) << 16);
  case Format::TF32:
    return bit_cast<float>(read32le(P) & ~0x1fffU);
  case Format::F32:
    return bit_cast<float>(read32le(P));
  case Format::F64:
    return bit_cast<double>(read64le(P));
  case Format::S8:
    return int8_t(*P);
  case Format::U8:
    return *P;
  case Format::S32:
    return int32_t(read32le(P));
  }
  llvm_unreachable("unknown format");
}

static uint64_t roundTo(const fltSemantics &To, double Value,
                        RoundingMode Mode) {
  APFloat Result(Value);
  bool LosesInfo = false;
  Result.convert(To, Mode, &LosesInfo);
  return Result.bitcastToAPInt().getZExtValue();
}

void encode(Format F, double Value, void *Array, unsigned Index,
            RoundingMode Mode) {
  auto *P = static_cast<uint8_t *>(Array) + Index * sizeOf(F);
  switch (F) {
  case Format::F16:
    return write16le(P, roundTo(APFloat::IEEEhalf(), Value, Mode));
  case Format::BF16:
    return write16le(P, roundTo(APFloat::BFloat(), Value, Mode));
  case Format::TF32:
    return write32le(P, roundTo(APFloat::FloatTF32(), Value, Mode) << 13);
  case Format::F32:
    return write32le(P, Mode == RoundingMode::NearestTiesToEven
                            ? bit_cast<uint32_t>(float(Value))
                            : roundTo(APFloat::IEEEsingle(), Value, Mode));
  case Format::F64:
    return write64le(P, bit_cast<uint64_t>(Value));
  case Format::S8:
  case Format::U8:
    *P = int64_t(Value);
    return;
  case Format::S32:
    return write32le(P, int64_t(Value));
  }
}

double fusedMultiplyAdd(double A, double B, double C) {
  double Product = A * B;
  double Sum = Product + C;
  // Knuth's two-sum gives what the addition lost.
  double Part = Sum - Product;
  double Error = (Product - (Sum - Part)) + (C - Part);
  if (!std::isfinite(Sum) || Error == 0 || bit_cast<uint64_t>(Sum) & 1)
    return Sum;
  return std::nextafter(Sum, Error > 0 ? HUGE_VAL : -HUGE_VAL);
}

} // namespace tessera::sim
