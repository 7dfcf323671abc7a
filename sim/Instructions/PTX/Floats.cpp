//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's floating-point arithmetic and conversions. The approximate
/// instructions round correctly here.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/PTX.h"
#include "compat/ADT.h"
#include "llvm/ADT/APSInt.h"
#include <cfenv>
#include <cmath>

using namespace llvm;

namespace tessera::sim::ptx {

static RoundingMode roundingOf(StringRef Modifier) {
  return compat::StringSwitch<RoundingMode>(Modifier)
      .StartsWith("rz", RoundingMode::TowardZero)
      .StartsWith("rm", RoundingMode::TowardNegative)
      .StartsWith("rp", RoundingMode::TowardPositive)
      .Case("rna", RoundingMode::NearestTiesToAway)
      .Default(RoundingMode::NearestTiesToEven);
}

namespace {

/// What the modifiers do to a value of one format.
struct Finish {
  Finish(Instruction &I, Format Type, bool MayFlush)
      : Type(Type), Saturates(I.has("sat")), IsRectified(I.has("relu")) {
    const fltSemantics &S = semanticsOf(Type);
    if (I.has("ftz") && MayFlush)
      Smallest = APFloat::getSmallestNormalized(S).convertToDouble();
    if (I.has("satfinite"))
      Largest = APFloat::getLargest(S).convertToDouble();
  }

  double flush(double X) const { return std::abs(X) < Smallest ? X * 0 : X; }
  /// Sets element \p E of \p L's result.
  void set(Lane &L, unsigned E, double X, RoundingMode Mode) const;

  Format Type;
  bool Saturates, IsRectified;
  double Smallest = 0, Largest = INFINITY;
};

} // namespace

void Finish::set(Lane &L, unsigned E, double X, RoundingMode Mode) const {
  if (Saturates)
    X = X > 0 ? std::min(X, 1.0) : 0;
  if (std::isnan(X) && Type != Format::F64) {
    // The canonical NaN has every bit but the sign.
    uint32_t Bits = maskTrailingOnes<uint32_t>(bitsOf(Type) - 1);
    std::memcpy(L.result() + E * sizeOf(Type), &Bits, sizeOf(Type));
    return;
  }
  X = IsRectified && X <= 0 ? 0 : std::clamp(X, -Largest, Largest);
  encode(Type, X, L.result(), E, Mode);
  if (Smallest)
    encode(Type, flush(decode(Type, L.result(), E)), L.result(), E);
}

/// The host's instruction, rounding as \p Mode says.
template <typename T>
static T computeRounded(char Kind, RoundingMode Mode, const double *Operands) {
  std::fesetround(Mode == RoundingMode::TowardZero       ? FE_TOWARDZERO
                  : Mode == RoundingMode::TowardNegative ? FE_DOWNWARD
                  : Mode == RoundingMode::TowardPositive ? FE_UPWARD
                                                         : FE_TONEAREST);
  volatile T X = Operands[0], Y = Operands[1], Z = Operands[2];
  volatile T Result = Kind == '+'   ? X + Y
                      : Kind == '-' ? X - Y
                      : Kind == '*' ? X * Y
                      : Kind == '/' ? X / Y
                      : Kind == 'r' ? 1 / X
                      : Kind == 's' ? std::sqrt(T(X))
                                    : std::fma(T(X), T(Y), T(Z));
  std::fesetround(FE_TONEAREST);
  return Result;
}

using Function = std::function<double(const double *)>;

/// Of two zeros, the negative one is less.
static Function extreme(bool IsMax, bool KeepsNaN) {
  return [=](const double *X) {
    APFloat A(X[0]), B(X[1]);
    return (KeepsNaN ? IsMax ? maximum(A, B) : minimum(A, B)
            : IsMax  ? maximumnum(A, B)
                     : minimumnum(A, B))
        .convertToDouble();
  };
}

static Function functionOf(Instruction &I, Format Type) {
  using X = const double *;
  bool IsApproximate = I.has("approx");
  if (I.is({"min", "max"}))
    return extreme(I.is({"max"}), I.has("NaN"));
  // It multiplies by a reciprocal, which is flushed if it is subnormal.
  if (I.is({"div"}) && IsApproximate)
    return [](X V) {
      return std::abs(V[1]) > 0x1p126 ? V[0] * std::copysign(0.0, V[1])
                                      : V[0] / V[1];
    };
  if (I.is({"fma"}) && sizeOf(Type) == 2)
    return [](X V) { return fusedMultiplyAdd(V[0], V[1], V[2]); };
  if (char Letter = compat::StringSwitch<char>(I.kind())
                        .Case("add", '+')
                        .Case("sub", '-')
                        .Case("mul", '*')
                        .Case("div", '/')
                        .Cases({"rcp", "sqrt"}, I.kind()[0])
                        .Cases({"fma", "mad"}, 'f')
                        .Default(0))
    return [=, Mode = roundingOf(I.oneOf({"rz", "rm", "rp"}))](X V) {
      return Type == Format::F32 ? computeRounded<float>(Letter, Mode, V)
                                 : computeRounded<double>(Letter, Mode, V);
    };
  return compat::StringSwitch<double (*)(X)>(I.kind())
      .Case("abs", [](X V) { return std::abs(V[0]); })
      .Case("neg", [](X V) { return -V[0]; })
      .Case("copysign", [](X V) { return std::copysign(V[1], V[0]); })
      .Case("ex2", [](X V) { return std::exp2(V[0]); })
      .Case("lg2", [](X V) { return std::log2(V[0]); })
      .Case("sin", [](X V) { return std::sin(V[0]); })
      .Case("cos", [](X V) { return std::cos(V[0]); })
      .Case("tanh", [](X V) { return std::tanh(V[0]); })
      .Case("rsqrt", [](X V) { return 1 / std::sqrt(V[0]); })
      .Default(nullptr);
}

Model modelFloat(Instruction &I) {
  std::optional<Format> Type = I.format(0);
  unsigned Operands =
      I.is({"fma", "mad"})                                           ? 3
      : I.is({"add", "sub", "mul", "div", "min", "max", "copysign"}) ? 2
                                                                     : 1;
  if (I.Types.size() != 1 || !Type || *Type > Format::F64 ||
      !I.takes(Operands) || I.ResultSize != I.Types[0].totalBits() / 8)
    return std::nullopt;
  I.allow({"rn", "full"});
  Function F = functionOf(I, *Type);
  if (!F)
    return std::nullopt;
  return tracks(
      [=, Rules = Finish(I, *Type, true), Count = I.Types[0].Count](Lane &L) {
        for (unsigned E = 0; E < Count; ++E) {
          std::array<double, 3> X = {};
          for (unsigned N = 0; N < Operands; ++N)
            X[N] = Rules.flush(decode(Rules.Type, L.operand(N), E));
          double Result = F(X.data());
          if (std::isnan(Result) && L.grid().Options.StopsAtNaN &&
              none_of(X, [](double V) { return std::isnan(V); }) &&
              !isUnwritten(L.Frame, L.result() - L.Frame))
            L.report("NaN: " + L.action().Name +
                     " makes one from operands that are none");
          Rules.set(L, E, Result, RoundingMode::NearestTiesToEven);
          trackElement(L, E, Count, Operands);
        }
      });
}

/// A result that does not fit is clamped.
static Operation toInteger(Instruction &I, Format From, RoundingMode Mode) {
  return {Alone, [=, In = Finish(I, From, true), Bits = I.Types[0].Bits,
                  IsSigned = I.Types[0].isSigned()](Lane &L) {
            APFloat X(In.flush(decode(From, L.operand(0))));
            APSInt Integer(Bits, !IsSigned);
            bool Unused = false;
            if (!X.isNaN())
              X.convertToInteger(Integer, Mode, &Unused);
            else if (From == Format::F64 || Bits == 64)
              Integer.setSignBit();
            L.setInteger(Integer.getZExtValue());
          }};
}

static Operation fromInteger(Instruction &I, Format To, RoundingMode Mode) {
  return {Alone, [=, Out = Finish(I, To, false), Bits = I.Types[1].Bits,
                  IsSigned = I.Types[1].isSigned()](Lane &L) {
            APFloat X(semanticsOf(To));
            X.convertFromAPInt(APInt(Bits, L.integer(0)), IsSigned, Mode);
            Out.set(L, 0, X.convertToDouble(), Mode);
          }};
}

/// With two operands, the first goes to the upper half.
static Operation betweenFloats(Instruction &I, Format To, Format From,
                               RoundingMode Mode, bool IsToWhole) {
  return tracks([=, In = Finish(I, From, From == Format::F32),
                 Out = Finish(I, To, To == Format::F32),
                 Count = I.Types[0].Count](Lane &L) {
    for (unsigned E = 0; E < Count; ++E) {
      const char *Source = L.numOperands() == 2
                               ? L.operand(1 - E)
                               : L.operand(0) + E * sizeOf(From);
      APFloat X(In.flush(decode(From, Source)));
      if (IsToWhole)
        X.roundToIntegral(Mode);
      Out.set(L, E, X.convertToDouble(), Mode);
      markUnwritten(L.result() + E * sizeOf(To), sizeOf(To),
                    isUnwritten(Source, sizeOf(From)));
    }
  });
}

Model modelConversion(Instruction &I) {
  if (any_of(I.Types, [](PTXType T) { return T.isFloat() && T.Bits <= 8; }))
    return modelNarrowConversion(I);
  if (I.Types.size() != 2 || I.Types[0].Count < I.Types[1].Count ||
      !I.takes(I.Types[0].Count / I.Types[1].Count) ||
      I.ResultSize * 8 != I.Types[0].totalBits() ||
      any_of(I.Types, [](PTXType T) { return T.Bits < 8 || T.Bits > 64; }))
    return std::nullopt;
  StringRef Rounding =
      I.oneOf({"rn", "rna", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"});
  RoundingMode Mode = roundingOf(Rounding);
  bool IsToFloat = I.Types[0].isFloat(), IsFromFloat = I.Types[1].isFloat();
  if (IsToFloat && IsFromFloat)
    return betweenFloats(I, *I.format(0), *I.format(1), Mode,
                         Rounding.ends_with("i"));
  if (I.Types[0].Count > 1 || IsToFloat == IsFromFloat)
    return std::nullopt;
  return IsToFloat ? fromInteger(I, *I.format(0), Mode)
                   : toInteger(I, *I.format(1), Mode);
}

} // namespace tessera::sim::ptx
