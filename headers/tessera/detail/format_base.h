//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The members that all narrow formats have: conversions and comparisons.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_FORMAT_BASE_H
#define TESSERA_DETAIL_FORMAT_BASE_H

#include "format_native.h"

namespace tessera::detail {

/// The built-in type or the format that `T` stands for.
template <class T> using number_of = format_of<builtin_type_t<__remove_cv(T)>>;

/// Complex types count as floating point, but have no order.
template <class T,
          bool = __is_integral(T) || __is_floating_point(T) || is_format<T>,
          class = bool>
struct number_check {};
template <class T>
struct number_check<T, true, decltype(T() < T())> : type_tag<int> {};
template <class T> using if_number = typename number_check<number_of<T>>::type;

/// The `leading_bits` of any type that `if_number` accepts.
template <class T>
TESSERA_DETAIL_FORMAT_INLINE constexpr auto read_number(const T &x) {
  using number = number_of<T>;
  if constexpr (is_format<number>)
    return widen<number>(
        number::from_bits(__builtin_bit_cast(unsigned char, x)).bits());
  else if constexpr (__is_class(T))
    return detail::leading_bits_of(__builtin_bit_cast(number, x));
  else
    return detail::leading_bits_of(static_cast<number>(x));
}

/// Truncates `x`, saturating. NaN gives 0.
template <class Integer>
TESSERA_DETAIL_FORMAT_INLINE constexpr Integer truncate_to(float_bits x) {
  constexpr bool is_signed = static_cast<Integer>(-1) < 0;
  constexpr int digits = int{8 * sizeof(Integer)} - is_signed;
  constexpr auto max =
      static_cast<Integer>((unsigned_for<Integer>{2} << (digits - 1)) - 1);
  bool negative = x.word >> 31;
  if (x.is_nan() || (negative && !is_signed))
    return 0;
  if (x.magnitude() >= (127 + digits) << 23)
    return negative ? static_cast<Integer>(~max) : max;
  return static_cast<Integer>(__builtin_bit_cast(float, x.word));
}

template <class Format> class format_base {
  using format = format_traits<Format>;
  unsigned char code;

  // The argument is a reference, because -ffast-math lets the compiler assume
  // that a floating-point parameter is finite.
  template <class T>
  TESSERA_DETAIL_FORMAT_INLINE static constexpr unsigned code_of(const T &x) {
    if constexpr (__is_same(number_of<T>, Format)) {
      return from_bits(__builtin_bit_cast(unsigned char, x)).code;
    } else if constexpr (__is_integral(T) && format::is_integer) {
      constexpr int max = format::max_code, sign = format::sign_bit;
      auto n = +x;
      int value = n > max ? max : n < 0 && n + sign < 0 ? -sign : int(n);
      return static_cast<unsigned>(value & (max | sign));
    } else if constexpr (__is_integral(T) &&
                         format::kind != format_kind::power_of_two) {
      // An integer that float rounds is far above the largest value.
      return code_of(static_cast<float>(x));
    } else {
      return detail::narrow<Format>(detail::read_number(x));
    }
  }

  template <class T> TESSERA_DETAIL_FORMAT_INLINE constexpr T value() const {
    if constexpr (is_format<T>) {
      return T(from_bits(code));
    } else if constexpr (__is_same(T, bool)) {
      return format::kind == format_kind::power_of_two || rank() != 0 ||
             is_nan_code<Format>(code);
    } else if constexpr (__is_integral(T)) {
      if constexpr (format::is_integer)
        return static_cast<T>(static_cast<T>(-1) < 0 || rank() > 0 ? rank()
                                                                   : 0);
      else
        return truncate_to<T>(widen<Format>(code));
    } else if constexpr (__is_same(T, __bf16)) {
      return __builtin_bit_cast(
          T, static_cast<unsigned short>(widen<Format>(code).word >> 16));
    } else {
      // To widen a subnormal float might flush it.
      if constexpr (format::kind == format_kind::power_of_two && sizeof(T) > 4)
        if (code == 0)
          return static_cast<T>(0x1p-127);
      return static_cast<T>(__builtin_bit_cast(float, widen<Format>(code)));
    }
  }

  TESSERA_DETAIL_FORMAT_INLINE constexpr int rank() const {
    return rank_of<Format>(code);
  }
  TESSERA_DETAIL_FORMAT_INLINE constexpr bool ordered(format_base other) const {
    return !is_nan_code<Format>(code) && !is_nan_code<Format>(other.code);
  }

public:
  format_base() = default;

  /// Rounds once, to nearest even, and saturates.
  template <class T, if_number<T> = 0>
  TESSERA_DETAIL_FORMAT_INLINE constexpr explicit format_base(
      const T &x) noexcept
      : code(static_cast<unsigned char>(code_of(x))) {}

  /// To an integer, truncates and saturates. Another of Tessera's formats
  /// converts by its constructor.
  template <class T, if_number<T> = 0,
            typename choice<is_format<T>, void, int>::type = 0>
  TESSERA_DETAIL_FORMAT_INLINE constexpr explicit operator T() const noexcept {
    if constexpr (__is_class(T))
      return __builtin_bit_cast(T, value<number_of<T>>());
    else
      return value<__remove_cv(T)>();
  }

  /// Ignores the bits above the format's.
  TESSERA_DETAIL_FORMAT_INLINE static constexpr Format
  from_bits(unsigned char bits) noexcept {
    return __builtin_bit_cast(
        Format, static_cast<unsigned char>(bits % (1U << format::bits)));
  }

  TESSERA_DETAIL_FORMAT_INLINE constexpr unsigned char bits() const noexcept {
    return code;
  }

#define TESSERA_DETAIL_COMPARISON(op)                                          \
  TESSERA_DETAIL_FORMAT_INLINE friend constexpr bool operator op(              \
      Format a, Format b) noexcept {                                           \
    return a.ordered(b) && a.rank() op b.rank();                               \
  }
  TESSERA_DETAIL_COMPARISON(==)
  TESSERA_DETAIL_COMPARISON(<)
  TESSERA_DETAIL_COMPARISON(<=)
  TESSERA_DETAIL_COMPARISON(>)
  TESSERA_DETAIL_COMPARISON(>=)
#undef TESSERA_DETAIL_COMPARISON

  TESSERA_DETAIL_FORMAT_INLINE friend constexpr bool
  operator!=(Format a, Format b) noexcept {
    return !(a == b);
  }
};

} // namespace tessera::detail

#endif // TESSERA_DETAIL_FORMAT_BASE_H
