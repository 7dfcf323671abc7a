// Each name of <tessera/bf16.h>.
// RUN: clang++ %config -std=c++17 -Wall -Werror %s -o %t && %t

#include <cassert>
#include <sstream>
#include <tessera/bf16.h>

using Limits = std::numeric_limits<__bf16>;
static_assert(Limits::digits == 8 && Limits::epsilon() == 0x1p-7f &&
              Limits::max() == 0x1.fep127f);
static_assert(tessera::literals::operator""_bf16(3ULL) == 3.0_bf16);
static_assert(tessera::convert<_Float16>(1.5_bf16) == 1.5f &&
              tessera::convert<__bf16>(16842753) == 16908288);

// A function is in `std` and in the global namespace, and has the value of its
// namesake for `double`.
#define SAME(name, Result, narrow, wide)                                       \
  static_assert(std::is_same_v<decltype(::name narrow), Result>);              \
  assert(std::name narrow == static_cast<Result>(std::name wide))
#define UNARY(name) SAME(name, __bf16, (x), (0.75))
#define BINARY(name) SAME(name, __bf16, (x, y), (0.75, 2.5))
#define PROPERTY(name, Result) SAME(name, Result, (x), (0.75))
#define RELATION(name) SAME(name, bool, (x, y), (0.75, 2.5))

int main() {
  __bf16 x = 0.75_bf16, y = 2.5_bf16, whole;
  // clang-format off
  UNARY(abs); UNARY(fabs); UNARY(ceil); UNARY(floor); UNARY(nearbyint);
  UNARY(rint); UNARY(round); UNARY(sqrt); UNARY(trunc); UNARY(acos);
  UNARY(asin); UNARY(asinh); UNARY(atan); UNARY(atanh); UNARY(cbrt); UNARY(cos);
  UNARY(cosh); UNARY(erf); UNARY(erfc); UNARY(exp); UNARY(exp2); UNARY(expm1);
  UNARY(lgamma); UNARY(log); UNARY(log10); UNARY(log1p); UNARY(log2);
  UNARY(logb); UNARY(sin); UNARY(sinh); UNARY(tan); UNARY(tanh); UNARY(tgamma);
  BINARY(atan2); BINARY(copysign); BINARY(fdim); BINARY(fmax); BINARY(fmin);
  BINARY(fmod); BINARY(hypot); BINARY(pow); BINARY(remainder);
  PROPERTY(isnan, bool); PROPERTY(isinf, bool); PROPERTY(isfinite, bool);
  PROPERTY(isnormal, bool); PROPERTY(signbit, bool); PROPERTY(fpclassify, int);
  PROPERTY(ilogb, int); PROPERTY(lrint, long); PROPERTY(lround, long);
  PROPERTY(llrint, long long); PROPERTY(llround, long long);
  RELATION(isgreater); RELATION(isgreaterequal); RELATION(isless);
  RELATION(islessequal); RELATION(islessgreater); RELATION(isunordered);
  // clang-format on
  int n;
  SAME(acosh, __bf16, (y), (2.5));
  SAME(fma, __bf16, (x, y, x), (0.75, 2.5, 0.75));
  SAME(frexp, __bf16, (y, &n), (2.5, &n));
  SAME(ldexp, __bf16, (x, 3), (0.75, 3));
  SAME(scalbn, __bf16, (x, 3), (0.75, 3));
  SAME(remquo, __bf16, (y, x, &n), (2.5, 0.75, &n));
  SAME(pow, double, (x, 2), (0.75, 2));
  assert(std::modf(y, &whole) == 0.5f && whole == 2);
  assert(std::nextafter(x, y) == 0.75f + 0x1p-8f);

  assert(std::hash<__bf16>()(0_bf16) == std::hash<__bf16>()(-0_bf16));
  std::stringstream text;
  text << y;
  text >> x;
  assert(text.str() == "2.5" && x == y);
}
