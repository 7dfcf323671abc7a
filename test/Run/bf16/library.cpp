// <tessera/bf16.h> on the host, with both standard libraries.
// UNSUPPORTED: conda
// RUN: %clangxx -std=c++17 -O0 %s -o %t && %t
// RUN: %clangxx -std=c++23 -O2 -stdlib=libc++ %s -o %t && %t

#include <tessera/bf16.h>

#include <cassert>
#include <iomanip>
#include <math.h>
#include <sstream>
#include <unordered_set>

using Limits = std::numeric_limits<__bf16>;

constexpr unsigned bits(__bf16 X) {
  return __builtin_bit_cast(unsigned short, X);
}
constexpr __bf16 value(unsigned Bits) {
  return __builtin_bit_cast(__bf16, (unsigned short)Bits);
}

// Literals round once: a long double could not tell the first from the tie.
static_assert(bits(1.00390625000000000000000000001_bf16) == 0x3f81);
static_assert(bits(1.00390625_bf16) == 0x3f80 &&
              bits(1.01171875_bf16) == 0x3f82);
static_assert(bits(1.01171874999999999999999999999_bf16) == 0x3f81);
static_assert(bits(1.5_bf16) == 0x3fc0 && bits(-.1_bf16) == 0xbdcd &&
              bits(0._bf16) == 0);
static_assert(bits(1'024.0E-1_bf16) == bits(102.4) &&
              bits(1e+10_bf16) == bits(1e10));
static_assert(bits(0x1.Fep127_bf16) == 0x7f7f &&
              bits(0X1.ffP+127_bf16) == 0x7f80);
static_assert(bits(0x1p-134_bf16) == 0 &&
              bits(0x1.00000000000000000001p-134_bf16) == 1);
static_assert(bits(1e-39_bf16) == bits(1e-39) &&
              bits(1e-99999999999_bf16) == 0);
static_assert(bits(1e99999999999_bf16) == 0x7f80 && bits(0e999_bf16) == 0);
static_assert(bits(16842753_bf16) == 0x4b81 && 0x10_bf16 == 16 &&
              010_bf16 == 8);

static_assert(Limits::is_specialized && Limits::is_signed &&
              !Limits::is_integer);
static_assert(1_bf16 + Limits::epsilon() == std::nextafter(1_bf16, 2_bf16));
static_assert(Limits::epsilon() == 1.0 / (1 << (Limits::digits - 1)));
static_assert(std::nextafter(Limits::max(), Limits::infinity()) ==
              Limits::infinity());
static_assert(std::nextafter(0_bf16, -1_bf16) == -Limits::denorm_min());
static_assert(Limits::lowest() == -Limits::max() && Limits::min() == 0x1p-126);
static_assert(std::isnan(Limits::quiet_NaN()) &&
              std::isnan(Limits::signaling_NaN()));
static_assert(std::numeric_limits<const __bf16>::digits == 8 &&
              Limits::max_exponent == 128);

static_assert(tessera::convert<_Float16>(1.5_bf16) == 1.5f16);
static_assert(bits(tessera::convert<__bf16>(1.0048828125f16)) == 0x3f81);
static_assert(bits(tessera::convert<__bf16>(0x1.010000001p0)) == 0x3f81);

// The result is __bf16 only if every operand is; other calls are as before.
static_assert(std::is_same_v<decltype(std::sqrt(2_bf16)), __bf16>);
static_assert(std::is_same_v<decltype(pow(2_bf16, 2_bf16)), __bf16>);
static_assert(std::is_same_v<decltype(std::pow(2_bf16, 2)), double>);
static_assert(std::is_same_v<decltype(std::pow(2_bf16, 2.f)), float>);
static_assert(std::is_same_v<decltype(std::sqrt(2)), double>);
static_assert(std::is_same_v<decltype(std::abs(2)), int>);

static bool same(__bf16 X, long double Exact) {
  return std::isnan(Exact) ? std::isnan(X) : bits(X) == bits(Exact);
}

static void math(__bf16 X, __bf16 Y) {
  long double WideX = X, WideY = Y;
#define UNARY(F) assert(same(std::F(X), std::F(WideX)))
#define BINARY(F) assert(same(std::F(X, Y), std::F(WideX, WideY)))
#define SAME_ANSWER(F) assert(std::F(X) == std::F(float(X)))
  UNARY(abs), UNARY(fabs), UNARY(sqrt), UNARY(cbrt), UNARY(logb);
  UNARY(ceil), UNARY(floor), UNARY(trunc), UNARY(round), UNARY(rint),
      UNARY(nearbyint);
  UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log), UNARY(log2), UNARY(log10),
      UNARY(log1p);
  UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan);
  UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh),
      UNARY(atanh);
  UNARY(erf), UNARY(erfc), UNARY(lgamma);
  assert(
      same(std::tgamma(X), std::tgamma(double(X)))); // tgammal(8) misses 5040.
  SAME_ANSWER(fpclassify), SAME_ANSWER(isnormal), SAME_ANSWER(isfinite);
  SAME_ANSWER(signbit), SAME_ANSWER(ilogb);
  if (std::isnan(X) || std::isnan(Y))
    return;
  BINARY(copysign), BINARY(fmin), BINARY(fmax), BINARY(fdim), BINARY(hypot);
  BINARY(fmod), BINARY(remainder);
  assert(std::isless(X, Y) == (WideX < WideY));
  if (std::abs(X) < 1e18)
    SAME_ANSWER(lround), SAME_ANSWER(llrint);

  int Exponent;
  __bf16 Fraction = std::frexp(X, &Exponent), Whole;
  long double WideWhole;
  assert(bits(std::ldexp(Fraction, Exponent)) == bits(X));
  assert(same(std::modf(X, &Whole), std::modf(WideX, &WideWhole)) &&
         same(Whole, WideWhole));
}

static void streams() {
  std::stringstream Text;
  Text << std::setprecision(Limits::max_digits10);
  for (unsigned Bits = 0; Bits < 0x7f7f; ++Bits)
    Text << value(Bits) << ' ';
  __bf16 X = 0;
  for (unsigned Bits = 0; Bits < 0x7f7f; ++Bits)
    assert(Text >> X && bits(X) == Bits);

  assert(!(std::istringstream("-1e39") >> X) && X == Limits::lowest());
  assert(!(std::istringstream("none") >> X) && X == 0);
  std::wostringstream Wide;
  Wide << std::setw(5) << 1.5_bf16;
  assert(Wide.str() == L"  1.5");
}

int main() {
  for (unsigned Bits = 0; Bits < 0x10000; ++Bits)
    math(value(Bits), value(Bits * 40503 + 12345));
  assert(std::pow(2_bf16, 10_bf16) == 1024 &&
         std::atan2(0_bf16, -1_bf16) == 3.14_bf16);
  assert(std::fma(17_bf16, 17_bf16, 0x1p-100_bf16) == 290);
  assert(std::fmin(Limits::quiet_NaN(), 1_bf16) == 1 &&
         std::signbit(std::fmin(0_bf16, -0_bf16)));
  streams();
  assert((std::unordered_set<__bf16>{0_bf16, -0_bf16, 1_bf16, 1_bf16}.size() ==
          2));
}
