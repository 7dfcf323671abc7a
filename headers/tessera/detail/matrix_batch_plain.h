//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Batches in plain arrays of matrices, for <tessera/matrix.h>. They are loops
/// round the multiply-add builtin, whose plan decides what shares a vector.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_BATCH_PLAIN_H
#define TESSERA_DETAIL_MATRIX_BATCH_PLAIN_H

#include "matrix_fixed_memory.h"

namespace tessera::detail {

/// Whether an array of `Item` is an array of numbers, with no gaps.
template <class Item> constexpr bool is_dense_item() {
  if constexpr (has_shape<Item> && holds_elements<std::remove_const_t<Item>>) {
    using shape = shape_t<Item>;
    constexpr std::ptrdiff_t bytes = sizeof(typename shape::element);
    return shape::static_rows > 0 && shape::static_cols > 0 &&
           shape::static_rows * shape::static_cols * bytes == sizeof(Item);
  }
  return false;
}

/// An operand with a matrix for each product.
template <class T, int Rows, int Cols, order Order> struct plain_operand {
  using element = std::remove_const_t<T>;
  using lines = by_lines<element, Rows, Cols, Order>;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr bool by_rows = Order == order::row_major;

  T *data;

  TESSERA_DETAIL_WRAPPER matrix<element, Rows, Cols>
  operator[](std::size_t i) const {
    return lines::load(&at(i, 0, 0), lines::length);
  }

  TESSERA_DETAIL_WRAPPER void set(std::size_t i,
                                  matrix<element, Rows, Cols> m) const {
    lines::store(&at(i, 0, 0), m, lines::length);
  }

  TESSERA_DETAIL_WRAPPER T &at(std::size_t i, int row, int col) const {
    return (data +
            i * Rows * Cols)[by_rows ? row * Cols + col : col * Rows + row];
  }
};

template <bool Adds, class A, class B, class C>
TESSERA_DETAIL_WRAPPER void multiply_plain(const A &a, const B &b, const C &c,
                                           std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    auto sum = matrix<typename C::element, C::rows, C::cols>();
    if constexpr (Adds)
      sum = c[i];
    c.set(i, __builtin_matrix_multiply_add(a[i], b[i], sum));
  }
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_BATCH_PLAIN_H
