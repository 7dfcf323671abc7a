//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Cuts a run-time product into pieces that stay in the caches, each of which
/// is one call of __builtin_matrix_panels.
///
/// For some columns of B, which stay in the last cache, and for each piece of
/// the result in those columns, it goes along k. A piece of A stays in the
/// second cache while the builtin takes it past those columns.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_PIECES_H
#define TESSERA_DETAIL_MATRIX_PIECES_H

#include "matrix_pack.h"

namespace tessera::detail {

/// The type in which an element of `C` is summed, and that alpha and beta have.
template <class C>
using sum_t = std::conditional_t<sizeof(C) == 2 && !std::is_integral_v<C>,
                                 float, std::remove_const_t<C>>;

/// Integers wrap, as in the builtin.
template <class T, bool = std::is_integral_v<T>> struct wrapping {
  using type = T;
};
template <class T> struct wrapping<T, true> : std::make_unsigned<T> {};

/// Where `alpha * A * B + beta * C` goes.
template <class C> struct result {
  matrix_view<C> c;
  sum_t<C> alpha, beta;

  result transposed() const { return {c.transposed(), alpha, beta}; }

  /// Writes the element at `to`, given that of `A * B`.
  template <class Sum>
  __attribute__((always_inline)) void put(C &to, Sum product,
                                          bool reads_c) const {
    using T = typename wrapping<sum_t<C>>::type;
    T value = static_cast<T>(alpha) * static_cast<T>(product);
    if (reads_c)
      value += static_cast<T>(beta) * static_cast<T>(to);
    to = static_cast<C>(value);
  }
};

/// Writes `to`, where `line(j)(i)` is the element of `A * B` at (`i`, `j`).
template <class C, class Line>
TESSERA_DETAIL_INLINE void put_each(result<C> to, Line line) {
  for (std::ptrdiff_t j = 0; j < to.c.cols; ++j) {
    const auto element = line(j);
#pragma clang loop unroll(disable) vectorize(disable)
    for (std::ptrdiff_t i = 0; i < to.c.rows; ++i)
      to.put(to.c(i, j), element(i), to.beta != 0);
  }
}

/// The same in vectors, if the columns are runs. Clearing a column that is not
/// to be read takes less code than a second loop does.
template <class C, class Line>
TESSERA_DETAIL_INLINE void put_runs(result<C> to, Line line) {
  if (to.c.row_stride != 1)
    return detail::put_each(to, line);
  for (std::ptrdiff_t j = 0; j < to.c.cols; ++j) {
    const auto element = line(j);
    [&](C *__restrict out) {
      if (to.beta == 0)
        __builtin_memset(out, 0,
                         static_cast<std::size_t>(to.c.rows) * sizeof(C));
#pragma clang loop unroll(disable) interleave(disable)
      for (std::ptrdiff_t i = 0; i < to.c.rows; ++i)
        to.put(out[i], element(i), /*reads_c=*/true);
    }(&to.c(0, j));
  }
}

/// The most rows, columns and steps of one piece.
struct piece_size {
  std::ptrdiff_t rows, cols, steps;
};

/// The most columns of a piece whose sums go through a buffer.
inline constexpr std::ptrdiff_t most_buffered_cols = 192;

/// Calls the builtin. Other forms of A have overloads of their own.
template <class A, class B, class Sum>
TESSERA_DETAIL_INLINE void multiply_piece(result<Sum> to, std::ptrdiff_t steps,
                                          panels<A> a, columns<B> b) {
  __builtin_matrix_panels(to.c.rows, to.c.cols, steps, a.data, a.panel, a.step,
                          b.data, b.step, b.column, to.c.data,
                          bytes_in<Sum>(to.c.col_stride), to.alpha, to.beta);
}

/// A size near `most`, and a multiple of `unit`, that cuts `total` evenly.
constexpr std::ptrdiff_t even_share(std::ptrdiff_t total, std::ptrdiff_t most,
                                    std::ptrdiff_t unit) {
  return total <= most
             ? total
             : pieces(pieces(total, pieces(total, most)), unit) * unit;
}

/// Says that the sums are the elements of `A * B` as they are.
struct plain_sums {
  auto operator()(std::ptrdiff_t, std::ptrdiff_t) const {
    return [](std::ptrdiff_t, auto sum) { return sum; };
  }
};

/// - `right(col, width)` makes those columns of B ready, and gives a function
///   from a step to the `columns` that start there.
/// - `left(row, height, step, steps)` gives that piece of A as `panels`.
/// - `adjust(row, col)` gives a function from `i` and the sum at (`row + i`,
///   `col`) to the element of `A * B` there.
template <class Sum, class C, class Left, class Right,
          class Adjust = plain_sums>
TESSERA_DETAIL_INLINE void
multiply_in_pieces(result<C> to, std::ptrdiff_t steps, piece_size size,
                   Left left, Right right, Adjust adjust = {}) {
  const matrix_view<C> c = to.c;
  constexpr bool may_be_direct =
      std::is_same_v<Sum, C> && std::is_same_v<Adjust, plain_sums>;
  const bool is_direct = may_be_direct && detail::runs_down(c);
  if (!is_direct)
    size = {detail::lesser<std::ptrdiff_t>(size.rows, 128),
            detail::lesser(size.cols, most_buffered_cols), size.steps};
  // Every target's tile divides 64 rows. A scale's block is 8 steps.
  size = {even_share(c.rows, size.rows,
                     detail::lesser<std::ptrdiff_t>(size.rows, 64)),
          even_share(c.cols, size.cols, 6), even_share(steps, size.steps, 8)};
  const std::ptrdiff_t pitch = pieces(size.rows, 16) * 16;
  [[clang::uninitialized]] scratch<8 << 10> room;
  Sum *buffer = is_direct
                    ? nullptr
                    : room.template take<Sum>(bytes_in<Sum>(pitch * size.cols));

  for (std::ptrdiff_t col = 0; col < c.cols; col += size.cols) {
    const std::ptrdiff_t width = detail::lesser(size.cols, c.cols - col);
    const auto columns_from = right(col, width);
    for (std::ptrdiff_t row = 0; row < c.rows; row += size.rows) {
      const std::ptrdiff_t height = detail::lesser(size.rows, c.rows - row);
      result<Sum> sums{{buffer, height, width, 1, pitch}, 1, 0};
      if constexpr (may_be_direct)
        if (is_direct)
          sums = {c.block(row, col, height, width), to.alpha, to.beta};
      for (std::ptrdiff_t step = 0; step < steps; step += size.steps) {
        const std::ptrdiff_t count = detail::lesser(size.steps, steps - step);
        multiply_piece(sums, count, left(row, height, step, count),
                       columns_from(step));
        sums.beta = 1;
      }
      if (is_direct)
        continue;
      const result<C> part{c.block(row, col, height, width), to.alpha, to.beta};
      auto line = [&](std::ptrdiff_t j) {
        return [from = buffer + j * pitch, of = adjust(row, col + j)](
                   std::ptrdiff_t i) { return of(i, from[i]); };
      };
      if constexpr (may_be_direct)
        detail::put_each(part, line);
      else
        detail::put_runs(part, line);
    }
  }
}

/// The `right` of multiply_in_pieces for a matrix of numbers, of which `Depth`
/// go into a step.
template <std::ptrdiff_t Depth, class T>
TESSERA_DETAIL_INLINE auto columns_of(matrix_view<const T> b,
                                      std::ptrdiff_t rows_of_a,
                                      room_of_columns &room) {
  // Rows that lie far apart, or in few sets of the cache, are worth a copy if
  // several tiles read them.
  const std::ptrdiff_t pitch = bytes_in<T>(magnitude(b.row_stride));
  const bool is_slow =
      rows_of_a >= 64 && b.rows >= 64 && (pitch >= 1536 || pitch % 512 == 0);
  return [b, is_slow, &room](std::ptrdiff_t col, std::ptrdiff_t width) {
    return [all = detail::to_columns<T, Depth>(b.block(0, col, b.rows, width),
                                               is_slow, room)](
               std::ptrdiff_t step) -> columns<T> {
      return {detail::plus_bytes(all.data, step * all.step), all.step,
              all.column};
    };
  };
}

/// How many columns of `bytes` each stay in the last cache.
constexpr std::ptrdiff_t columns_in_cache(std::ptrdiff_t cols,
                                          std::ptrdiff_t bytes) {
  constexpr std::ptrdiff_t cache = 2 << 20, fewest = 384;
  return cols <= fewest || bytes * fewest >= cache ? fewest : cache / bytes;
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_PIECES_H
