//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Number formats of 8 and 4 bits, whose conversions give the same bits on
/// every target. This header works without the plugin. See docs/formats.md.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_FORMATS_H
#define TESSERA_FORMATS_H

#include "detail/format_base.h"
#include "detail/format_limits.h"

namespace tessera {

// The plugin knows a format by its annotation.

/// OCP's fp8 with 4 bits of exponent: up to 448, with NaN but no infinity.
struct __attribute__((annotate("tessera.format.e4m3"))) e4m3
    : detail::format_base<e4m3> {
  using format_base::format_base;
};

/// OCP's fp8 with 5 bits of exponent: up to 57344, with NaN and infinity.
struct __attribute__((annotate("tessera.format.e5m2"))) e5m2
    : detail::format_base<e5m2> {
  using format_base::format_base;
};

/// gfx942's fp8 with 4 bits of exponent: up to 240, with NaN in place of -0.
struct __attribute__((annotate("tessera.format.e4m3fnuz"))) e4m3fnuz
    : detail::format_base<e4m3fnuz> {
  using format_base::format_base;
};

/// gfx942's fp8 with 5 bits of exponent: up to 57344, with NaN in place of -0.
struct __attribute__((annotate("tessera.format.e5m2fnuz"))) e5m2fnuz
    : detail::format_base<e5m2fnuz> {
  using format_base::format_base;
};

/// OCP's fp4: 0, 0.5, 1, 1.5, 2, 3, 4, 6 and their negatives.
struct __attribute__((annotate("tessera.format.e2m1"))) e2m1
    : detail::format_base<e2m1> {
  using format_base::format_base;
};

/// The scale of an MX block: a power of two from 2^-127 to 2^127, or NaN.
/// Conversion ignores the sign, and rounds a tie up.
struct __attribute__((annotate("tessera.format.e8m0"))) e8m0
    : detail::format_base<e8m0> {
  using format_base::format_base;

  /// The least power of two that is at least the magnitude of `x`, saturating.
  template <class T, detail::if_number<T> = 0>
  TESSERA_DETAIL_FORMAT_INLINE static constexpr e8m0 ceil(const T &x) noexcept {
    return from_bits(static_cast<unsigned char>(
        detail::encode_power_of_two<true>(detail::read_number(x))));
  }
};

/// An integer from -8 to 7, in two's complement.
struct __attribute__((annotate("tessera.format.s4"))) s4
    : detail::format_base<s4> {
  using format_base::format_base;
};

/// An integer from 0 to 15.
struct __attribute__((annotate("tessera.format.u4"))) u4
    : detail::format_base<u4> {
  using format_base::format_base;
};

/// Two 4-bit elements in a byte, the first in the low half.
template <class T> struct packed {
  static_assert(detail::format_traits<T>::bits == 4,
                "tessera::packed holds e2m1, s4 or u4; storage_t<T> names the "
                "type in memory for any T");

  packed() = default;
  TESSERA_DETAIL_FORMAT_INLINE constexpr packed(T first, T second) noexcept
      : code(static_cast<unsigned char>(first.bits() | second.bits() << 4)) {}

  /// Element `i`, which is 0 or 1. It is const so that assigning to it, which
  /// would change only a copy, is an error.
  TESSERA_DETAIL_FORMAT_INLINE constexpr const T
  operator[](int i) const noexcept {
    return T::from_bits(static_cast<unsigned char>(code >> 4 * i));
  }

  /// Replaces element `i`. It reads and writes the whole byte.
  TESSERA_DETAIL_FORMAT_INLINE constexpr void set(int i, T x) noexcept {
    code = static_cast<unsigned char>((code & ~(0xf << 4 * i)) | x.bits()
                                                                     << 4 * i);
  }

  TESSERA_DETAIL_FORMAT_INLINE static constexpr packed
  from_bits(unsigned char bits) noexcept {
    return __builtin_bit_cast(packed, bits);
  }

  TESSERA_DETAIL_FORMAT_INLINE constexpr unsigned char bits() const noexcept {
    return code;
  }

private:
  unsigned char code;
};

namespace detail {
template <class T> struct storage_type {
  using type = typename choice<format_traits<T>::bits == 4, packed<T>, T>::type;
};
template <class T> struct storage_type<const T> {
  using type = const typename storage_type<T>::type;
};
} // namespace detail

/// What an array of `T` is made of: `packed<T>` if `T` has 4 bits, else `T`.
template <class T> using storage_t = typename detail::storage_type<T>::type;

/// The bits that an element of type `T` takes in such an array.
template <class T>
inline constexpr int bits_of =
    detail::is_format<T> ? detail::format_traits<T>::bits : int{8 * sizeof(T)};

} // namespace tessera

#endif // TESSERA_FORMATS_H
