//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the SDKs' half and bfloat16 types have in common.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_SMALL_FLOAT_H
#define TESSERA_SIM_INCLUDE_SMALL_FLOAT_H

namespace tessera_sim {

/// Rounds to nearest even in a 16-bit format with \p Digits fraction bits.
/// It works on the bits, so no compiler option can change it.
template <int Digits> TESSERA_SIM_BOTH unsigned short narrow(double x) {
  constexpr int bias = (1 << (14 - Digits)) - 1;
  constexpr uint64_t infinity = uint64_t(2 * bias + 1) << Digits;
  uint64_t bits = __builtin_bit_cast(uint64_t, x);
  unsigned sign = bits >> 48 & 0x8000;
  if (bits << 1 > 0x7ffULL << 53)
    return 0x7fff;
  int exponent = int(bits >> 52 & 0x7ff) - 1023 + bias;
  int shift = 52 - Digits + (exponent < 1 ? 1 - exponent : 0);
  if (shift > 54)
    return sign;
  uint64_t digits = (bits & ~(~0ULL << 52)) | 1ULL << 52;
  digits =
      (digits + (1ULL << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
  digits += uint64_t(exponent < 1 ? 0 : exponent - 1) << Digits;
  return sign | (digits < infinity ? digits : infinity);
}

template <int Digits> TESSERA_SIM_BOTH float widen(unsigned short bits) {
  if constexpr (Digits == 10)
    return __builtin_bit_cast(_Float16, bits);
  else
    return __builtin_bit_cast(float, unsigned(bits) << 16);
}

/// a * b + c, for an exact product, rounded so that narrow() rounds it as it
/// would the exact result.
TESSERA_SIM_BOTH double fma_to_odd(double a, double b, double c) {
  double sum = a * b + c, part = sum - a * b;
  double error = (a * b - (sum - part)) + (c - part);
  uint64_t bits = __builtin_bit_cast(uint64_t, sum);
  if (error < 0 || error > 0)
    bits = (bits - ((error < 0) != (sum < 0))) | 1;
  return __builtin_bit_cast(double, bits);
}

template <class T> using if_number = enable_if_t<__is_arithmetic(T), int>;
template <class T, class R = T>
using if_small = enable_if_t<T::__digits != 0, R>;
template <class T> using if_pair = enable_if_t<T::__element::__digits != 0, T>;

} // namespace tessera_sim

#define TESSERA_SIM_SMALL_FLOAT(Type, bits, digits, conversion)                \
  struct Type##_raw {                                                          \
    unsigned short x;                                                          \
  };                                                                           \
  struct Type {                                                                \
    static constexpr int __digits = digits;                                    \
    unsigned short bits;                                                       \
    Type() = default;                                                          \
    constexpr Type(Type##_raw raw) : bits(raw.x) {}                            \
    template <class T, tessera_sim::if_number<T> = 0>                          \
    conversion TESSERA_SIM_BOTH Type(T x)                                      \
        : bits(tessera_sim::narrow<digits>(double(x))) {}                      \
    template <class T, tessera_sim::if_number<T> = 0>                          \
    TESSERA_SIM_BOTH Type &operator=(T x) {                                    \
      return *this = Type(x);                                                  \
    }                                                                          \
    TESSERA_SIM_BOTH operator float() const {                                  \
      return tessera_sim::widen<digits>(bits);                                 \
    }                                                                          \
    constexpr operator Type##_raw() const { return {bits}; }                   \
  }

#define TESSERA_SIM_PAIR(Pair, Type)                                           \
  struct alignas(4) Pair {                                                     \
    using __element = Type;                                                    \
    Type x, y;                                                                 \
    Pair() = default;                                                          \
    constexpr Pair(Type x, Type y) : x(x), y(y) {}                             \
  };                                                                           \
  TESSERA_SIM_BOTH float __low2float(Pair p) { return p.x; }                   \
  TESSERA_SIM_BOTH float __high2float(Pair p) { return p.y; }

/// The conversion functions, which have \p name for the type in their names.
#define TESSERA_SIM_CONVERSIONS(name, Type, Pair)                              \
  TESSERA_SIM_BOTH Type __float2##name(float x) { return x; }                  \
  TESSERA_SIM_BOTH Type __float2##name##_rn(float x) { return x; }             \
  TESSERA_SIM_BOTH Type __double2##name(double x) { return x; }                \
  TESSERA_SIM_BOTH Type __int2##name##_rn(int x) { return x; }                 \
  TESSERA_SIM_BOTH float __##name##2float(Type x) { return x; }                \
  TESSERA_SIM_BOTH int __##name##2int_rz(Type x) { return float(x); }          \
  TESSERA_SIM_BOTH int __##name##2int_rn(Type x) { return rintf(x); }          \
  TESSERA_SIM_BOTH Type __ushort_as_##name(unsigned short x) {                 \
    return __builtin_bit_cast(Type, x);                                        \
  }                                                                            \
  TESSERA_SIM_BOTH Type __short_as_##name(short x) {                           \
    return __builtin_bit_cast(Type, x);                                        \
  }                                                                            \
  TESSERA_SIM_BOTH unsigned short __##name##_as_ushort(Type x) {               \
    return x.__x;                                                              \
  }                                                                            \
  TESSERA_SIM_BOTH short __##name##_as_short(Type x) { return x.__x; }         \
  TESSERA_SIM_BOTH Pair make_##name##2(Type x, Type y) { return {x, y}; }      \
  TESSERA_SIM_BOTH Pair __halves2##name##2(Type x, Type y) { return {x, y}; }  \
  TESSERA_SIM_BOTH Pair __##name##2##name##2(Type x) { return {x, x}; }        \
  TESSERA_SIM_BOTH Pair __float2##name##2_rn(float x) { return {x, x}; }       \
  TESSERA_SIM_BOTH Pair __floats2##name##2_rn(float x, float y) {              \
    return {x, y};                                                             \
  }                                                                            \
  TESSERA_SIM_BOTH Pair __float22##name##2_rn(float2 v) { return {v.x, v.y}; } \
  TESSERA_SIM_BOTH float2 __##name##22float2(Pair p) { return {p.x, p.y}; }    \
  TESSERA_SIM_BOTH Type __low2##name(Pair p) { return p.x; }                   \
  TESSERA_SIM_BOTH Type __high2##name(Pair p) { return p.y; }                  \
  TESSERA_SIM_DEVICE Type atomicAdd(Type *p, Type x) {                         \
    return tessera_sim::update(p, [x](Type old) { return old + x; });          \
  }                                                                            \
  TESSERA_SIM_DEVICE Pair atomicAdd(Pair *p, Pair x) {                         \
    return {atomicAdd(&p->x, x.x), atomicAdd(&p->y, x.y)};                     \
  }

// Comparisons, and arithmetic with other types, go through operator float.
#define TESSERA_SIM_OPERATOR(op, name)                                         \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_small<T> operator op(T a, T b) {            \
    return T(double(a) op double(b));                                          \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_pair<T> operator op(T a, T b) {             \
    return {a.x op b.x, a.y op b.y};                                           \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_small<T, T &> operator op## =               \
      (T & a, tessera_sim::same<T> b) {                                        \
    return a = a op b;                                                         \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_pair<T> &operator op## = (T & a, T b) {     \
    return a = a op b;                                                         \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_small<T> name(T a,                          \
                                                 tessera_sim::same<T> b) {     \
    return a op b;                                                             \
  }                                                                            \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_pair<T> name##2(T a, T b) {                 \
    return a op b;                                                             \
  }
TESSERA_SIM_OPERATOR(+, __hadd)
TESSERA_SIM_OPERATOR(-, __hsub)
TESSERA_SIM_OPERATOR(*, __hmul)
TESSERA_SIM_OPERATOR(/, __hdiv)
#undef TESSERA_SIM_OPERATOR

#define TESSERA_SIM_FUNCTION(result, declaration, value)                       \
  template <class T>                                                           \
  TESSERA_SIM_BOTH tessera_sim::if_small<T, result> declaration {              \
    return result(value);                                                      \
  }
// clang-format off
TESSERA_SIM_FUNCTION(T, operator-(T a), -float(a))
TESSERA_SIM_FUNCTION(T, __hneg(T a), -a)
TESSERA_SIM_FUNCTION(T, __habs(T a), fabsf(a))
TESSERA_SIM_FUNCTION(T, __hmax(T a, T b), fmaxf(a, b))
TESSERA_SIM_FUNCTION(T, __hmin(T a, T b), fminf(a, b))
TESSERA_SIM_FUNCTION(T, __hfma(T a, T b, T c), tessera_sim::fma_to_odd(a, b, c))
TESSERA_SIM_FUNCTION(T, hexp(T a), exp(double(a)))
TESSERA_SIM_FUNCTION(T, hexp2(T a), exp2(double(a)))
TESSERA_SIM_FUNCTION(T, hlog(T a), log(double(a)))
TESSERA_SIM_FUNCTION(T, hrcp(T a), 1 / double(a))
TESSERA_SIM_FUNCTION(T, hsqrt(T a), sqrt(double(a)))
TESSERA_SIM_FUNCTION(T, hrsqrt(T a), 1 / sqrt(double(a)))
TESSERA_SIM_FUNCTION(bool, __heq(T a, T b), a == b)
TESSERA_SIM_FUNCTION(bool, __hne(T a, T b), a < b || a > b)
TESSERA_SIM_FUNCTION(bool, __hlt(T a, T b), a < b)
TESSERA_SIM_FUNCTION(bool, __hle(T a, T b), a <= b)
TESSERA_SIM_FUNCTION(bool, __hgt(T a, T b), a > b)
TESSERA_SIM_FUNCTION(bool, __hge(T a, T b), a >= b)
TESSERA_SIM_FUNCTION(bool, __hisnan(T a), a != a)
// clang-format on
#undef TESSERA_SIM_FUNCTION

template <class T>
TESSERA_SIM_BOTH tessera_sim::if_pair<T> __hfma2(T a, T b, T c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

#endif // TESSERA_SIM_INCLUDE_SMALL_FLOAT_H
