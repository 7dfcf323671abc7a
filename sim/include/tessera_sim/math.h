//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Device math. It runs in the host's math library, so the fast variants are as
/// accurate as the others.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_MATH_H
#define TESSERA_SIM_INCLUDE_MATH_H

// The float overload is a template so that it yields to <cmath>'s.
#define TESSERA_SIM_MATH(name, parameters, ...)                                \
  TESSERA_SIM_DEVICE auto name(parameters(double)) {                           \
    return __builtin_##name(__VA_ARGS__);                                      \
  }                                                                            \
  TESSERA_SIM_DEVICE auto name##f(parameters(float)) {                         \
    return __builtin_##name##f(__VA_ARGS__);                                   \
  }                                                                            \
  template <class T, tessera_sim::enable_if_t<__is_same(T, float), int> = 0>   \
  TESSERA_SIM_BOTH auto name(parameters(T)) {                                  \
    return __builtin_##name##f(__VA_ARGS__);                                   \
  }
#define TESSERA_SIM_X(T) T x
#define TESSERA_SIM_XY(T) T x, T y
#define TESSERA_SIM_XYZ(T) T x, T y, T z
#define TESSERA_SIM_XN(T) T x, int n
#define TESSERA_SIM_XP(T) T x, int *p
#define TESSERA_SIM_XT(T) T x, T *p
#define TESSERA_SIM_UNARY(name) TESSERA_SIM_MATH(name, TESSERA_SIM_X, x)
#define TESSERA_SIM_BINARY(name) TESSERA_SIM_MATH(name, TESSERA_SIM_XY, x, y)

// clang-format off
TESSERA_SIM_UNARY(acos) TESSERA_SIM_UNARY(acosh) TESSERA_SIM_UNARY(asin)
TESSERA_SIM_UNARY(asinh) TESSERA_SIM_UNARY(atan) TESSERA_SIM_UNARY(atanh)
TESSERA_SIM_UNARY(cbrt) TESSERA_SIM_UNARY(ceil) TESSERA_SIM_UNARY(cos)
TESSERA_SIM_UNARY(cosh) TESSERA_SIM_UNARY(erf) TESSERA_SIM_UNARY(erfc)
TESSERA_SIM_UNARY(exp) TESSERA_SIM_UNARY(exp10) TESSERA_SIM_UNARY(exp2)
TESSERA_SIM_UNARY(expm1) TESSERA_SIM_UNARY(fabs) TESSERA_SIM_UNARY(floor)
TESSERA_SIM_UNARY(ilogb) TESSERA_SIM_UNARY(lgamma) TESSERA_SIM_UNARY(llrint)
TESSERA_SIM_UNARY(llround) TESSERA_SIM_UNARY(log) TESSERA_SIM_UNARY(log10)
TESSERA_SIM_UNARY(log1p) TESSERA_SIM_UNARY(log2) TESSERA_SIM_UNARY(logb)
TESSERA_SIM_UNARY(lrint) TESSERA_SIM_UNARY(lround) TESSERA_SIM_UNARY(nearbyint)
TESSERA_SIM_UNARY(rint) TESSERA_SIM_UNARY(round) TESSERA_SIM_UNARY(sin)
TESSERA_SIM_UNARY(sinh) TESSERA_SIM_UNARY(sqrt) TESSERA_SIM_UNARY(tan)
TESSERA_SIM_UNARY(tanh) TESSERA_SIM_UNARY(tgamma) TESSERA_SIM_UNARY(trunc)
TESSERA_SIM_BINARY(atan2) TESSERA_SIM_BINARY(copysign) TESSERA_SIM_BINARY(fdim)
TESSERA_SIM_BINARY(fmax) TESSERA_SIM_BINARY(fmin) TESSERA_SIM_BINARY(fmod)
TESSERA_SIM_BINARY(hypot) TESSERA_SIM_BINARY(nextafter) TESSERA_SIM_BINARY(pow)
TESSERA_SIM_BINARY(remainder)
TESSERA_SIM_MATH(fma, TESSERA_SIM_XYZ, x, y, z)
TESSERA_SIM_MATH(frexp, TESSERA_SIM_XP, x, p)
TESSERA_SIM_MATH(ldexp, TESSERA_SIM_XN, x, n)
TESSERA_SIM_MATH(modf, TESSERA_SIM_XT, x, p)
TESSERA_SIM_MATH(scalbn, TESSERA_SIM_XN, x, n)
// clang-format on

#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define TESSERA_SIM_OF_FLOATS(result, name, builtin)                           \
  template <class T, class = tessera_sim::enable_if_t<__is_floating_point(T)>> \
  TESSERA_SIM_BOTH result name(T x) {                                          \
    return builtin(x);                                                         \
  }
                                                TESSERA_SIM_OF_FLOATS(
                                                    bool, isfinite,
                                                    __builtin_isfinite)
                                                    TESSERA_SIM_OF_FLOATS(
                                                        bool, isinf,
                                                        __builtin_isinf)
                                                        TESSERA_SIM_OF_FLOATS(
                                                            bool, isnan,
                                                            __builtin_isnan)
                                                            TESSERA_SIM_OF_FLOATS(
                                                                bool, signbit,
                                                                __builtin_signbit)
                                                                TESSERA_SIM_OF_FLOATS(
                                                                    T, abs,
                                                                    __builtin_elementwise_abs)

#define TESSERA_SIM_MIN_MAX(T)                                                 \
  TESSERA_SIM_BOTH T min(T x, T y) { return x < y || y != y ? x : y; }         \
  TESSERA_SIM_BOTH T max(T x, T y) { return x > y || y != y ? x : y; }
#define TESSERA_SIM_MIXED_MIN_MAX(T, Other)                                    \
  TESSERA_SIM_MIN_MAX(T)                                                       \
  TESSERA_SIM_MIN_MAX(Other)                                                   \
  TESSERA_SIM_BOTH T min(T x, Other y) { return min(x, T(y)); }                \
  TESSERA_SIM_BOTH T min(Other x, T y) { return min(T(x), y); }                \
  TESSERA_SIM_BOTH T max(T x, Other y) { return max(x, T(y)); }                \
  TESSERA_SIM_BOTH T max(Other x, T y) { return max(T(x), y); }
                                                                    namespace tessera_sim {
  using llong = long long;
  using ullong = unsigned long long;
} // namespace tessera_sim
TESSERA_SIM_MIXED_MIN_MAX(unsigned, int)
TESSERA_SIM_MIXED_MIN_MAX(size_t, long)
TESSERA_SIM_MIXED_MIN_MAX(tessera_sim::ullong, tessera_sim::llong)
TESSERA_SIM_MIXED_MIN_MAX(double, float)

#define TESSERA_SIM_IS(declaration, value)                                     \
  TESSERA_SIM_DEVICE declaration { return value; }
// clang-format off
TESSERA_SIM_IS(int abs(int x), x < 0 ? -x : x)
TESSERA_SIM_IS(long labs(long x), x < 0 ? -x : x)
TESSERA_SIM_IS(long long llabs(long long x), x < 0 ? -x : x)
TESSERA_SIM_IS(float rsqrtf(float x), 1 / sqrt(double(x)))
TESSERA_SIM_IS(double rsqrt(double x), 1 / sqrt(x))
TESSERA_SIM_IS(void sincosf(float x, float *s, float *c), void((*s = sinf(x), *c = cosf(x))))
TESSERA_SIM_IS(void sincos(double x, double *s, double *c), void((*s = sin(x), *c = cos(x))))

TESSERA_SIM_IS(float __expf(float x), expf(x))
TESSERA_SIM_IS(float __exp10f(float x), exp10f(x))
TESSERA_SIM_IS(float __logf(float x), logf(x))
TESSERA_SIM_IS(float __log2f(float x), log2f(x))
TESSERA_SIM_IS(float __log10f(float x), log10f(x))
TESSERA_SIM_IS(float __sinf(float x), sinf(x))
TESSERA_SIM_IS(float __cosf(float x), cosf(x))
TESSERA_SIM_IS(void __sincosf(float x, float *s, float *c), sincosf(x, s, c))
TESSERA_SIM_IS(float __tanf(float x), tanf(x))
TESSERA_SIM_IS(float __powf(float x, float y), powf(x, y))
TESSERA_SIM_IS(float __fdividef(float x, float y), x / y)
TESSERA_SIM_IS(float __saturatef(float x), fminf(fmaxf(x, 0), 1))
TESSERA_SIM_IS(float __fadd_rn(float x, float y), x + y)
TESSERA_SIM_IS(float __fsub_rn(float x, float y), x - y)
TESSERA_SIM_IS(float __fmul_rn(float x, float y), x * y)
TESSERA_SIM_IS(float __fdiv_rn(float x, float y), x / y)
TESSERA_SIM_IS(float __fmaf_rn(float x, float y, float z), fmaf(x, y, z))
TESSERA_SIM_IS(float __frcp_rn(float x), 1 / x)
TESSERA_SIM_IS(float __fsqrt_rn(float x), sqrtf(x))
TESSERA_SIM_IS(float __frsqrt_rn(float x), rsqrtf(x))

TESSERA_SIM_IS(int __float2int_rn(float x), rintf(x))
TESSERA_SIM_IS(int __float2int_rz(float x), x)
TESSERA_SIM_IS(int __float2int_rd(float x), floorf(x))
TESSERA_SIM_IS(int __float2int_ru(float x), ceilf(x))
TESSERA_SIM_IS(float __int2float_rn(int x), x)
TESSERA_SIM_IS(int __float_as_int(float x), __builtin_bit_cast(int, x))
TESSERA_SIM_IS(unsigned __float_as_uint(float x), __builtin_bit_cast(unsigned, x))
TESSERA_SIM_IS(float __int_as_float(int x), __builtin_bit_cast(float, x))
TESSERA_SIM_IS(float __uint_as_float(unsigned x), __builtin_bit_cast(float, x))
TESSERA_SIM_IS(long long __double_as_longlong(double x), __builtin_bit_cast(long long, x))
TESSERA_SIM_IS(double __longlong_as_double(long long x), __builtin_bit_cast(double, x))

TESSERA_SIM_IS(int __popc(unsigned x), __builtin_popcount(x))
TESSERA_SIM_IS(int __popcll(unsigned long long x), __builtin_popcountll(x))
TESSERA_SIM_IS(int __clz(unsigned x), __builtin_clzg(x, 32))
TESSERA_SIM_IS(int __clzll(unsigned long long x), __builtin_clzg(x, 64))
TESSERA_SIM_IS(int __ffs(unsigned x), __builtin_ffs(x))
TESSERA_SIM_IS(int __ffsll(unsigned long long x), __builtin_ffsll(x))
TESSERA_SIM_IS(unsigned __brev(unsigned x), __builtin_bitreverse32(x))
TESSERA_SIM_IS(int __mul24(int x, int y), int(int64_t(x << 8 >> 8) * (y << 8 >> 8)))
TESSERA_SIM_IS(unsigned __umul24(unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
TESSERA_SIM_IS(int __mulhi(int x, int y), int64_t(x) * y >> 32)
TESSERA_SIM_IS(unsigned __umulhi(unsigned x, unsigned y), uint64_t(x) * y >> 32)
// clang-format on

TESSERA_SIM_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= ((uint64_t(y) << 32 | x) >> 8 * (s >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

#define TESSERA_SIM_DP4A(T, Byte)                                              \
  TESSERA_SIM_DEVICE T __dp4a(T a, T b, T c) {                                 \
    unsigned sum = c;                                                          \
    for (int shift = 0; shift < 32; shift += 8)                                \
      sum += Byte(a >> shift) * Byte(b >> shift);                              \
    return sum;                                                                \
  }
TESSERA_SIM_DP4A(int, int8_t)
TESSERA_SIM_DP4A(unsigned, uint8_t)

#endif // TESSERA_SIM_INCLUDE_MATH_H
