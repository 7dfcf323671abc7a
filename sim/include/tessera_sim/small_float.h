//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The arithmetic of the SDKs' half and bfloat16 types. It works on bits, so
/// that no compiler option can change it, and does not branch on a
/// floating-point value, so that it may be given one that nothing wrote.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_SMALL_FLOAT_H
#define TESSERA_SIM_INCLUDE_SMALL_FLOAT_H

namespace tessera_sim {

enum Rounding { rn, rz, rd, ru };

/// `condition ? x : y`
template <class T> TESSERA_SIM_BOTH T choose(bool condition, T x, T y) {
  return T((x & -T(condition)) | (y & (T(condition) - 1)));
}

/// Rounds into a 16-bit format with \p Digits fraction bits.
template <int Digits>
TESSERA_SIM_BOTH unsigned short narrow(double x, Rounding mode = rn) {
  constexpr int bias = (1 << (14 - Digits)) - 1;
  constexpr uint64_t infinity = uint64_t(2 * bias + 1) << Digits,
                     top = 0x7ffULL << 53;
  uint64_t bits = __builtin_bit_cast(uint64_t, x);
  bool is_negative = bits >> 63;
  int exponent = int(bits >> 52 & 0x7ff) - 1023 + bias;
  int shift = __builtin_elementwise_min(
      52 - Digits + __builtin_elementwise_max(1 - exponent, 0), 62);
  uint64_t digits = (bits & ~(~0ULL << 52)) | uint64_t(bits << 1 != 0) << 52;
  uint64_t below = (1ULL << shift) - 1;
  bool is_away = ((mode == rd) & is_negative) | ((mode == ru) & !is_negative);
  digits += mode == rn ? below / 2 + (digits >> shift & 1) : below * is_away;
  digits = (digits >> shift) +
           (uint64_t(__builtin_elementwise_max(exponent - 1, 0)) << Digits);
  uint64_t largest = infinity - ((mode != rn) & !is_away & (bits << 1 != top));
  return choose<uint64_t>(bits << 1 > top, 0x7fff,
                          is_negative << 15 |
                              __builtin_elementwise_min(digits, largest));
}

template <int Digits> TESSERA_SIM_BOTH float widen(unsigned short bits) {
  if constexpr (Digits == 10)
    return __builtin_bit_cast(_Float16, bits);
  else
    return __builtin_bit_cast(float, unsigned(bits) << 16);
}

/// An integer as a double that narrow() rounds as it would the integer.
template <class T> TESSERA_SIM_BOTH double from_integer(T x) {
  if constexpr (sizeof(T) == 8)
    x = choose<T>(__builtin_fabs(double(x)) >= 0x1p53,
                  (x | ((x & 0x7ff) + 0x7ff)) & ~T(0x7ff), x);
  return double(x);
}

/// Clamps the whole number \p x. NaN becomes what PTX's cvt makes of it.
template <class T> TESSERA_SIM_BOTH T to_integer(float x) {
  constexpr bool is_signed = T(-1) < T(0);
  constexpr uint64_t most = ~0ULL >> (64 - 8 * sizeof(T) + is_signed);
  constexpr double end = 2.0 * (most / 2 + 1);
  double inside =
      __builtin_fmin(__builtin_fmax(x, -end * is_signed), end * (1 - 0x1p-53));
  return choose<uint64_t>(x != x, uint64_t(sizeof(T) == 8) << 63,
                          choose<uint64_t>(x >= end, most, T(inside)));
}

/// a * b + c, for an exact product, rounded so that narrow() rounds it as it
/// would the exact result.
TESSERA_SIM_BOTH double fma_to_odd(double a, double b, double c) {
  double sum = a * b + c, part = sum - a * b;
  double error = (a * b - (sum - part)) + (c - part);
  uint64_t bits = __builtin_bit_cast(uint64_t, sum);
  return __builtin_bit_cast(
      double, choose((error < 0) | (error > 0),
                     (bits - ((error < 0) != (sum < 0))) | 1, bits));
}

/// The bits of the greater or the lesser, where -0 is less than +0 and a NaN
/// loses to a number.
template <int Digits>
TESSERA_SIM_BOTH unsigned short extreme(bool greater, unsigned short a,
                                        unsigned short b) {
  float x = widen<Digits>(a), y = widen<Digits>(b);
  bool takes_a =
      (y != y) | ((x == x) & (((x > y) | ((x == y) & (a < b))) == greater));
  return choose<unsigned>((x != x) & (y != y), 0x7fff,
                          choose<unsigned>(takes_a, a, b));
}

} // namespace tessera_sim

#endif // TESSERA_SIM_INCLUDE_SMALL_FLOAT_H
