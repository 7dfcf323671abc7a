// Conversions and comparisons on the host, against llvm::APFloat.
// REQUIRES: clang-20+
// DEFINE: %{flags} = %s -o %t -isystem $(llvm-config --includedir) $(llvm-config --ldflags --libs)
// RUN: %clangxx %{flags} && %t
// Without the plugin. With -ffast-math the program also flushes subnormals.
// RUN: clang++ -I%build/include -O1 -ffast-math %{flags} && %t

#include "Inputs/number_cases.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include <fenv.h>
#include <stdio.h>
#include <string.h>

using namespace tessera;
using llvm::APFloat, llvm::APInt, llvm::APSInt;
using u128 = unsigned __int128;
constexpr auto Nearest = APFloat::rmNearestTiesToEven;

// How APFloat or APSInt sees a type.
struct Kind {
  const llvm::fltSemantics *Real;
  unsigned Bits;
  bool Signed;
};

template <class T> static Kind kindOf() {
  const llvm::fltSemantics *Real =
      __is_same(T, e4m3)       ? &APFloat::Float8E4M3FN()
      : __is_same(T, e5m2)     ? &APFloat::Float8E5M2()
      : __is_same(T, e4m3fnuz) ? &APFloat::Float8E4M3FNUZ()
      : __is_same(T, e5m2fnuz) ? &APFloat::Float8E5M2FNUZ()
      : __is_same(T, e2m1)     ? &APFloat::Float4E2M1FN()
      : __is_same(T, e8m0)     ? &APFloat::Float8E8M0FNU()
      : __is_same(T, _Float16) ? &APFloat::IEEEhalf()
      : __is_same(T, __bf16)   ? &APFloat::BFloat()
      : __is_same(T, float)    ? &APFloat::IEEEsingle()
      : __is_same(T, double)   ? &APFloat::IEEEdouble()
      : __is_same(T, long double) && __LDBL_MANT_DIG__ == 64
          ? &APFloat::x87DoubleExtended()
      : __is_floating_point(T) ? &APFloat::IEEEquad()
                               : nullptr;
  return {Real, Real ? APFloat::getSizeInBits(*Real) : bits_of<T>,
          __is_same(T, s4) || __is_signed(T)};
}

static APFloat convert(APFloat X, const llvm::fltSemantics &To) {
  bool Inexact;
  X.convert(To, Nearest, &Inexact);
  return X;
}

// Exact, but for the widest integers, which keep whether they were.
static APFloat valueOf(Kind K, u128 Bits) {
  APInt Word =
      APInt(128, {uint64_t(Bits), uint64_t(Bits >> 64)}).zextOrTrunc(K.Bits);
  if (K.Real)
    return convert(APFloat(*K.Real, Word), APFloat::IEEEquad());
  APFloat X(APFloat::IEEEquad());
  if (X.convertFromAPInt(Word, K.Signed, APFloat::rmTowardZero) ==
      APFloat::opOK)
    return X;
  return APFloat(APFloat::IEEEquad(), X.bitcastToAPInt() | 1);
}

static u128 bitsOf(const APInt &X) {
  u128 Bits = 0;
  memcpy(&Bits, X.getRawData(), 8 * X.getNumWords());
  return Bits;
}

static u128 toInteger(Kind K, const APFloat &X, APFloat::roundingMode Mode) {
  APSInt N(K.Bits, !K.Signed);
  bool Exact;
  X.convertToInteger(N, Mode, &Exact); // Saturates, and NaN gives 0.
  return bitsOf(N);
}

static APFloat clampToScale(const APFloat &X) {
  const auto &Scale = APFloat::Float8E8M0FNU();
  return minimum(
      maximum(abs(X), convert(APFloat::getSmallest(Scale), X.getSemantics())),
      convert(APFloat::getLargest(Scale), X.getSemantics()));
}

static u128 toFormat(Kind K, APFloat X) {
  if (!K.Real)
    return toInteger(K, X, Nearest);
  if (X.isNaN())
    return K.Bits == 4                           ? 0x7
           : K.Real == &APFloat::Float8E8M0FNU() ? 0xff
           : valueOf(K, 0x80).isNaN()            ? 0x80
                                                 : 0x7f;
  if (K.Real == &APFloat::Float8E8M0FNU())
    X = clampToScale(X);
  APFloat Max = convert(APFloat::getLargest(*K.Real), X.getSemantics());
  return bitsOf(
      convert(minimum(maximum(X, -Max), Max), *K.Real).bitcastToAPInt());
}

static u128 toScaleAbove(const APFloat &X) {
  Kind K = kindOf<e8m0>();
  u128 Code = toFormat(K, X);
  return Code + (valueOf(K, Code) < clampToScale(X));
}

static unsigned Failures;
static void expect(const char *What, u128 Input, u128 Got, u128 Wanted) {
  if (Got != Wanted && ++Failures < 20)
    printf("%s: %016lx%016lx gives %lx, not %lx\n", What, uint64_t(Input >> 64),
           uint64_t(Input), uint64_t(Got), uint64_t(Wanted));
}

template <class T, class Bits>
static void checkFrom(const std::vector<Bits> &Inputs) {
  for (Bits Input : Inputs) {
    T X;
    memcpy(&X, &Input, sizeof X);
    APFloat Value = valueOf(kindOf<T>(), Input);
    const char *What = __PRETTY_FUNCTION__;
// A copy keeps its bits, even those of an infinity or a NaN.
#define CHECK(F)                                                               \
  expect(What, Input, F(X).bits(),                                             \
         __is_same(F, T) ? Input : toFormat(kindOf<F>(), Value))
    CHECK(e4m3), CHECK(e5m2), CHECK(e4m3fnuz), CHECK(e5m2fnuz);
    CHECK(e2m1), CHECK(e8m0), CHECK(s4), CHECK(u4);
    expect(What, Input, e8m0::ceil(X).bits(), toScaleAbove(Value));
  }
}

template <class F, class T> static void checkTo() {
  Kind K = kindOf<T>();
  for (unsigned Code = 0; Code < 1 << bits_of<F>; ++Code) {
    APFloat Value = valueOf(kindOf<F>(), Code);
    u128 Got = 0, Wanted;
    if (!K.Real)
      Wanted = toInteger(K, Value, APFloat::rmTowardZero);
    else if (Value.isNaN())
      Wanted = (u128(1) << (K.Bits - 1)) - 1;
    else
      Wanted = bitsOf(convert(Value, *K.Real).bitcastToAPInt());
#if __FINITE_MATH_ONLY__
    if (K.Real && !valueOf(K, Wanted).isFinite())
      continue;
#endif
    T X = T(F::from_bits(Code));
    memcpy(&Got, &X, K.Bits / 8);
    if (K.Real && K.Bits > 32 && Value.isNaN() && valueOf(K, Got).isNaN())
      continue;
    expect(__PRETTY_FUNCTION__, Code, Got, Wanted);
  }
}

template <class F> static void checkComparisons() {
  for (unsigned I = 0; I < 1 << bits_of<F>; ++I) {
    F A = F::from_bits(I);
    APFloat X = valueOf(kindOf<F>(), I);
    expect(__PRETTY_FUNCTION__, I, bool(A), !X.isZero());
    for (unsigned J = 0; J < 1 << bits_of<F>; ++J) {
      F B = F::from_bits(J);
      APFloat Y = valueOf(kindOf<F>(), J);
#define SAME(op) expect(__PRETTY_FUNCTION__, I << 8 | J, A op B, X op Y)
      SAME(==), SAME(!=), SAME(<), SAME(<=), SAME(>), SAME(>=);
    }
  }
}

int main() {
  forEachFormat([](auto Format, const char *) {
    using F = typename decltype(Format)::type;
    checkFrom<F>(upTo<uint8_t>(1 << bits_of<F>));
    checkComparisons<F>();
    checkTo<F, _Float16>(), checkTo<F, __bf16>(), checkTo<F, float>();
    checkTo<F, double>(), checkTo<F, long double>();
    checkTo<F, int8_t>(), checkTo<F, uint16_t>(), checkTo<F, int>();
    checkTo<F, uint64_t>(), checkTo<F, __int128>(), checkTo<F, u128>();
  });

  fesetround(FE_UPWARD); // It makes no difference.
  checkFrom<_Float16>(boundaries<uint16_t>(5, 15));
  checkFrom<__bf16>(boundaries<uint16_t>(8, 127));
  checkFrom<float>(boundaries<uint32_t>(8, 127));
  checkFrom<double>(boundaries<uint64_t>(11, 130));
  std::vector<u128> Quads = boundaries<u128>(15, 20);
#ifdef __x86_64__
  checkFrom<__float128>(Quads);
  for (u128 &Q : Quads) // To x87's format, which has the leading one.
    Q = Q >> 112 << 64 | u128(Q << 1 >> 113 != 0) << 63 | Q << 16 >> 65 |
        (Q & 1);
#endif
  checkFrom<long double>(Quads);

  checkFrom<int8_t>(upTo<uint8_t>(256));
  checkFrom<uint16_t>(integers<uint16_t>());
  checkFrom<int>(integers<uint32_t>());
  checkFrom<unsigned>(integers<uint32_t>());
  checkFrom<int64_t>(integers<uint64_t>());
  checkFrom<uint64_t>(integers<uint64_t>());
  checkFrom<__int128>(integers<u128>());
  checkFrom<u128>(integers<u128>());
  return Failures != 0;
}
