//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Quantised weights, for <tessera/wmma.h>.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_WMMA_WEIGHTS_H
#define TESSERA_DETAIL_WMMA_WEIGHTS_H

#include "wmma_fragment.h"

namespace tessera::wmma {

/// `to = (weights - zeros) * scales`, rounded once. A zero point beyond the
/// range of the weights counts as the nearest within it.
template <class To, class W, class S, class Z, class VT = detail::view_of<To>,
          class VW = detail::view_of<W>, class VS = detail::view_of<S>,
          class VZ = detail::view_of<Z>>
TESSERA_DETAIL_WRAPPER void dequantize(To &to, const W &weights,
                                       const S &scales, const Z &zeros) {
  VT::set(to, __builtin_wmma_dequantize<typename VT::share>(
                  typename VT::tag(), typename VW::tag(), typename VS::tag(),
                  typename VZ::tag(), VW::get(weights), VS::get(scales),
                  VZ::get(zeros)));
}

/// `to = weights * scales`.
template <class To, class W, class Use, int M, int N, int K, class T,
          class VT = detail::view_of<To>, class VW = detail::view_of<W>>
TESSERA_DETAIL_WRAPPER void
dequantize(To &to, const W &weights, const fragment<Use, M, N, K, T> &scales) {
  using weight = typename VW::scalar;
  using zero =
      typename tessera::detail::choice<__is_same(weight, u4) ||
                                           __is_unsigned(weight),
                                       unsigned char, signed char>::type;
  using VS = detail::view<fragment<Use, M, N, K, T, void>>;
  // The builtin refuses what are no scales.
  using VZ = typename tessera::detail::choice<
      (VS::block > 1), detail::view<fragment<Use, M, N, K, zero, void>>,
      VS>::type;
  VT::set(to, __builtin_wmma_dequantize<typename VT::share>(
                  typename VT::tag(), typename VW::tag(), typename VS::tag(),
                  typename VZ::tag(), VW::get(weights), VS::get(scales),
                  VZ::get(typename VZ::type())));
}

/// Packs `count` weights, along which K runs, for fragments of the layout
/// `interleaved`. `to` may be `from`.
/// \returns false, and does nothing, unless they make whole groups of 32 bytes.
template <class T>
[[nodiscard]] TESSERA_DETAIL_HOST_DEVICE bool
interleave(T *to, const T *from, decltype(sizeof 0) count) {
  static_assert(sizeof(T) == 1 && !detail::is_unpacked<T>,
                "'interleave' takes elements of 8 bits, or packed ones of 4");
  constexpr int per_byte = detail::per_unit<T>, bytes = 32,
                in_unit = 2 * per_byte;
  if (count % (bytes * per_byte))
    return false;
  for (; count; count -= bytes * per_byte, from += bytes, to += bytes) {
    T group[bytes];
    __builtin_memcpy(group, from, bytes);
    for (int i = 0; i < bytes; ++i) {
      int k = i * per_byte % in_unit * 16 + i * per_byte / in_unit;
      if constexpr (per_byte == 1)
        to[i] = group[k];
      else
        to[i] = T(group[k / 2][k % 2], group[k / 2 + 8][k % 2]);
    }
  }
  return true;
}

} // namespace tessera::wmma

#endif // TESSERA_DETAIL_WMMA_WEIGHTS_H
