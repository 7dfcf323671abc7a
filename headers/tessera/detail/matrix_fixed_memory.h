//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads and stores of matrices whose extents are constants, for
/// <tessera/matrix.h>. Each comes down to one of Clang's strided builtins, with
/// a transposition if the rows are contiguous.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_FIXED_MEMORY_H
#define TESSERA_DETAIL_MATRIX_FIXED_MEMORY_H

#include "matrix_objects.h"

namespace tessera::detail {

/// Stops the program unless `shape` has these extents. Callers have compared
/// those that its type decides.
template <int Rows, int Cols, class Shape>
TESSERA_DETAIL_WRAPPER void check_extents(const Shape &shape) {
  if constexpr (Shape::static_rows == dynamic || Shape::static_cols == dynamic)
    if (shape.rows != Rows || shape.cols != Cols)
      detail::refuse("tessera: a load or store needs an object of %tdx%td "
                     "elements, but has one of %tdx%td\n",
                     Rows, Cols, shape.rows, shape.cols);
}

template <class Shape, int Rows, int Cols>
inline constexpr bool may_have_extents =
    (Shape::static_rows == dynamic || Shape::static_rows == Rows) &&
    (Shape::static_cols == dynamic || Shape::static_cols == Cols);

/// Whether `Object` is a plain sequence of numbers, such as `std::array<T, N>`.
template <class Object, class = void> inline constexpr bool is_flat = false;
template <class Object>
inline constexpr bool is_flat<Object, std::enable_if_t<has_shape<Object>>> =
    shape_t<Object>::static_cols == 1 &&
    shape_t<Object>::static_row_stride == 1;

/// Whether `Object` holds its elements, as Eigen's `Matrix` does and its `Map`
/// does not.
template <class Object, class = void>
inline constexpr bool holds_elements =
    is_matrix<Object> ||
    (std::is_aggregate_v<Object> && static_length<Object> > 0);
template <class Object>
inline constexpr bool
    holds_elements<Object, std::void_t<typename Object::PlainObject>> =
        std::is_base_of_v<typename Object::PlainObject, Object>;

/// Moves a matrix element by element, which suits any strides and any type.
template <class T, int Rows, int Cols> struct by_elements {
  TESSERA_DETAIL_WRAPPER static matrix<T, Rows, Cols>
  load(const T *data, std::ptrdiff_t row_stride, std::ptrdiff_t col_stride) {
    auto m = matrix<T, Rows, Cols>();
    for (int col = 0; col < Cols; ++col)
      for (int row = 0; row < Rows; ++row)
        m[row][col] = data[row * row_stride + col * col_stride];
    return m;
  }

  TESSERA_DETAIL_WRAPPER static void store(T *data, matrix<T, Rows, Cols> m,
                                           std::ptrdiff_t row_stride,
                                           std::ptrdiff_t col_stride) {
    for (int col = 0; col < Cols; ++col)
      for (int row = 0; row < Rows; ++row)
        data[row * row_stride + col * col_stride] = m[row][col];
  }
};

/// Moves a matrix whose lines, which are its columns or its rows as `Order`
/// says, are contiguous and `stride` elements apart.
template <class T, int Rows, int Cols, order Order> struct by_lines {
  using value = matrix<T, Rows, Cols>;
  using transposed = by_lines<T, Cols, Rows, native_order>;
  static constexpr bool by_rows = Order == order::row_major;
  static constexpr int length = by_rows ? Cols : Rows,
                       lines = by_rows ? Rows : Cols;
  static constexpr std::size_t line_bytes = length * sizeof(T);

  TESSERA_DETAIL_WRAPPER static value load(const T *data,
                                           std::ptrdiff_t stride) {
    if constexpr (has_padding<T>) {
      return by_elements<T, Rows, Cols>::load(data, by_rows ? stride : 1,
                                              by_rows ? 1 : stride);
    } else if constexpr (Order != native_order) {
      return __builtin_matrix_transpose(transposed::load(data, stride));
    } else if constexpr (lines == 1) {
      return *reinterpret_cast<const value *>(data);
    } else if constexpr (!by_rows) {
      return __builtin_matrix_column_major_load(
          data, Rows, Cols, static_cast<std::size_t>(stride));
    } else {
      // Clang has no strided builtins for row-major matrices.
      if (stride == length)
        return *reinterpret_cast<const value *>(data);
      value m;
      for (int line = 0; line < lines; ++line)
        __builtin_memcpy(reinterpret_cast<T *>(&m) + line * length,
                         data + line * stride, line_bytes);
      return m;
    }
  }

  TESSERA_DETAIL_WRAPPER static void store(T *data, value m,
                                           std::ptrdiff_t stride) {
    if constexpr (has_padding<T>) {
      by_elements<T, Rows, Cols>::store(data, m, by_rows ? stride : 1,
                                        by_rows ? 1 : stride);
    } else if constexpr (Order != native_order) {
      transposed::store(data, __builtin_matrix_transpose(m), stride);
    } else if constexpr (lines == 1) {
      *reinterpret_cast<value *>(data) = m;
    } else if constexpr (!by_rows) {
      __builtin_matrix_column_major_store(m, data,
                                          static_cast<std::size_t>(stride));
    } else if (stride == length) {
      *reinterpret_cast<value *>(data) = m;
    } else {
      for (int line = 0; line < lines; ++line)
        __builtin_memcpy(data + line * stride,
                         reinterpret_cast<T *>(&m) + line * length, line_bytes);
    }
  }
};

/// Moves a matrix that has the strides of `Shape`. Any line of one element is
/// contiguous, so a vector needs no test at run time.
template <class Shape, int Rows, int Cols> struct by_shape {
  using T = typename Shape::element;
  using columns = by_lines<T, Rows, Cols, order::col_major>;
  using rows = by_lines<T, Rows, Cols, order::row_major>;
  static constexpr bool has_columns =
                            Rows == 1 || Shape::static_row_stride == 1,
                        has_rows = Cols == 1 || Shape::static_col_stride == 1;

  TESSERA_DETAIL_WRAPPER static matrix<T, Rows, Cols> load(const Shape &from) {
    detail::check_extents<Rows, Cols>(from);
    if constexpr (has_columns)
      return columns::load(from.data, from.col_stride);
    else if constexpr (has_rows)
      return rows::load(from.data, from.row_stride);
    else if (from.row_stride == 1)
      return columns::load(from.data, from.col_stride);
    else if (from.col_stride == 1)
      return rows::load(from.data, from.row_stride);
    else
      return by_elements<T, Rows, Cols>::load(from.data, from.row_stride,
                                              from.col_stride);
  }

  TESSERA_DETAIL_WRAPPER static void store(const Shape &to,
                                           matrix<T, Rows, Cols> m) {
    detail::check_extents<Rows, Cols>(to);
    if constexpr (has_columns)
      columns::store(to.data, m, to.col_stride);
    else if constexpr (has_rows)
      rows::store(to.data, m, to.row_stride);
    else if (to.row_stride == 1)
      columns::store(to.data, m, to.col_stride);
    else if (to.col_stride == 1)
      rows::store(to.data, m, to.row_stride);
    else
      by_elements<T, Rows, Cols>::store(to.data, m, to.row_stride,
                                        to.col_stride);
  }
};

/// The first of `Count` contiguous elements: a pointer is taken on trust, and a
/// sequence must have that length.
template <int Count, class Flat>
TESSERA_DETAIL_WRAPPER auto *flat_data(Flat &flat) {
  if constexpr (std::is_pointer_v<Flat>) {
    return flat;
  } else {
    static_assert(is_flat<Flat>,
                  "an order goes with a pointer or a flat sequence of numbers; "
                  "leave it out for an object that has rows and columns");
    static_assert(!is_flat<Flat> || may_have_extents<shape_t<Flat>, Count, 1>,
                  "the sequence's length is not Rows * Cols; to use a part of "
                  "it, pass a pointer");
    auto shape = detail::shape_of(flat);
    detail::check_extents<Count, 1>(shape);
    return shape.data;
  }
}

template <class T> constexpr bool check_element() {
  static_assert(
      is_element<T>,
      "the elements of a tessera::matrix are integers other than "
      "bool, or floating-point numbers; cast the pointer to a class "
      "such as Eigen::half to the type of its bits, such as _Float16");
  return is_element<T>;
}

template <class Object> constexpr bool check_object() {
  static_assert(has_shape<Object>,
                "this object has no data and strides: evaluate an expression "
                "first, as with Eigen's eval(), and give a pointer an order");
  if constexpr (has_shape<Object>)
    return check_element<typename shape_t<Object>::element>();
  return false;
}

template <class Target, class M> constexpr bool check_target() {
  constexpr bool is_same =
      std::is_same_v<std::remove_const_t<Target>, element_t<M>>;
  static_assert(!std::is_const_v<Target>,
                "tessera::store cannot write to const elements");
  static_assert(
      is_same, "the matrix and its destination differ in element type; convert "
               "it with static_cast<tessera::matrix<T, Rows, Cols>>");
  return is_same && !std::is_const_v<Target>;
}

} // namespace tessera::detail

namespace tessera {

/// Loads a matrix whose columns (`col_major`) or rows (`row_major`) start
/// `stride` elements apart.
template <int Rows, int Cols, class T>
TESSERA_DETAIL_WRAPPER auto load(const T *data, std::ptrdiff_t stride,
                                 order layout) {
  if constexpr (detail::check_element<T>()) {
    if (layout == order::col_major)
      return detail::by_lines<T, Rows, Cols, order::col_major>::load(data,
                                                                     stride);
    return detail::by_lines<T, Rows, Cols, order::row_major>::load(data,
                                                                   stride);
  }
}

/// Loads a matrix with no gaps, from a pointer or from a sequence of
/// `Rows * Cols` numbers.
template <int Rows, int Cols, class Flat>
TESSERA_DETAIL_WRAPPER auto load(const Flat &flat, order layout) {
  return tessera::load<Rows, Cols>(detail::flat_data<Rows * Cols>(flat),
                                   layout == order::col_major ? Rows : Cols,
                                   layout);
}

/// Loads the whole of an object, which must have these extents.
template <int Rows, int Cols, class Object>
TESSERA_DETAIL_WRAPPER auto load(const Object &object) {
  if constexpr (detail::check_object<const Object>()) {
    using shape = detail::shape_t<const Object>;
    static_assert(detail::may_have_extents<shape, Rows, Cols>,
                  "the object's extents are not Rows and Cols; take a block of "
                  "it, or give an order if it is a flat sequence");
    return detail::by_shape<shape, Rows, Cols>::load(detail::shape_of(object));
  }
}

/// Loads the whole of an object whose type has its extents.
template <class Object> TESSERA_DETAIL_WRAPPER auto load(const Object &object) {
  if constexpr (detail::check_object<const Object>()) {
    constexpr std::ptrdiff_t rows = detail::shape_t<const Object>::static_rows,
                             cols = detail::shape_t<const Object>::static_cols;
    static_assert(rows > 0 && cols > 0,
                  "the object's type does not give its extents; write "
                  "tessera::load<Rows, Cols>(object)");
    if constexpr (rows > 0 && cols > 0)
      return tessera::load<rows, cols>(object);
  }
}

/// Stores a matrix so that its columns (`col_major`) or rows (`row_major`)
/// start `stride` elements apart.
template <class T, class M, detail::if_matrix<M> = 0>
TESSERA_DETAIL_WRAPPER void store(T *data, M m, std::ptrdiff_t stride,
                                  order layout) {
  if constexpr (detail::check_target<T, M>()) {
    constexpr int rows = detail::rows_of<M>, cols = detail::cols_of<M>;
    if (layout == order::col_major)
      detail::by_lines<T, rows, cols, order::col_major>::store(data, m, stride);
    else
      detail::by_lines<T, rows, cols, order::row_major>::store(data, m, stride);
  }
}

/// Stores a matrix with no gaps, to a pointer or to a sequence of as many
/// numbers.
template <class Flat, class M, detail::if_matrix<M> = 0>
TESSERA_DETAIL_WRAPPER void store(Flat &&flat, M m, order layout) {
  constexpr int rows = detail::rows_of<M>, cols = detail::cols_of<M>;
  tessera::store(detail::flat_data<rows * cols>(flat), m,
                 layout == order::col_major ? rows : cols, layout);
}

/// Stores a matrix over the whole of an object, which must have its extents.
/// The object may be a temporary that refers to others, as Eigen's blocks do.
template <class Object, class M, detail::if_matrix<M> = 0>
TESSERA_DETAIL_WRAPPER void store(Object &&object, M m) {
  if constexpr (detail::check_object<Object>()) {
    using shape = detail::shape_t<Object>;
    constexpr int rows = detail::rows_of<M>, cols = detail::cols_of<M>;
    static_assert(detail::may_have_extents<shape, rows, cols>,
                  "the object's extents are not the matrix's; take a block of "
                  "it, or give an order if it is a flat sequence");
    static_assert(
        std::is_lvalue_reference_v<Object> ||
            !detail::holds_elements<detail::plain_t<Object>>,
        "what is stored in a temporary that holds its own elements is "
        "lost; store to a variable, or to a block of one");
    if constexpr (detail::check_target<
                      std::remove_pointer_t<decltype(shape::data)>, M>())
      detail::by_shape<shape, rows, cols>::store(detail::shape_of(object), m);
  }
}

} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_FIXED_MEMORY_H
