//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The functions of <cmath> for __bf16.
///
/// Those that have no exact answer are computed in `double` and rounded. Math
/// libraries differ in the last bits of a `float`, which would now and then
/// change the bf16 result, and host and device would disagree.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BF16_MATH_H
#define TESSERA_DETAIL_BF16_MATH_H

#include "bf16_bits.h"
#include <cmath>

#ifndef __STDCPP_BFLOAT16_T__

namespace tessera::detail {

/// The result type for two operands of which one is __bf16: as in <cmath>, an
/// integer counts as `double`. The standard overloads serve the wider types.
template <class A, class B, class = void> struct mixed {};
template <> struct mixed<__bf16, __bf16> {
  using type = __bf16;
};
template <class B>
struct mixed<__bf16, B, std::enable_if_t<std::is_integral_v<B>>> {
  using type = double;
};
template <class A>
struct mixed<A, __bf16, std::enable_if_t<std::is_integral_v<A>>> {
  using type = double;
};

} // namespace tessera::detail

// Older versions of Clang's HIP overloads make an error of this question.
#if defined(__CLANG_HIP_CMATH_H__) && __clang_major__ < 22
template <> struct __hip::__numeric_type<__bf16> : std::false_type {};
#endif

// Each function is defined once, and is visible both as std::name and as
// ::name.
#define TESSERA_DETAIL_EXPORT(name, ...)                                       \
  namespace tessera::detail::math {                                            \
  __VA_ARGS__                                                                  \
  }                                                                            \
  namespace std {                                                              \
  using tessera::detail::math::name;                                           \
  }                                                                            \
  using tessera::detail::math::name;

#define TESSERA_DETAIL_FUNCTION(result, name, parameters, ...)                 \
  TESSERA_DETAIL_EXPORT(                                                       \
      name,                                                                    \
      template <class T, if_bf16<T> = 0>                                       \
      TESSERA_DETAIL_HOST_DEVICE constexpr result name parameters noexcept {   \
        __VA_ARGS__;                                                           \
      })

#define TESSERA_DETAIL_EXACT(name)                                             \
  TESSERA_DETAIL_FUNCTION(T, name, (T x),                                      \
                          return __builtin_elementwise_##name(x))

#define TESSERA_DETAIL_UNARY(result, name)                                     \
  TESSERA_DETAIL_FUNCTION(                                                     \
      result, name, (T x),                                                     \
      return static_cast<result>(::name(static_cast<double>(x))))

#define TESSERA_DETAIL_BINARY(name)                                            \
  TESSERA_DETAIL_EXPORT(                                                       \
      name, template <class A, class B, class T = typename mixed<A, B>::type>  \
            TESSERA_DETAIL_HOST_DEVICE T name(A x, B y) noexcept {             \
              return static_cast<T>(                                           \
                  ::name(static_cast<double>(x), static_cast<double>(y)));     \
            })

#define TESSERA_DETAIL_COMPARISON(name)                                        \
  TESSERA_DETAIL_FUNCTION(bool, name, (T x, T y), return __builtin_##name(x, y))

// clang-format off

// Classification and sign. These read bits, and are constant expressions.
TESSERA_DETAIL_FUNCTION(bool, isnan, (T x), return magnitude_of(x) > bf16_infinity)
TESSERA_DETAIL_FUNCTION(bool, isinf, (T x), return magnitude_of(x) == bf16_infinity)
TESSERA_DETAIL_FUNCTION(bool, isfinite, (T x), return magnitude_of(x) < bf16_infinity)
TESSERA_DETAIL_FUNCTION(bool, isnormal, (T x),
  return isfinite(x) && magnitude_of(x) >= bf16_min_normal)
TESSERA_DETAIL_FUNCTION(int, fpclassify, (T x),
  return isnan(x)          ? FP_NAN
         : isinf(x)        ? FP_INFINITE
         : isnormal(x)     ? FP_NORMAL
         : magnitude_of(x) ? FP_SUBNORMAL
                           : FP_ZERO)
TESSERA_DETAIL_FUNCTION(bool, signbit, (T x), return bits_of(x) >= bf16_sign)
TESSERA_DETAIL_FUNCTION(T, abs, (T x), return bf16_of(magnitude_of(x)))
TESSERA_DETAIL_FUNCTION(T, fabs, (T x), return abs(x))
TESSERA_DETAIL_FUNCTION(T, copysign, (T x, T y),
  return bf16_of(magnitude_of(x) | (bits_of(y) & bf16_sign)))
TESSERA_DETAIL_FUNCTION(T, nextafter, (T x, T y),
  if (isnan(x) || isnan(y) || !(x < y || y < x))
    return isnan(x) ? x : y;
  if (!magnitude_of(x))
    return copysign(bf16_of(1), y);
  return bf16_of((x < y) == signbit(x) ? bits_of(x) - 1 : bits_of(x) + 1))
TESSERA_DETAIL_COMPARISON(isgreater)
TESSERA_DETAIL_COMPARISON(isgreaterequal)
TESSERA_DETAIL_COMPARISON(isless)
TESSERA_DETAIL_COMPARISON(islessequal)
TESSERA_DETAIL_COMPARISON(islessgreater)
TESSERA_DETAIL_COMPARISON(isunordered)

// Operations that the compiler rounds correctly. A device needs no library.
TESSERA_DETAIL_EXACT(ceil)
TESSERA_DETAIL_EXACT(floor)
TESSERA_DETAIL_EXACT(nearbyint)
TESSERA_DETAIL_EXACT(rint)
TESSERA_DETAIL_EXACT(round)
TESSERA_DETAIL_EXACT(sqrt)
TESSERA_DETAIL_EXACT(trunc)
TESSERA_DETAIL_FUNCTION(T, fma, (T x, T y, T z), return __builtin_elementwise_fma(x, y, z))
#if __has_builtin(__builtin_elementwise_maximumnum)
TESSERA_DETAIL_FUNCTION(T, fmax, (T x, T y), return __builtin_elementwise_maximumnum(x, y))
TESSERA_DETAIL_FUNCTION(T, fmin, (T x, T y), return __builtin_elementwise_minimumnum(x, y))
#else
TESSERA_DETAIL_FUNCTION(T, fmax, (T x, T y), return isnan(x) || x < y || (x == y && signbit(x)) ? y : x)
TESSERA_DETAIL_FUNCTION(T, fmin, (T x, T y), return isnan(x) || y < x || (x == y && signbit(y)) ? y : x)
#endif
TESSERA_DETAIL_FUNCTION(long, lrint, (T x), return static_cast<long>(rint(x)))
TESSERA_DETAIL_FUNCTION(long, lround, (T x), return static_cast<long>(round(x)))
TESSERA_DETAIL_FUNCTION(long long, llrint, (T x), return static_cast<long long>(rint(x)))
TESSERA_DETAIL_FUNCTION(long long, llround, (T x), return static_cast<long long>(round(x)))
TESSERA_DETAIL_FUNCTION(T, modf, (T x, T *whole),
  *whole = trunc(x);
  return copysign(isinf(x) ? T() : x - *whole, x))

// The rest call the math library.
TESSERA_DETAIL_UNARY(T, acos)
TESSERA_DETAIL_UNARY(T, acosh)
TESSERA_DETAIL_UNARY(T, asin)
TESSERA_DETAIL_UNARY(T, asinh)
TESSERA_DETAIL_UNARY(T, atan)
TESSERA_DETAIL_UNARY(T, atanh)
TESSERA_DETAIL_UNARY(T, cbrt)
TESSERA_DETAIL_UNARY(T, cos)
TESSERA_DETAIL_UNARY(T, cosh)
TESSERA_DETAIL_UNARY(T, erf)
TESSERA_DETAIL_UNARY(T, erfc)
TESSERA_DETAIL_UNARY(T, exp)
TESSERA_DETAIL_UNARY(T, exp2)
TESSERA_DETAIL_UNARY(T, expm1)
TESSERA_DETAIL_UNARY(int, ilogb)
TESSERA_DETAIL_UNARY(T, lgamma)
TESSERA_DETAIL_UNARY(T, log)
TESSERA_DETAIL_UNARY(T, log10)
TESSERA_DETAIL_UNARY(T, log1p)
TESSERA_DETAIL_UNARY(T, log2)
TESSERA_DETAIL_UNARY(T, logb)
TESSERA_DETAIL_UNARY(T, sin)
TESSERA_DETAIL_UNARY(T, sinh)
TESSERA_DETAIL_UNARY(T, tan)
TESSERA_DETAIL_UNARY(T, tanh)
TESSERA_DETAIL_UNARY(T, tgamma)
TESSERA_DETAIL_BINARY(atan2)
TESSERA_DETAIL_BINARY(fdim)
TESSERA_DETAIL_BINARY(fmod)
TESSERA_DETAIL_BINARY(hypot)
TESSERA_DETAIL_BINARY(pow)
TESSERA_DETAIL_BINARY(remainder)
TESSERA_DETAIL_FUNCTION(T, frexp, (T x, int *exponent),
  return static_cast<T>(::frexp(static_cast<double>(x), exponent)))
TESSERA_DETAIL_FUNCTION(T, ldexp, (T x, int exponent),
  return static_cast<T>(::ldexp(static_cast<double>(x), exponent)))
TESSERA_DETAIL_FUNCTION(T, scalbn, (T x, int exponent), return ldexp(x, exponent))
TESSERA_DETAIL_FUNCTION(T, remquo, (T x, T y, int *quotient),
  return static_cast<T>(
      ::remquo(static_cast<double>(x), static_cast<double>(y), quotient)))

// clang-format on

#undef TESSERA_DETAIL_EXPORT
#undef TESSERA_DETAIL_FUNCTION
#undef TESSERA_DETAIL_EXACT
#undef TESSERA_DETAIL_UNARY
#undef TESSERA_DETAIL_BINARY
#undef TESSERA_DETAIL_COMPARISON

#endif // __STDCPP_BFLOAT16_T__

#endif // TESSERA_DETAIL_BF16_MATH_H
