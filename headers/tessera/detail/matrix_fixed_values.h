//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What Clang's matrix types lack, for <tessera/matrix.h>. These are named
/// functions because C++ overloads operators only for classes and enumerations.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_FIXED_VALUES_H
#define TESSERA_DETAIL_MATRIX_FIXED_VALUES_H

#include "matrix_fixed_memory.h"

namespace tessera::detail {

/// `Order` keeps apart the tables of files whose layouts differ.
template <class T, int Rows, int Cols, order Order> struct identity_table {
  T data[Rows * Cols] = {};

  TESSERA_DETAIL_HOST_DEVICE constexpr identity_table() {
    for (int i = 0; i < Rows && i < Cols; ++i)
      data[i * (Order == order::col_major ? Rows : Cols) + i] =
          static_cast<T>(1);
  }
};
template <class T, int Rows, int Cols, order Order>
inline constexpr identity_table<T, Rows, Cols, Order> identity_in{};

/// Whether `holds` is true of each pair of elements.
template <class A, class B, class Predicate>
TESSERA_DETAIL_WRAPPER bool all_pairs(const A &a, const B &b, Predicate holds) {
  static_assert(std::is_same_v<A, B>, "a comparison takes two matrices "
                                      "of the same extents and element type");
  bool all = true;
  for (int col = 0; col < cols_of<A>; ++col)
    for (int row = 0; row < rows_of<A>; ++row)
      all &= holds(a[row][col], b[row][col]);
  return all;
}

} // namespace tessera::detail

namespace tessera {

/// Ones on the diagonal, and zeros elsewhere.
template <class T, int Rows, int Cols = Rows>
TESSERA_DETAIL_WRAPPER matrix<T, Rows, Cols> identity_matrix() {
  // A constant is read where it lies, but a large one would swell the program.
  if constexpr (Rows * Cols <= 1024) {
    constexpr order layout = detail::native_order;
    return tessera::load<Rows, Cols>(
        detail::identity_in<T, Rows, Cols, layout>.data, layout);
  } else {
    auto m = matrix<T, Rows, Cols>();
    for (int i = 0; i < Rows && i < Cols; ++i)
      m[i][i] = static_cast<T>(1);
    return m;
  }
}

/// The matrix of these elements, row by row, each converted to `T`.
template <class T, int Rows, int Cols, class... Elements>
TESSERA_DETAIL_WRAPPER matrix<T, Rows, Cols>
make_matrix(const Elements &...elements) {
  static_assert(sizeof...(Elements) == Rows * Cols,
                "tessera::make_matrix takes Rows * Cols elements, row by row");
  const T all[] = {static_cast<T>(elements)...};
  return tessera::load<Rows, Cols>(&all[0], order::row_major);
}

/// The same from a list of rows, as in `make_matrix<float>({{1, 2}, {3, 4}})`.
/// The empty pack keeps callers from naming extents, up to which C++ would fill
/// a short row with zeros.
template <class T, class... None, int Rows, int Cols>
TESSERA_DETAIL_WRAPPER matrix<T, Rows, Cols>
make_matrix(const T (&rows)[Rows][Cols]) {
  return tessera::load(rows);
}

template <class M, detail::if_matrix<M> = 0>
TESSERA_DETAIL_WRAPPER auto transpose(M m) {
  return __builtin_matrix_transpose(m);
}

/// `-m`. Unlike `0 - m`, it turns 0.0 into -0.0.
template <class M, detail::if_matrix<M> = 0>
TESSERA_DETAIL_WRAPPER M negative(M m) {
  return m * static_cast<detail::element_t<M>>(-1);
}

/// `a * b + c`, by `__builtin_matrix_multiply_add`.
template <class A, class B, class C, detail::if_matrix<A> = 0>
TESSERA_DETAIL_WRAPPER C multiply_add(A a, B b, C c) {
  return __builtin_matrix_multiply_add(a, b, c);
}

/// `a * b`, but free to fuse and reorder its terms as `multiply_add` is.
template <class A, class B,
          class C = matrix<detail::element_t<A>, detail::matrix_traits<A>::rows,
                           detail::matrix_traits<B>::cols>>
TESSERA_DETAIL_WRAPPER C multiply(A a, B b) {
  return __builtin_matrix_multiply_add(a, b, C());
}

/// Whether each element of `a` equals that of `b`. NaN equals nothing.
template <class A, class B, detail::if_matrix<A> = 0, detail::if_matrix<B> = 0>
TESSERA_DETAIL_WRAPPER bool equal(const A &a, const B &b) {
  return detail::all_pairs(a, b, [](auto x, auto y) { return x == y; });
}

/// Whether each element of `a` is at most `tolerance` from that of `b`.
template <class A, class B, detail::if_matrix<A> = 0, detail::if_matrix<B> = 0>
TESSERA_DETAIL_WRAPPER bool nearly_equal(const A &a, const B &b,
                                         double tolerance) {
  using T = detail::element_t<A>;
  static_assert(!std::is_integral_v<T>,
                "integers are exact; compare them with tessera::equal");
  using wide = std::conditional_t<(sizeof(T) > sizeof(double)), T, double>;
  return detail::all_pairs(a, b, [tolerance](wide x, wide y) {
    // Equal infinities have no difference.
    return x == y || (x > y ? x - y : y - x) <= static_cast<wide>(tolerance);
  });
}

} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_FIXED_VALUES_H
