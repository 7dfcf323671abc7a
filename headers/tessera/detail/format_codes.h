//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rounds numbers to the codes of a narrow format, and reads codes, in
/// software.
///
/// The work is done on the bits, so no floating-point option, rounding mode or
/// flushing of subnormals changes a result. There are only selects, so loops
/// over these functions vectorise.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_FORMAT_CODES_H
#define TESSERA_DETAIL_FORMAT_CODES_H

#include "format_table.h"

namespace tessera::detail {

inline constexpr unsigned float_infinity = 0x7f800000, float_nan = 0x7fffffff;

/// The top 32 bits of an IEEE number with `Exponent` bits of exponent. The last
/// is also set if any bit below it was, so it rounds as the whole number does.
template <int Exponent> struct leading_bits {
  static constexpr int mantissa = 31 - Exponent;
  static constexpr int bias = (1 << (Exponent - 1)) - 1;
  unsigned word;

  TESSERA_DETAIL_FORMAT_INLINE constexpr int magnitude() const {
    return static_cast<int>(word & 0x7fffffff);
  }
  TESSERA_DETAIL_FORMAT_INLINE constexpr bool is_nan() const {
    return magnitude() > (2 * bias + 1) << mantissa;
  }
};
using float_bits = leading_bits<8>;

/// An unsigned type at least as wide as `Integer`.
#ifdef __SIZEOF_INT128__
template <class Integer>
using unsigned_for = typename choice<sizeof(Integer) <= 8, unsigned long long,
                                     __uint128_t>::type;
#else
template <class Integer> using unsigned_for = unsigned long long;
#endif

TESSERA_DETAIL_FORMAT_INLINE constexpr unsigned
sticky_top(unsigned long long bits) {
  return static_cast<unsigned>(bits >> 32) | (bits << 32 != 0);
}

template <class T>
TESSERA_DETAIL_FORMAT_INLINE constexpr auto leading_bits_of(const T &x) {
  using u64 = unsigned long long;
  if constexpr (__is_same(T, __bf16)) {
    return float_bits{unsigned{__builtin_bit_cast(unsigned short, x)} << 16};
  } else if constexpr (__is_same(T, float)) {
    return float_bits{__builtin_bit_cast(unsigned, x)};
  } else if constexpr (sizeof(T) <= 2) {
    return float_bits{__builtin_bit_cast(unsigned, static_cast<float>(x))};
  } else if constexpr (__is_integral(T)) {
    // Drop the bits that float would round, and remember them in the last.
    using wide = unsigned_for<T>;
    wide bits = static_cast<wide>(x), magnitude = x > 0 ? bits : 0 - bits;
    int excess = int{8 * sizeof(wide)} - 24 - __builtin_clzg(magnitude | 1);
    int shift = excess > 0 ? excess : 0;
    unsigned kept = static_cast<unsigned>(magnitude >> shift) |
                    (magnitude >> shift << shift != magnitude);
    return float_bits{__builtin_bit_cast(unsigned, static_cast<float>(kept)) +
                      (static_cast<unsigned>(shift) << 23) +
                      (x < 0 ? 0x80000000 : 0)};
  } else if constexpr (sizeof(T) == 8) {
    return leading_bits<11>{sticky_top(__builtin_bit_cast(u64, x))};
  } else if constexpr (__is_same(T, long double) && __LDBL_MANT_DIG__ == 64) {
    struct x87 {
      u64 significand; // With its leading one.
      unsigned short top;
    };
    x87 parts = __builtin_bit_cast(x87, x);
    return leading_bits<15>{sticky_top(u64{parts.top} << 48 |
                                       parts.significand << 1 >> 16 |
                                       (parts.significand << 49 != 0))};
  } else {
    static_assert(!__is_same(T, long double) || __LDBL_MANT_DIG__ == 113,
                  "this target's long double is not an IEEE format");
    struct binary128 {
      u64 half[2];
    };
    constexpr int low = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    binary128 parts = __builtin_bit_cast(binary128, x);
    return leading_bits<15>{
        sticky_top(parts.half[1 - low] | (parts.half[low] != 0))};
  }
}

TESSERA_DETAIL_FORMAT_INLINE constexpr int clamp_int(int x, int low, int high) {
  int raised = x < low ? low : x;
  return raised > high ? high : raised;
}

/// The e8m0 code nearest to `x`, or with `Up` the least that is no less.
template <bool Up, int Exponent>
TESSERA_DETAIL_FORMAT_INLINE constexpr unsigned
encode_power_of_two(leading_bits<Exponent> x) {
  using format = format_traits<e8m0>;
  using source = leading_bits<Exponent>;
  constexpr int mantissa = source::mantissa, one = 1 << mantissa;
  unsigned carry = Up ? one - 1 : one / 2;
  int exponent = static_cast<int>((x.word % 0x80000000 + carry) >> mantissa);
  // Code 0 is a subnormal float, so the boundary above it is out of step.
  if constexpr (source::bias == format::bias)
    exponent = x.magnitude() < (Up ? one / 2 + 1 : one / 4 * 3) ? 0 : exponent;
  int code =
      clamp_int(exponent - source::bias + format::bias, 0, format::max_code);
  return x.is_nan() ? format::nan_code : static_cast<unsigned>(code);
}

/// The magnitude in `Format` nearest to that of `x`, ties to even, as if the
/// format had no largest exponent.
template <class Format, int Exponent>
TESSERA_DETAIL_FORMAT_INLINE constexpr int
round_magnitude(leading_bits<Exponent> x) {
  using format = format_traits<Format>;
  using source = leading_bits<Exponent>;
  // Each binade below the format's least normal one loses one more bit.
  constexpr int least_normal = source::bias + 1 - format::bias;
  int exponent = clamp_int(x.magnitude() >> source::mantissa, 1, least_normal);
  int shift = source::mantissa - format::mantissa +
              clamp_int(least_normal - exponent, 0, format::mantissa + 2);
  int rebiased = x.magnitude() - ((exponent - 1) << source::mantissa);
  return (rebiased + (1 << (shift - 1)) - 1 + (rebiased >> shift & 1)) >> shift;
}

/// The code of `Format` nearest to `x`, saturating.
template <class Format, int Exponent>
TESSERA_DETAIL_FORMAT_INLINE constexpr unsigned
encode(leading_bits<Exponent> x) {
  using format = format_traits<Format>;
  if constexpr (format::kind == format_kind::power_of_two) {
    return detail::encode_power_of_two<false>(x);
  } else {
    constexpr int max = format::max_code, sign = format::sign_bit;
    bool negative = x.word >> 31;
    int code = detail::round_magnitude<Format>(x);
    if constexpr (format::is_integer) {
      code = clamp_int(negative ? -code : code, -sign, max) & (max | sign);
    } else {
      if constexpr (format::kind == format_kind::fnuz)
        negative &= code != 0;
      code = (code > max ? max : code) | (negative ? sign : 0);
    }
    return x.is_nan() ? format::nan_code : static_cast<unsigned>(code);
  }
}

template <class Format>
TESSERA_DETAIL_FORMAT_INLINE constexpr bool is_nan_code(unsigned code) {
  using format = format_traits<Format>;
  if constexpr (format::kind == format_kind::ieee)
    return (code & ~format::sign_bit) > format::max_code + 1;
  else if constexpr (format::kind == format_kind::top_nan)
    return (code & ~format::sign_bit) == format::nan_code;
  else
    return format::has_nan && code == format::nan_code;
}

/// Orders the codes other than NaN by value. An integer's rank is its value.
template <class Format>
TESSERA_DETAIL_FORMAT_INLINE constexpr int rank_of(unsigned code) {
  using format = format_traits<Format>;
  int sign = static_cast<int>(code & format::sign_bit);
  int rest = static_cast<int>(code & ~format::sign_bit);
  return format::is_integer ? rest - sign : sign ? -rest : rest;
}

/// The float that `code` means, exactly.
template <class Format>
TESSERA_DETAIL_FORMAT_INLINE constexpr float_bits decode(unsigned code) {
  using format = format_traits<Format>;
  unsigned word = 0;
  if constexpr (format::is_integer) {
    word =
        __builtin_bit_cast(unsigned, static_cast<float>(rank_of<Format>(code)));
  } else if constexpr (format::kind == format_kind::power_of_two) {
    word = code ? code << 23 : 1U << 22;
  } else {
    constexpr float least = __builtin_bit_cast(
        float, (128 - format::bias - format::mantissa) << 23);
    unsigned magnitude = code & ~format::sign_bit;
    float subnormal = static_cast<float>(static_cast<int>(magnitude)) * least;
    word = magnitude >> format::mantissa
               ? (magnitude << (23 - format::mantissa)) +
                     ((127U - format::bias) << 23)
               : __builtin_bit_cast(unsigned, subnormal);
    if constexpr (format::kind == format_kind::ieee)
      word = magnitude > format::max_code ? float_infinity : word;
    word |= (code & format::sign_bit) << (32 - format::bits);
  }
  return {is_nan_code<Format>(code) ? float_nan : word};
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_FORMAT_CODES_H
