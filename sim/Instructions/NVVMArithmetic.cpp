//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's arithmetic and conversions, after the PTX ISA. The approximate
/// instructions round correctly here.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Instructions/Number.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <cfenv>
#include <cmath>

using namespace llvm;

namespace tessera::sim {

/// dp4a and dp2a. The second takes the low or the high two bytes of B.
static Operation dotProduct(StringRef Name) {
  unsigned Count = Name[3] - '0';
  bool SignedA = Name[6] == 's';
  bool SignedB = Name[8] == 's';
  return computes([=](Lane &L) {
    unsigned FirstB = Count == 2 && L.get<bool>(2) ? 2 : 0;
    auto Sum = L.get<uint32_t>(L.numOperands() - 1);
    for (unsigned I = 0; I < Count; ++I)
      Sum += packedInteger(L.get<uint32_t>(0), I, 32 / Count, SignedA) *
             packedInteger(L.get<uint32_t>(1), FirstB + I, 8, SignedB);
    return Sum;
  });
}

/// Each nibble of the selector picks a byte, or with its top bit that byte's
/// sign.
static uint32_t permuteBytes(uint32_t Low, uint32_t High, uint32_t Selectors) {
  uint64_t Bytes = uint64_t(High) << 32 | Low;
  uint32_t Result = 0;
  for (unsigned I = 0; I < 4; ++I) {
    unsigned Selector = Selectors >> 4 * I;
    auto Byte = int8_t(Bytes >> 8 * (Selector & 7));
    Result |= uint32_t(uint8_t(Selector & 8 ? Byte >> 7 : Byte)) << 8 * I;
  }
  return Result;
}

/// cvt from float. With two operands, the first goes to the upper half.
static Model modelNarrowing(StringRef Name) {
  auto [Kind, Rounding] = Name.split('.');
  auto To = StringSwitch<std::optional<Format>>(Kind)
                .Cases({"f2bf16", "ff2bf16x2"}, Format::BF16)
                .Cases({"f2f16", "ff2f16x2", "f2h"}, Format::F16)
                .Case("f2tf32", Format::TF32)
                .Default(std::nullopt);
  auto Mode = StringSwitch<std::optional<RoundingMode>>(Rounding)
                  .Case("rn", RoundingMode::NearestTiesToEven)
                  .Case("rna", RoundingMode::NearestTiesToAway)
                  .Case("rz", RoundingMode::TowardZero)
                  .Default(std::nullopt);
  if (!To || !Mode)
    return std::nullopt;
  return tracks([To = *To, Mode = *Mode](Lane &L) {
    for (unsigned I = 0, N = L.numOperands(); I < N; ++I) {
      encode(To, L.get<float>(N - 1 - I), L.result(), I, Mode);
      markUnwritten(L.result() + I * sizeOf(To), sizeOf(To),
                    isUnwritten(L.operand(N - 1 - I), 4));
    }
  });
}

static RoundingMode roundingOf(StringRef Modifiers) {
  return Modifiers.contains("rz")   ? RoundingMode::TowardZero
         : Modifiers.contains("rm") ? RoundingMode::TowardNegative
         : Modifiers.contains("rp") ? RoundingMode::TowardPositive
                                    : RoundingMode::NearestTiesToEven;
}

/// cvt among integers, float and double, with a name such as "f2ui.rz". A
/// result that does not fit is clamped.
static Model modelConversion(const Callee &C) {
  auto [Kind, Modifiers] = C.Name.split('.');
  auto [From, To] = Kind.split('2');
  auto IsKnown = [](StringRef Type) {
    return is_contained({"f", "d", "i", "ui", "ll", "ull"}, Type);
  };
  if (!IsKnown(From) || !IsKnown(To) ||
      !is_contained({"rn", "rz", "rm", "rp"}, Modifiers))
    return std::nullopt;
  auto Semantics = [](StringRef Type) {
    return Type == "f"   ? &APFloat::IEEEsingle()
           : Type == "d" ? &APFloat::IEEEdouble()
                         : nullptr;
  };
  return Operation{Alone, [In = Semantics(From), Out = Semantics(To),
                           InSigned = From[0] != 'u', OutSigned = To[0] != 'u',
                           Mode = roundingOf(Modifiers)](Lane &L) {
                     APInt Bits(8 * L.operandSize(0), L.operandSize(0) == 4
                                                          ? L.get<uint32_t>(0)
                                                          : L.get<uint64_t>(0));
                     APFloat X = In ? APFloat(*In, Bits) : APFloat(*Out);
                     APSInt Integer(8 * L.resultSize(), !OutSigned);
                     bool Unused = false;
                     if (!In)
                       X.convertFromAPInt(Bits, InSigned, Mode);
                     else if (Out)
                       X.convert(*Out, Mode, &Unused);
                     else if (!X.isNaN())
                       X.convertToInteger(Integer, Mode, &Unused);
                     else if (L.operandSize(0) == 8 || L.resultSize() == 8)
                       Integer.setSignBit();
                     uint64_t Result =
                         (Out ? X.bitcastToAPInt() : Integer).getZExtValue();
                     std::memcpy(L.result(), &Result, L.resultSize());
                   }};
}

/// The host's instruction, rounding as \p Mode says.
template <typename T>
static T computeRounded(char Kind, RoundingMode Mode, const double *Operands) {
  std::fesetround(Mode == RoundingMode::TowardZero       ? FE_TOWARDZERO
                  : Mode == RoundingMode::TowardNegative ? FE_DOWNWARD
                  : Mode == RoundingMode::TowardPositive ? FE_UPWARD
                                                         : FE_TONEAREST);
  volatile T X = Operands[0], Y = Operands[1], Z = Operands[2];
  volatile T Result = Kind == 'a'   ? X + Y
                      : Kind == 'm' ? X * Y
                      : Kind == 'd' ? X / Y
                      : Kind == 'r' ? 1 / X
                      : Kind == 's' ? std::sqrt(T(X))
                                    : std::fma(T(X), T(Y), T(Z));
  std::fesetround(FE_TONEAREST);
  return Result;
}

using Function = std::function<double(const double *)>;

static Function functionOf(StringRef Kind, StringRef Modifiers, Format Type) {
  bool IsApproximate = Modifiers.contains("approx");
  if (sizeOf(Type) > 2 && !IsApproximate &&
      is_contained({"add", "mul", "div", "rcp", "sqrt", "fma"}, Kind))
    return
        [=, Letter = Kind[0], Mode = roundingOf(Modifiers)](const double *X) {
          return Type == Format::F32 ? computeRounded<float>(Letter, Mode, X)
                                     : computeRounded<double>(Letter, Mode, X);
        };
  return StringSwitch<double (*)(const double *)>(Kind)
      .Case("ex2", [](const double *X) { return std::exp2(X[0]); })
      .Case("lg2", [](const double *X) { return std::log2(X[0]); })
      .Case("sin", [](const double *X) { return std::sin(X[0]); })
      .Case("cos", [](const double *X) { return std::cos(X[0]); })
      .Case("rcp", [](const double *X) { return 1 / X[0]; })
      .Case("sqrt", [](const double *X) { return std::sqrt(X[0]); })
      .Case("rsqrt", [](const double *X) { return 1 / std::sqrt(X[0]); })
      // It multiplies by a reciprocal, which is flushed if it is subnormal.
      .Case("div",
            [](const double *X) {
              return std::abs(X[1]) > 0x1p126 ? X[0] * std::copysign(0.0, X[1])
                                              : X[0] / X[1];
            })
      .Case("fma",
            [](const double *X) { return fusedMultiplyAdd(X[0], X[1], X[2]); })
      .Default(nullptr);
}

static Model modelElementwise(const Callee &C) {
  auto [Kind, Modifiers] = C.Name.split('.');
  Format Type = C.HasHalf           ? Format::F16
                : C.HasBFloat       ? Format::BF16
                : C.ResultSize == 8 ? Format::F64
                                    : Format::F32;
  auto IsKnown = [](StringRef Part) {
    return is_contained({"approx", "rn", "rz", "rm", "rp", "ftz", "f", "d",
                         "f16", "f16x2", "bf16", "bf16x2"},
                        Part);
  };
  Function F = functionOf(Kind, Modifiers, Type);
  if (!F || !all_of(split(Modifiers, '.'), IsKnown))
    return std::nullopt;
  double Smallest = !Modifiers.contains("ftz") ? 0
                    : C.HasHalf                ? 0x1p-14
                    : Type == Format::F64      ? 0x1p-1022
                                               : 0x1p-126;
  auto Flush = [=](double X) { return std::abs(X) < Smallest ? X * 0 : X; };
  return tracks([=, Count = C.ResultSize / sizeOf(Type)](Lane &L) {
    for (unsigned E = 0; E < Count; ++E) {
      std::array<double, 3> X = {};
      for (unsigned I = 0; I < L.numOperands(); ++I)
        X[I] = Flush(decode(Type, L.operand(I), E));
      // The host's NaN is negative.
      double Result = Flush(F(X.data()));
      encode(Type, std::isnan(Result) ? std::abs(Result) : Result, L.result(),
             E);
      trackElement(L, E, Count, L.numOperands());
    }
  });
}

Model modelNVVMArithmetic(Callee C) {
  if (C.Name.starts_with("idp4a.") || C.Name.starts_with("idp2a."))
    return dotProduct(C.Name);
  if (C.Name == "prmt")
    return picksBytes(permuteBytes);
  if (Model M = modelNarrowing(C.Name))
    return M;
  if (Model M = modelConversion(C))
    return M;
  return modelElementwise(C);
}

} // namespace tessera::sim
