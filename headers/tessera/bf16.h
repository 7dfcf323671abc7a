//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes __bf16 at home in C++: literals, limits, hashing, streams, <cmath>,
/// and conversions to and from the SDKs' types. See docs/bf16.md.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BF16_H
#define TESSERA_BF16_H

#if __cplusplus < 201703L
#error "Tessera's headers need C++17: add -std=c++17"
#endif

#include "detail/bf16_limits.h"
#include "detail/bf16_literal.h"
#include "detail/bf16_math.h"
#include "detail/sdk_types.h"
#include <iosfwd>
#include <typeindex> // The smallest header that declares std::hash.

namespace tessera {

inline namespace literals {

/// The bf16 value nearest to the digits, however many they are.
template <char... Digits>
TESSERA_DETAIL_HOST_DEVICE constexpr __bf16 operator""_bf16() noexcept {
  constexpr __bf16 value = detail::parse_bf16<sizeof...(Digits)>({Digits...});
  return value;
}

TESSERA_DETAIL_HOST_DEVICE constexpr __bf16
operator""_bf16(unsigned long long n) noexcept {
  return static_cast<__bf16>(n);
}

} // namespace literals

/// Converts `x` with one rounding, to nearest even. Either type may be a
/// built-in arithmetic type, or an SDK's half or bfloat16 class.
template <class To, class From>
TESSERA_DETAIL_HOST_DEVICE constexpr To convert(From x) noexcept {
  using source = detail::builtin_type_t<From>;
  using target = detail::builtin_type_t<std::remove_cv_t<To>>;
  static_assert(__is_arithmetic(source) && __is_arithmetic(target),
                "tessera::convert takes arithmetic types, and the half and "
                "bfloat16 classes of CUDA and HIP");
  if constexpr (!std::is_same_v<source, From>)
    return tessera::convert<To>(__builtin_bit_cast(source, x));
  else if constexpr (!std::is_same_v<target, std::remove_cv_t<To>>)
    return __builtin_bit_cast(To, tessera::convert<target>(x));
  else if constexpr (sizeof(From) == 2 && sizeof(To) == 2 &&
                     !std::is_integral_v<To> && !std::is_same_v<source, target>)
    // C++ has no cast between _Float16 and __bf16; float holds both exactly.
    return static_cast<To>(static_cast<float>(x));
  else
    return static_cast<To>(x);
}

} // namespace tessera

using tessera::literals::operator""_bf16;

// Where the language has std::bfloat16_t, the library has all of this.
#ifndef __STDCPP_BFLOAT16_T__
namespace std {

template <> struct hash<__bf16> {
  TESSERA_DETAIL_HOST_DEVICE constexpr size_t
  operator()(__bf16 x) const noexcept {
    // The two zeros are equal.
    return tessera::detail::magnitude_of(x) ? tessera::detail::bits_of(x) : 0;
  }
};

// Only here does argument-dependent lookup find an operator on a built-in type.
template <class Char, class Traits, class T, tessera::detail::if_bf16<T> = 0>
basic_ostream<Char, Traits> &operator<<(basic_ostream<Char, Traits> &out, T x) {
  return out << static_cast<double>(x);
}

/// As for `float`, a number that is too large gives the largest and fails.
template <class Char, class Traits, class T, tessera::detail::if_bf16<T> = 0>
basic_istream<Char, Traits> &operator>>(basic_istream<Char, Traits> &in, T &x) {
  long double wide = x;
  in >> wide;
  x = static_cast<T>(wide);
  if (std::isinf(x) && !__builtin_isinf(wide)) {
    x = std::copysign(numeric_limits<T>::max(), x);
    in.setstate(in.failbit);
  }
  return in;
}

} // namespace std
#endif

#endif // TESSERA_BF16_H
