//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// std::numeric_limits of the narrow formats, where there is a C++ library.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_FORMAT_LIMITS_H
#define TESSERA_DETAIL_FORMAT_LIMITS_H

#include "format_table.h"

#if __has_include(<limits>)
#include <limits>

namespace tessera::detail {

/// What does not depend on the width is as for `float`, `int` or `unsigned`.
template <class Format, class Row = format_traits<Format>>
using limits_base = std::numeric_limits<typename choice<
    Row::is_integer, typename choice<Row::is_signed, int, unsigned>::type,
    float>::type>;

template <class Format> class format_limits : public limits_base<Format> {
  using format = format_traits<Format>;
  static constexpr bool is_real = !format::is_integer;
  static constexpr bool is_scale = format::kind == format_kind::power_of_two;
  static constexpr unsigned least_normal = is_scale ? 0 : 1 << format::mantissa;

public:
  static constexpr bool is_signed = format::is_signed;
  static constexpr bool is_iec559 = false, is_modulo = false, traps = false;
  static constexpr bool has_infinity = format::kind == format_kind::ieee;
  static constexpr bool has_quiet_NaN = format::has_nan;
  static constexpr bool has_signaling_NaN = false;

  // The decimal figures multiply by log10(2).
  static constexpr int digits = format::mantissa + is_real;
  static constexpr int digits10 = format::mantissa * 301 / 1000;
  static constexpr int max_digits10 = is_real ? 2 + digits * 301 / 1000 : 0;
  static constexpr int min_exponent = is_real ? 2 - is_scale - format::bias : 0;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
  static constexpr int max_exponent =
      is_real ? int{format::max_code >> format::mantissa} - format::bias + 1
              : 0;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;

#define TESSERA_DETAIL_LIMIT(name, ...)                                        \
  TESSERA_DETAIL_FORMAT_INLINE static constexpr Format name() noexcept {       \
    return __VA_ARGS__;                                                        \
  }
#define TESSERA_DETAIL_LIMIT_CODE(name, code)                                  \
  TESSERA_DETAIL_LIMIT(name, Format::from_bits(code))

  TESSERA_DETAIL_LIMIT_CODE(min, is_real ? least_normal : format::sign_bit)
  TESSERA_DETAIL_LIMIT_CODE(max, format::max_code)
  TESSERA_DETAIL_LIMIT_CODE(lowest, is_real &&is_signed
                                        ? format::sign_bit | format::max_code
                                        : format::sign_bit)
  TESSERA_DETAIL_LIMIT_CODE(denorm_min, is_real && !is_scale)
  TESSERA_DETAIL_LIMIT_CODE(infinity, has_infinity ? format::max_code + 1 : 0)
  TESSERA_DETAIL_LIMIT_CODE(quiet_NaN, has_quiet_NaN ? format::nan_code : 0)
  TESSERA_DETAIL_LIMIT_CODE(signaling_NaN, 0)
  TESSERA_DETAIL_LIMIT(epsilon,
                       Format(is_real ? 1.f / (1 << format::mantissa) : 0))
  TESSERA_DETAIL_LIMIT(round_error, Format(is_real ? 0.5f : 0))

#undef TESSERA_DETAIL_LIMIT_CODE
#undef TESSERA_DETAIL_LIMIT
};

} // namespace tessera::detail

#define TESSERA_DETAIL_LIMITS(Format)                                          \
  template <>                                                                  \
  class std::numeric_limits<tessera::Format>                                   \
      : public tessera::detail::format_limits<tessera::Format> {};
TESSERA_DETAIL_LIMITS(e4m3)
TESSERA_DETAIL_LIMITS(e5m2)
TESSERA_DETAIL_LIMITS(e4m3fnuz)
TESSERA_DETAIL_LIMITS(e5m2fnuz)
TESSERA_DETAIL_LIMITS(e2m1)
TESSERA_DETAIL_LIMITS(e8m0)
TESSERA_DETAIL_LIMITS(s4)
TESSERA_DETAIL_LIMITS(u4)
#undef TESSERA_DETAIL_LIMITS

#endif

#endif // TESSERA_DETAIL_FORMAT_LIMITS_H
