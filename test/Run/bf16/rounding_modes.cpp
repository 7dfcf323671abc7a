// Code that says that it uses the floating-point environment follows fesetround.
// DEFINE: %{cc} = %clangxx %s -o %t $(llvm-config --cppflags --ldflags --libs)
// RUN: %{cc} -O0 && %t
// RUN: %{cc} -O2 && %t
// RUN: %{cc} -O2 -DBY_FLAG -frounding-math -ffp-contract=fast && %t

#include "llvm/ADT/APFloat.h"
#include <cfenv>
#include <cstdio>
#include <random>

#ifndef BY_FLAG
#pragma STDC FENV_ACCESS ON
#endif

using llvm::APFloat;
using llvm::APInt;
using llvm::RoundingMode;

typedef __bf16 Four __attribute__((ext_vector_type(4)));

static int Failures;
static RoundingMode Mode;

static APFloat exact(__bf16 X) {
  return {APFloat::BFloat(), APInt(16, __builtin_bit_cast(unsigned short, X))};
}

static void expect(int Line, __bf16 Got, APFloat Wanted) {
  bool IsInexact;
  Wanted.convert(APFloat::BFloat(), Mode, &IsInexact);
  if (Wanted.isNaN() ? exact(Got).isNaN() : Wanted.bitwiseIsEqual(exact(Got)))
    return;
  if (++Failures < 10)
    printf("line %d, mode %d: %a\n", Line, int(Mode), double(Got));
}

/// `Got` must be what `Start` becomes by a method of APFloat.
#define EXPECT(Got, Start, ...)                                                \
  do {                                                                         \
    APFloat Wanted = exact(Start);                                             \
    Wanted.__VA_ARGS__;                                                        \
    expect(__LINE__, Got, Wanted);                                             \
  } while (false)

static void check(uint64_t Bits, unsigned Shift) {
  __bf16 A = __builtin_bit_cast(__bf16, (unsigned short)(Bits >> 48));
  __bf16 B = __builtin_bit_cast(__bf16, (unsigned short)(Bits >> 32));
  __bf16 C = __builtin_bit_cast(__bf16, (unsigned short)(Bits >> 16));
  EXPECT(A + B, A, add(exact(B), Mode));
  EXPECT(A - A, A, subtract(exact(A), Mode));
  EXPECT((Four(A) * Four(B)).w, A, multiply(exact(B), Mode));
  EXPECT(A / B, A, divide(exact(B), Mode));
  EXPECT(A * B + C, A * B, add(exact(C), Mode));
  EXPECT(__builtin_elementwise_fma(A, B, C), A,
         fusedMultiplyAdd(exact(B), exact(C), Mode));
  EXPECT(__builtin_elementwise_rint(A), A, roundToIntegral(Mode));

  int64_t Integer = int64_t(Bits) >> Shift;
  EXPECT(Integer, A, convertFromAPInt(APInt(64, Integer), true, Mode));
  EXPECT(uint32_t(Integer), A,
         convertFromAPInt(APInt(32, uint32_t(Integer)), false, Mode));
  float Float = __builtin_bit_cast(float, uint32_t(Bits >> 32));
  expect(__LINE__, Float, APFloat(Float));
  for (double Double : {__builtin_bit_cast(double, Bits), Float * 1.0000001}) {
    expect(__LINE__, Double, APFloat(Double));
    expect(__LINE__, (long double)Double, APFloat(Double));
  }
}

int main() {
  const std::pair<int, RoundingMode> Modes[] = {
      {FE_UPWARD, RoundingMode::TowardPositive},
      {FE_DOWNWARD, RoundingMode::TowardNegative},
      {FE_TOWARDZERO, RoundingMode::TowardZero},
      {FE_TONEAREST, RoundingMode::NearestTiesToEven}};
  for (auto [Hardware, Reference] : Modes) {
    std::fesetround(Hardware);
    Mode = Reference;
    std::mt19937_64 Random;
    // Every bf16 value comes first, with and without bits after it.
    for (uint64_t First = 0; First < 0x10000; ++First) {
      check(First << 48, First % 64);
      check(First << 48 | Random() >> 16, First % 64);
    }
  }
  return Failures != 0;
}
