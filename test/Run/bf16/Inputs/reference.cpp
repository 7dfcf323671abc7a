//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Evaluates cases.def with llvm::APFloat, and prints expected.h. Given the name of
/// a case, it prints that case's results instead, as operations.cu does.
///
//===----------------------------------------------------------------------===//

#include "inputs.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include <cmath>
#include <cstdio>

using llvm::APFloat;
using llvm::APInt;
using llvm::APSInt;

namespace {

constexpr auto Nearest = APFloat::rmNearestTiesToEven;

APInt toAPInt(Bits X, unsigned Width) {
  return APInt(128, {uint64_t(X), uint64_t(X >> 64)}).trunc(Width);
}

Bits toBits(const APInt &X) {
  APInt Wide = X.zext(128);
  return Bits(Wide.getRawData()[1]) << 64 | Wide.getRawData()[0];
}

template <const llvm::fltSemantics &(*Format)()> struct Real {
  static APFloat read(Bits X) {
    return {Format(), toAPInt(X, APFloat::getSizeInBits(Format()))};
  }
  static Bits write(APFloat X) {
    bool IsInexact;
    X.convert(Format(), Nearest, &IsInexact);
    return X.isNaN() ? ~Bits(0) : toBits(X.bitcastToAPInt());
  }
  static Bits write(const APSInt &X) {
    APFloat Result(Format());
    Result.convertFromAPInt(X, X.isSigned(), Nearest);
    return write(Result);
  }
};

template <unsigned Width, bool IsSigned> struct Integer {
  static APSInt read(Bits X) { return APSInt(toAPInt(X, Width), !IsSigned); }
  static Bits write(int X) { return X; }
  static Bits write(const APFloat &X) {
    APSInt Result(Width, !IsSigned);
    bool IsExact;
    X.convertToInteger(Result, APFloat::rmTowardZero, &IsExact);
    return toBits(Result);
  }
};

using BF16 = Real<APFloat::BFloat>;
using Half = Real<APFloat::IEEEhalf>;
using Float = Real<APFloat::IEEEsingle>;
using Double = Real<APFloat::IEEEdouble>;
using X87 = Real<APFloat::x87DoubleExtended>;
using Quad = Real<APFloat::IEEEquad>;
using I8 = Integer<8, true>;
using U8 = Integer<8, false>;
using I16 = Integer<16, true>;
using U16 = Integer<16, false>;
using I32 = Integer<32, true>;
using U32 = Integer<32, false>;
using I64 = Integer<64, true>;
using U64 = Integer<64, false>;
using I128 = Integer<128, true>;
using U128 = Integer<128, false>;

namespace model {
using llvm::abs, llvm::maximum, llvm::minnum;

APFloat integral(APFloat X, APFloat::roundingMode Mode) {
  X.roundToIntegral(Mode);
  return X;
}
APFloat floor(APFloat X) { return integral(X, APFloat::rmTowardNegative); }
APFloat ceil(APFloat X) { return integral(X, APFloat::rmTowardPositive); }
APFloat trunc(APFloat X) { return integral(X, APFloat::rmTowardZero); }
APFloat round(APFloat X) { return integral(X, APFloat::rmNearestTiesToAway); }
APFloat rint(APFloat X) { return integral(X, Nearest); }
APFloat copysign(APFloat X, APFloat Y) { return APFloat::copySign(X, Y); }
APFloat fma(APFloat X, APFloat Y, APFloat Z) {
  X.fusedMultiplyAdd(Y, Z, Nearest);
  return X;
}
/// APFloat has no root. No root of a bf16 value is near enough to a tie for the
/// rounding to `double` to matter.
APFloat sqrt(APFloat X) { return APFloat(std::sqrt(X.convertToDouble())); }
} // namespace model

template <class Inputs, class In, class Out, class Expression>
void run(const char *Name, const char *Wanted, Expression Evaluate) {
  if (Wanted && llvm::StringRef(Name) != Wanted)
    return;
  uint64_t Sum = 0;
  for (unsigned I = 0; I < Inputs::Count; ++I) {
    auto Operand = [&](unsigned K) { return In::read(Inputs::at(I, K)); };
    Bits Result = Out::write(Evaluate(Operand(0), Operand(1), Operand(2)));
    Sum = mix(Sum, Result);
    if (Wanted)
      printf("%u %016lx%016lx\n", I, uint64_t(Result >> 64), uint64_t(Result));
  }
  if (!Wanted)
    printf("constexpr unsigned long Expected%s = 0x%016lx;\n", Name, Sum);
}

} // namespace

int main(int, char **Arguments) {
  if (!Arguments[1])
    puts("// The output of reference.cpp, which reference.test checks.");
#define HAS_X87
#define HAS_QUAD
#define CALL(FUNCTION, ...) model::FUNCTION(__VA_ARGS__)
#define CASE(NAME, INPUTS, IN, OUT, EXPRESSION)                                \
  run<INPUTS, IN, OUT>(#NAME, Arguments[1],                                    \
                       [](auto a, auto b, auto c) { return EXPRESSION; });
#include "cases.def"
}
