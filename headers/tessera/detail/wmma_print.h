//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints a fragment as a matrix, for <tessera/wmma.h>. It needs no shared
/// memory: the lanes pass each element to the first, which prints 16 in one
/// call.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_WMMA_PRINT_H
#define TESSERA_DETAIL_WMMA_PRINT_H

#include "wmma_fragment.h"

namespace tessera::wmma::detail {

/// Where each of a lane's elements lies in the tile.
template <int Count> struct located {
  int row[Count], col[Count];
};

#if defined(__NVPTX__)

TESSERA_DETAIL_WRAPPER bool is_first_lane() {
  return __nvvm_read_ptx_sreg_laneid() == 0;
}
TESSERA_DETAIL_WRAPPER int word_of_holder(bool holds, int word) {
  return __nvvm_shfl_sync_idx_i32(
      ~0U, word, __builtin_ctz(__nvvm_vote_ballot_sync(~0U, holds)), 31);
}

/// A tile in which each element is the number of its row, or of its column.
template <class T, int Rows, int Cols, bool ByRows> struct numbers {
  static constexpr int stride = ((ByRows ? Cols : Rows) + 15) / 16 * 16;
  alignas(32) T data[2][(ByRows ? Rows : Cols) * stride] = {};

  constexpr numbers() {
    for (int i = 0; i < (ByRows ? Rows : Cols) * stride; ++i) {
      data[!ByRows][i] = static_cast<T>(i / stride);
      data[ByRows][i] = static_cast<T>(i % stride);
    }
  }
};
template <class Tile> __attribute__((device)) Tile numbered{};

/// Some of NVIDIA's layouts are secret, so this loads the numbers of the rows
/// and columns as it would any tile.
template <class V, class Use, int Rows, int Cols, bool ByRows, class Located>
TESSERA_DETAIL_WRAPPER void locate_by_loading(Located &all) {
  using tile = numbers<typename V::element, Rows, Cols, ByRows>;
  for (int axis = 0; axis < 2; ++axis) {
    typename V::share loaded = __builtin_wmma_load<typename V::share>(
        typename V::tag(), use_code<Use> < 2 ? own_order : mem_row_major,
        numbered<tile>.data[axis], tile::stride);
    for (int i = 0; i < V::type::num_elements; ++i)
      (axis ? all.col : all.row)[i] = static_cast<int>(loaded[i][0]);
  }
}

#elif defined(__AMDGCN__)
TESSERA_DETAIL_WRAPPER bool is_first_lane() {
  return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) == 0;
}
TESSERA_DETAIL_WRAPPER int word_of_holder(bool holds, int word) {
  return __builtin_amdgcn_readlane(
      word, __builtin_ctzll(__builtin_amdgcn_ballot_w64(holds)));
}
#else
TESSERA_DETAIL_WRAPPER bool is_first_lane() { return true; }
TESSERA_DETAIL_WRAPPER int word_of_holder(bool, int word) { return word; }
#endif

template <class V, class Use, class Located>
TESSERA_DETAIL_WRAPPER void locate(Located &all) {
#if defined(__NVPTX__)
  if constexpr (use_code<Use> <= use_code<accumulator> && !V::is_interleaved &&
                !tessera::detail::is_format<typename V::scalar>)
    locate_by_loading<V, Use, V::rows, V::cols, !V::is_by_columns>(all);
  else
#endif
    for (int i = 0; i < V::type::num_elements; ++i) {
      all.row[i] = V::type::row(i);
      all.col[i] = V::type::col(i);
    }
}

/// Gives every lane the \p value of the first that \p holds it.
TESSERA_DETAIL_WRAPPER double value_of_holder(bool holds, double value) {
  struct words {
    int low, high;
  } own = __builtin_bit_cast(words, value);
  return __builtin_bit_cast(double, words{word_of_holder(holds, own.low),
                                          word_of_holder(holds, own.high)});
}

/// Prints \p width values, which is 1, 4, 8 or 16. Integers get all their
/// digits.
TESSERA_DETAIL_WRAPPER void print_values(const double *v, int width,
                                         bool is_integer, bool ends_row) {
  const char *end = ends_row ? "\n" : "";
#define TESSERA_DETAIL_PRINT(format)                                           \
  if (width == 1)                                                              \
    __builtin_printf(format "%s", v[0], end);                                  \
  else if (width == 4)                                                         \
    __builtin_printf(format format format format "%s", v[0], v[1], v[2], v[3], \
                     end);                                                     \
  else if (width == 8)                                                         \
    __builtin_printf(format format format format format format format format   \
                     "%s",                                                     \
                     v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], end);     \
  else                                                                         \
    __builtin_printf(                                                          \
        format format format format format format format format format format  \
            format format format format format format "%s",                    \
        v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10],     \
        v[11], v[12], v[13], v[14], v[15], end)
  if (is_integer) {
    TESSERA_DETAIL_PRINT(" %6.0f");
  } else {
    TESSERA_DETAIL_PRINT(" %9.6g");
  }
#undef TESSERA_DETAIL_PRINT
}

} // namespace tessera::wmma::detail

namespace tessera::wmma {

/// Prints the tile with `printf`, a row to a line, after `label` if there is
/// one.
template <class Use, int M, int N, int K, class T, class Layout>
TESSERA_DETAIL_HOST_DEVICE __attribute__((noinline, nodebug)) void
print_fragment(const fragment<Use, M, N, K, T, Layout> &f,
               const char *label = nullptr) {
  using V = detail::view<fragment<Use, M, N, K, T, Layout>>;
  constexpr int count = V::type::num_elements;
  constexpr int rows = V::rows, cols = V::cols;
  constexpr int width = cols % 4 ? 1 : cols < 16 ? cols : 16;
  constexpr bool is_integer = __is_integral(T) ||
                              __is_same(typename V::scalar, s4) ||
                              __is_same(typename V::scalar, u4);

  detail::located<count> all;
  detail::locate<V, Use>(all);

  if (label && detail::is_first_lane())
    __builtin_printf("%s\n", label);
  for (int row = 0; row < rows; ++row)
    for (int first = 0; first < cols; first += width) {
      double values[16] = {};
      unsigned held = 0;
      for (int i = 0; i < count; ++i)
        if (auto col = unsigned(all.col[i] - first);
            all.row[i] == row && col < width) {
          values[col] = static_cast<double>(
              __builtin_bit_cast(typename V::scalar, f.x[i]));
          held |= 1U << col;
        }
      for (int col = 0; col < width; ++col)
        values[col] = detail::value_of_holder(held >> col & 1, values[col]);
      if (detail::is_first_lane())
        detail::print_values(values, width, is_integer, first + width == cols);
    }
}

} // namespace tessera::wmma

#endif // TESSERA_DETAIL_WMMA_PRINT_H
