//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Matrices in memory whose extents and strides are known at run time, for
/// <tessera/matrix.h>. See docs/matrix-run-time.md.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_VIEW_H
#define TESSERA_DETAIL_MATRIX_VIEW_H

#include "matrix_objects.h"

#include <cstdint>

namespace tessera {

/// A matrix that belongs to someone else. Strides count elements.
template <class T> struct matrix_view {
  T *data = nullptr;
  std::ptrdiff_t rows = 0, cols = 0, row_stride = 0, col_stride = 0;

  constexpr T &operator()(std::ptrdiff_t row, std::ptrdiff_t col) const {
    return data[row * row_stride + col * col_stride];
  }
  constexpr matrix_view transposed() const {
    return {data, cols, rows, col_stride, row_stride};
  }
  /// The `height` rows and `width` columns from (`row`, `col`) on.
  constexpr matrix_view block(std::ptrdiff_t row, std::ptrdiff_t col,
                              std::ptrdiff_t height,
                              std::ptrdiff_t width) const {
    return {height && width ? &(*this)(row, col) : data, height, width,
            row_stride, col_stride};
  }
  template <class U, std::enable_if_t<std::is_same_v<U, const T>, int> = 0>
  constexpr operator matrix_view<U>() const {
    return {data, rows, cols, row_stride, col_stride};
  }
};

/// The matrix whose columns, or whose rows, start `stride` elements apart.
template <class T>
constexpr matrix_view<T> view(T *data, std::ptrdiff_t rows, std::ptrdiff_t cols,
                              std::ptrdiff_t stride, order layout) {
  if (layout == order::col_major)
    return {data, rows, cols, 1, stride};
  return {data, rows, cols, stride, 1};
}

/// The matrix with no gaps.
template <class T>
constexpr matrix_view<T> view(T *data, std::ptrdiff_t rows, std::ptrdiff_t cols,
                              order layout) {
  return tessera::view(data, rows, cols,
                       layout == order::col_major ? rows : cols, layout);
}

/// The elements of another library's matrix.
template <class Object, class Shape = detail::shape_t<Object>>
matrix_view<std::remove_pointer_t<decltype(Shape::data)>>
view(Object &&object) {
  Shape shape = detail::shape_of(object);
  return {shape.data, shape.rows, shape.cols, shape.row_stride,
          shape.col_stride};
}

namespace detail {

template <class T> constexpr T lesser(T x, T y) { return y < x ? y : x; }
constexpr std::ptrdiff_t magnitude(std::ptrdiff_t x) { return x < 0 ? -x : x; }
constexpr std::ptrdiff_t pieces(std::ptrdiff_t total, std::ptrdiff_t size) {
  return (total + size - 1) / size;
}

/// Whether each column is one run of memory.
template <class T> constexpr bool runs_down(const matrix_view<T> &m) {
  return m.row_stride == 1 || m.rows == 1;
}
template <class T> constexpr bool runs_across(const matrix_view<T> &m) {
  return detail::runs_down(m.transposed());
}

/// The bytes of a matrix, as runs that start `pitch` apart.
struct footprint {
  std::uintptr_t first, run, pitch, runs;

  std::uintptr_t end() const { return first + (runs - 1) * pitch + run; }
};

/// `m` must not be empty.
template <class T> footprint footprint_of(matrix_view<T> m) {
  if (m.cols != 1 &&
      (m.rows == 1 || magnitude(m.row_stride) > magnitude(m.col_stride)))
    m = m.transposed();
  auto bytes = [](std::ptrdiff_t count) {
    return static_cast<std::uintptr_t>(magnitude(count)) * sizeof(T);
  };
  T *lowest =
      &m(m.row_stride < 0 ? m.rows - 1 : 0, m.col_stride < 0 ? m.cols - 1 : 0);
  return {reinterpret_cast<std::uintptr_t>(lowest),
          bytes((m.rows - 1) * m.row_stride) + sizeof(T), bytes(m.col_stride),
          static_cast<std::uintptr_t>(m.cols)};
}

/// It errs only towards yes, and tells apart the blocks of one larger matrix.
inline bool may_overlap(const footprint &x, const footprint &y) {
  if (x.end() <= y.first || y.end() <= x.first)
    return false;
  const footprint &low = x.first < y.first ? x : y,
                  &high = x.first < y.first ? y : x;
  std::uintptr_t pitch = x.runs > 1 ? x.pitch : y.pitch;
  if (!pitch || (y.runs > 1 && y.pitch != pitch))
    return true;
  std::uintptr_t shift = (high.first - low.first) % pitch;
  return shift < low.run || shift + high.run > pitch;
}

} // namespace detail
} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_VIEW_H
