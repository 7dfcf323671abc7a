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
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Endian.h"
#include <cmath>

using namespace llvm;
using namespace llvm::support::endian;

namespace tessera::sim {

unsigned bitsOf(Format F) {
  static constexpr unsigned Bits[] = {16, 16, 32, 32, 64, 8, 8, 8, 8,
                                      4,  8,  32, 8,  8,  4, 4, 1};
  return Bits[size_t(F)];
}

const fltSemantics &semanticsOf(Format Float) {
  static constexpr APFloat::Semantics All[] = {
      APFloat::S_IEEEhalf,       APFloat::S_BFloat,
      APFloat::S_FloatTF32,      APFloat::S_IEEEsingle,
      APFloat::S_IEEEdouble,     APFloat::S_Float8E4M3FN,
      APFloat::S_Float8E5M2,     APFloat::S_Float8E4M3FNUZ,
      APFloat::S_Float8E5M2FNUZ, APFloat::S_Float4E2M1FN};
  return APFloat::EnumToSemantics(ArrayRef(All)[size_t(Float)]);
}

static double decodeHalf(uint32_t Bits) {
  uint32_t Magnitude = (Bits & 0x7fff) << 13;
  // Read as a float, the magnitude is off by the difference of the biases.
  float Value = (Bits & 0x7c00) == 0x7c00
                    ? bit_cast<float>(Magnitude | 0x7f800000)
                    : bit_cast<float>(Magnitude) * 0x1p112F;
  return Bits & 0x8000 ? -Value : Value;
}

template <Format F> static double decodeNarrow(uint8_t Code) {
  static const auto Values =
      map_to_vector(seq(1U << bitsOf(F)), [](unsigned I) {
        return APFloat(semanticsOf(F), APInt(bitsOf(F), I)).convertToDouble();
      });
  return Values[Code];
}

double decode(Format F, const void *Array, unsigned Index) {
  const auto *P = static_cast<const uint8_t *>(Array) + Index * bitsOf(F) / 8;
  switch (F) {
  case Format::F16:
    return decodeHalf(read16le(P));
  case Format::E4M3:
    return decodeNarrow<Format::E4M3>(*P);
  case Format::E5M2:
    return decodeNarrow<Format::E5M2>(*P);
  case Format::E4M3FNUZ:
    return decodeNarrow<Format::E4M3FNUZ>(*P);
  case Format::E5M2FNUZ:
    return decodeNarrow<Format::E5M2FNUZ>(*P);
  case Format::E2M1:
    return decodeNarrow<Format::E2M1>(*P >> Index % 2 * 4 & 15);
  case Format::E8M0:
    return *P == 0xff ? NAN : std::ldexp(1, *P - 127);
  case Format::S4:
    return SignExtend32<4>(*P >> Index % 2 * 4);
  case Format::U4:
    return *P >> Index % 2 * 4 & 15;
  case Format::B1:
    return *P >> Index % 8 & 1;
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
  auto *P = static_cast<uint8_t *>(Array) + Index * bitsOf(F) / 8;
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
  case Format::E4M3:
  case Format::E5M2:
  case Format::E4M3FNUZ:
  case Format::E5M2FNUZ:
    *P = roundTo(semanticsOf(F), Value, Mode);
    return;
  case Format::E8M0:
    llvm_unreachable("each instruction that makes a scale has its own rule");
  case Format::E2M1:
    *P &= 0xf0 >> Index % 2 * 4;
    *P |= roundTo(semanticsOf(F), Value, Mode) << Index % 2 * 4;
    return;
  case Format::S32:
    return write32le(P, int64_t(Value));
  default:
    *P = int64_t(Value);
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
