//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The encoding of __bf16, and a constraint for overloads that take only it.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BF16_BITS_H
#define TESSERA_DETAIL_BF16_BITS_H

#include "config.h"
#include <type_traits>

namespace tessera::detail {

/// A plain overload would also attract types that convert to __bf16.
template <class T>
using if_bf16 = std::enable_if_t<std::is_same_v<T, __bf16>, int>;

inline constexpr unsigned bf16_sign = 0x8000, bf16_infinity = 0x7f80,
                          bf16_min_normal = 0x0080;

TESSERA_DETAIL_HOST_DEVICE constexpr unsigned bits_of(__bf16 x) noexcept {
  return __builtin_bit_cast(unsigned short, x);
}

TESSERA_DETAIL_HOST_DEVICE constexpr unsigned magnitude_of(__bf16 x) noexcept {
  return bits_of(x) & ~bf16_sign;
}

TESSERA_DETAIL_HOST_DEVICE constexpr __bf16 bf16_of(unsigned bits) noexcept {
  return __builtin_bit_cast(__bf16, static_cast<unsigned short>(bits));
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_BF16_BITS_H
