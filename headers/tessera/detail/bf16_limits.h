//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// std::numeric_limits<__bf16>.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BF16_LIMITS_H
#define TESSERA_DETAIL_BF16_LIMITS_H

#include "bf16_bits.h"
#include <limits>

#ifndef __STDCPP_BFLOAT16_T__

#define TESSERA_DETAIL_LIMIT(name, bits)                                       \
  TESSERA_DETAIL_HOST_DEVICE static constexpr __bf16 name() noexcept {         \
    return tessera::detail::bf16_of(bits);                                     \
  }

/// The range is that of `float`, so only the precision is restated.
template <> class std::numeric_limits<__bf16> : public numeric_limits<float> {
public:
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;
  static constexpr bool is_iec559 = false;

  TESSERA_DETAIL_LIMIT(min, 0x0080)
  TESSERA_DETAIL_LIMIT(max, 0x7f7f)
  TESSERA_DETAIL_LIMIT(lowest, 0xff7f)
  TESSERA_DETAIL_LIMIT(epsilon, 0x3c00)
  TESSERA_DETAIL_LIMIT(round_error, 0x3f00)
  TESSERA_DETAIL_LIMIT(infinity, 0x7f80)
  TESSERA_DETAIL_LIMIT(quiet_NaN, 0x7fc0)
  TESSERA_DETAIL_LIMIT(signaling_NaN, 0x7fa0)
  TESSERA_DETAIL_LIMIT(denorm_min, 0x0001)
};

#undef TESSERA_DETAIL_LIMIT
#endif

#endif // TESSERA_DETAIL_BF16_LIMITS_H
