//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Multiplies matrices of numbers whose extents are known at run time. It
/// chooses which way round the product is computed, and which operands are
/// copied.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_DENSE_H
#define TESSERA_DETAIL_MATRIX_DENSE_H

#include "matrix_pieces.h"

namespace tessera::detail {

template <class T>
inline constexpr bool is_number =
    __is_arithmetic(T) && !std::is_same_v<T, bool> && sizeof(T) <= 8;

/// Whether products of `A` and `B` can be summed for a result of `C`.
template <class A, class B, class C>
inline constexpr bool are_summed_in = [] {
  if constexpr (!is_number<A> || !is_number<B> || !is_number<C>)
    return false;
  else if constexpr (std::is_integral_v<C>)
    return std::is_integral_v<A> && std::is_integral_v<B> &&
           sizeof(A) == sizeof(B) &&
           (sizeof(C) == 8 ? sizeof(A) == 8 : sizeof(C) == 4 && sizeof(A) <= 4);
  else
    return std::is_same_v<sum_t<A>, sum_t<C>> &&
           std::is_same_v<sum_t<B>, sum_t<C>> &&
           (std::is_same_v<A, B> || sizeof(A) != sizeof(B));
}();

/// The product as sums along rows of `a` and columns of `b`, which are runs of
/// at least a cache line. With so few columns, turning `a` would take longer.
template <class T, class C>
[[gnu::noinline]] static void
multiply_by_dots(result<C> to, matrix_view<const T> a, matrix_view<const T> b) {
#pragma clang fp contract(fast)
  constexpr int width = words_of<T>::rows, height = 4;
  using vector = vector_of<T, width>;
  using position = std::make_signed_t<typename words_of<T>::word>;
  [[clang::uninitialized]] room_of_columns room;
  const columns<T> right = detail::to_columns<T, 1>(b, /*is_slow=*/true, room);

  // The last vector reaches back, and counts only the terms that are new.
  const std::ptrdiff_t last = a.cols - width;
  vector_of<position, width> is_new;
  for (int i = 0; i < width; ++i)
    is_new[i] = last + i >= pieces(last, width) * width ? -1 : 0;

  for (std::ptrdiff_t row = 0; row < a.rows; row += height) {
    const std::ptrdiff_t count =
        detail::lesser<std::ptrdiff_t>(height, a.rows - row);
    for (std::ptrdiff_t j = 0; j < b.cols; ++j) {
      const T *column = detail::plus_bytes(right.data, j * right.column);
      const T *lines[height];
      vector sums[height], x, y;
      __builtin_memcpy(&y, column + last, sizeof y);
#pragma unroll
      for (int i = 0; i < height; ++i) {
        lines[i] = &a(row + detail::lesser<std::ptrdiff_t>(i, count - 1), 0);
        __builtin_memcpy(&x, lines[i] + last, sizeof x);
        sums[i] = is_new ? x * y : vector(0);
      }
#pragma nounroll
      for (std::ptrdiff_t k = 0; k < last; k += width) {
        __builtin_memcpy(&y, column + k, sizeof y);
#pragma unroll
        for (int i = 0; i < height; ++i) {
          __builtin_memcpy(&x, lines[i] + k, sizeof x);
          sums[i] += x * y;
        }
      }
      // Four vectors become the four quarters of one, and then four numbers.
      vector_of<T, 4> quarters[height];
#pragma unroll
      for (int i = 0; i < height; ++i) {
        auto half = sums[i].lo + sums[i].hi;
        if constexpr (width == 8)
          quarters[i] = half;
        else
          quarters[i] = half.lo + half.hi;
      }
      auto fold = [](auto &u, const auto &v) {
        u = __builtin_shufflevector(u, v, 0, 2, 4, 6) +
            __builtin_shufflevector(u, v, 1, 3, 5, 7);
      };
      fold(quarters[0], quarters[1]);
      fold(quarters[2], quarters[3]);
      fold(quarters[0], quarters[2]);
#pragma unroll
      for (int i = 0; i < height; ++i)
        if (i < count)
          to.put(to.c(row + i, j), quarters[0][i], to.beta != 0);
    }
  }
}

/// The most columns, and the fewest terms, for which sums along rows win.
inline constexpr std::ptrdiff_t most_dots = 4, fewest_dot_terms = 16;

template <class A, class B>
constexpr bool suits_dots(const matrix_view<A> &a, const matrix_view<B> &b) {
  return std::is_same_v<A, B> && std::is_floating_point_v<A> &&
         sizeof(A) >= 4 && a.col_stride == 1 && a.cols >= fewest_dot_terms &&
         b.cols <= most_dots && (a.row_stride != 1 || a.rows == 1);
}

/// The product with the rows of `a` in the positions of vectors.
template <class A, class B, class C>
[[gnu::noinline]] static void multiply_on_panels(result<C> to,
                                                 matrix_view<const A> a,
                                                 matrix_view<const B> b) {
  using words = words_of<A>;
  if constexpr (std::is_same_v<A, B> && std::is_floating_point_v<A> &&
                sizeof(A) >= 4)
    if (detail::suits_dots(a, b))
      return detail::multiply_by_dots(to, a, b);

  // A copy takes about as long as four columns do. Without one, each column is
  // slower: a little if A is aligned, by a sixth if its vectors straddle cache
  // lines, and by more if its stride uses few sets of the cache.
  const std::ptrdiff_t stride = bytes_in<A>(magnitude(a.col_stride));
  const bool is_small = stride * a.cols <= 24 << 10;
  const bool is_aligned = (reinterpret_cast<std::uintptr_t>(a.data) |
                           static_cast<std::uintptr_t>(stride)) %
                              32 ==
                          0;
  const std::ptrdiff_t most_cols = is_small ? (is_aligned ? b.cols : 96)
                                   : stride % 4096 == 0 ? 2
                                   : stride % 2048 == 0 ? 12
                                   : is_aligned         ? 64
                                                        : 20;
  const bool is_in_place =
      words::depth == 1 && detail::runs_down(a) && b.cols <= most_cols;

  piece_size size{8 * words::rows,
                  columns_in_cache(b.cols, bytes_in<B>(b.rows)), 384};
  if (is_in_place) // With few columns, each of A is read once, in a long run.
    size = {b.cols <= 8 || is_small ? a.rows : 16 * words::rows, size.cols,
            b.cols <= 2 && !is_small ? 32
            : b.cols <= 8            ? 128
                                     : 256};
  else if (b.cols <= 32 &&
           !detail::runs_down(a)) // It stays in the first cache.
    size.rows = a.cols <= 96 * words::depth ? 4 * words::rows : words::rows;

  [[clang::uninitialized]] scratch<32 << 10> room_of_a;
  [[clang::uninitialized]] room_of_columns room_of_b;
  auto left = [&](std::ptrdiff_t row, std::ptrdiff_t height,
                  std::ptrdiff_t step, std::ptrdiff_t steps) -> panels<A> {
    const std::ptrdiff_t k = step * words::depth;
    const matrix_view<const A> piece = a.block(
        row, k, height, detail::lesser(steps * words::depth, a.cols - k));
    if (is_in_place)
      return {piece.data, panel_bytes, bytes_in<A>(a.col_stride)};
    const std::ptrdiff_t pitch = (steps | 1) * panel_bytes;
    A *copy = room_of_a.template take<A>(pieces(height, words::rows) * pitch);
    detail::pack_panels(copy, pitch, piece);
    return {copy, pitch, panel_bytes};
  };
  detail::multiply_in_pieces<sum_t<C>>(
      to, pieces(a.cols, words::depth), size, left,
      detail::columns_of<words::depth>(b, a.rows, room_of_b));
}

/// About how many cycles multiply_on_panels() takes, in eighths.
template <class A, class B, class C>
constexpr std::ptrdiff_t effort(const matrix_view<C> &c,
                                const matrix_view<A> &a,
                                const matrix_view<B> &b) {
  constexpr std::ptrdiff_t width = words_of<A>::rows / 2;
  // Beyond this size, only the order of C matters.
  auto capped = [](std::ptrdiff_t x) {
    return detail::lesser<std::ptrdiff_t>(x, 256);
  };
  const std::ptrdiff_t m = capped(c.rows), n = capped(c.cols),
                       k = capped(a.cols);
  if (detail::suits_dots(a, b))
    return m * n * (5 * k / width + 24);
  const std::ptrdiff_t vectors = pieces(m, width);
  // A tile of one vector waits for its loads.
  const std::ptrdiff_t terms = (vectors == 1 ? 6 : 4 * vectors) * n * k;
  return terms + (detail::runs_down(a) ? 0 : 16 * vectors * k) +
         (detail::runs_down(c) ? 0 : 12 * m * n);
}

/// Computes the product, or the transposed product of the transposes.
template <class A, class B, class C>
TESSERA_DETAIL_INLINE void multiply_dense(result<C> to, matrix_view<const A> a,
                                          matrix_view<const B> b) {
  // Of two widths, the narrower must be the one that is read in vectors.
  if constexpr (sizeof(A) < sizeof(B)) {
    detail::multiply_on_panels(to, a, b);
  } else {
    const result<C> turned = to.transposed();
    if constexpr (sizeof(A) == sizeof(B))
      if (detail::effort(to.c, a, b) <=
          detail::effort(turned.c, b.transposed(), a.transposed()))
        return detail::multiply_on_panels(to, a, b);
    detail::multiply_on_panels(turned, b.transposed(), a.transposed());
  }
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_DENSE_H
