//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the codes of each narrow format mean, and which types stand for one.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_FORMAT_TABLE_H
#define TESSERA_DETAIL_FORMAT_TABLE_H

#include "sdk_types.h"

// Not from config.h, which demands the plugin.
#if defined(__CUDA__) || defined(__HIP__)
#define TESSERA_DETAIL_FORMAT_INLINE                                           \
  __attribute__((host, device, always_inline))
#else
#define TESSERA_DETAIL_FORMAT_INLINE __attribute__((always_inline))
#endif

namespace tessera {
struct e4m3;
struct e5m2;
struct e4m3fnuz;
struct e5m2fnuz;
struct e2m1;
struct e8m0;
struct s4;
struct u4;
} // namespace tessera

namespace tessera::detail {

enum class format_kind {
  none,
  ieee,         ///< The top exponent holds the infinities and NaNs.
  top_nan,      ///< The top magnitude is NaN. No infinity.
  fnuz,         ///< The code of -0 is NaN. No infinity.
  finite,       ///< Every code is a number.
  power_of_two, ///< No sign and no zero. The top code is NaN.
  signed_integer,
  unsigned_integer
};

/// With exponent field e and mantissa field m, a magnitude means
/// 2^(e - Bias) * (1 + m / 2^Mantissa), or 2^(1 - Bias) * m / 2^Mantissa if e
/// is 0. An integer's magnitude is all mantissa.
template <format_kind Kind, int Exponent, int Mantissa, int Bias,
          unsigned MaxCode, unsigned NaNCode>
struct format_row {
  static constexpr format_kind kind = Kind;
  static constexpr int mantissa = Mantissa, bias = Bias;
  static constexpr unsigned max_code = MaxCode;
  /// What NaN converts to, even where that is a number.
  static constexpr unsigned nan_code = NaNCode;

  static constexpr bool is_integer = Exponent == 0;
  static constexpr bool is_signed = Kind != format_kind::power_of_two &&
                                    Kind != format_kind::unsigned_integer;
  static constexpr bool has_nan = !is_integer && Kind != format_kind::finite;
  static constexpr int bits = is_signed + Exponent + Mantissa;
  static constexpr unsigned sign_bit = is_signed ? 1U << (bits - 1) : 0;
};

template <class T> struct format_traits {
  static constexpr format_kind kind = format_kind::none;
  static constexpr int bits = 0;
};
template <class T> struct format_traits<const T> : format_traits<T> {};
template <class T> struct format_traits<volatile T> : format_traits<T> {};
template <class T> struct format_traits<const volatile T> : format_traits<T> {};

#define TESSERA_DETAIL_ROW(type, kind, ...)                                    \
  template <>                                                                  \
  struct format_traits<type> : format_row<format_kind::kind, __VA_ARGS__> {};

// clang-format off
//                 type      kind       exponent mantissa bias  max   NaN
TESSERA_DETAIL_ROW(e4m3,     top_nan,          4,    3,     7, 0x7e, 0x7f)
TESSERA_DETAIL_ROW(e5m2,     ieee,             5,    2,    15, 0x7b, 0x7f)
TESSERA_DETAIL_ROW(e4m3fnuz, fnuz,             4,    3,     8, 0x7f, 0x80)
TESSERA_DETAIL_ROW(e5m2fnuz, fnuz,             5,    2,    16, 0x7f, 0x80)
TESSERA_DETAIL_ROW(e2m1,     finite,           2,    1,     1, 0x07, 0x07)
TESSERA_DETAIL_ROW(e8m0,     power_of_two,     8,    0,   127, 0xfe, 0xff)
TESSERA_DETAIL_ROW(s4,       signed_integer,   0,    3,    -2, 0x07, 0x00)
TESSERA_DETAIL_ROW(u4,       unsigned_integer, 0,    4,    -3, 0x0f, 0x00)
// clang-format on

#undef TESSERA_DETAIL_ROW

/// Whether `T` is one of Tessera's own formats.
template <class T>
inline constexpr bool is_format = format_traits<T>::kind != format_kind::none;

template <bool Condition, class Then, class Else> struct choice {
  using type = Then;
};
template <class Then, class Else> struct choice<false, Then, Else> {
  using type = Else;
};

template <class T> struct type_tag {
  using type = T;
};

template <class T> constexpr auto find_format() {
  if constexpr (!__is_class(T) || is_format<T>)
    return type_tag<T>();
  else if constexpr (is_spelled<T>("[T = __nv_fp8_e4m3]") ||
                     is_spelled<T>("[T = __hip_fp8_e4m3]"))
    return type_tag<e4m3>();
  else if constexpr (is_spelled<T>("[T = __nv_fp8_e5m2]") ||
                     is_spelled<T>("[T = __hip_fp8_e5m2]"))
    return type_tag<e5m2>();
  else if constexpr (is_spelled<T>("[T = __hip_fp8_e4m3_fnuz]"))
    return type_tag<e4m3fnuz>();
  else if constexpr (is_spelled<T>("[T = __hip_fp8_e5m2_fnuz]"))
    return type_tag<e5m2fnuz>();
  else if constexpr (is_spelled<T>("[T = __nv_fp4_e2m1]"))
    return type_tag<e2m1>();
  else if constexpr (is_spelled<T>("[T = __nv_fp8_e8m0]"))
    return type_tag<e8m0>();
  else
    return type_tag<T>();
}

template <class T> struct format_type : decltype(find_format<T>()) {};
template <class T> struct format_type<const T> {
  using type = const typename format_type<T>::type;
};

/// The format that `T` holds if it is an SDK's class; otherwise `T` itself.
template <class T> using format_of = typename format_type<T>::type;

} // namespace tessera::detail

#endif // TESSERA_DETAIL_FORMAT_TABLE_H
