//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the data, extents and strides of other libraries' matrices, for
/// <tessera/matrix.h>. It goes by their members, and so includes none of them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_OBJECTS_H
#define TESSERA_DETAIL_MATRIX_OBJECTS_H

#include "config.h"
#include <cstddef>
#include <type_traits>
#include <utility>

#if __STDC_HOSTED__ && !defined(__NVPTX__) && !defined(__AMDGCN__)
#include <cstdio>
#endif

namespace tessera {

/// Which elements are neighbours in memory: those of a column, or of a row.
enum class order { col_major, row_major };

/// Clang's matrix type.
template <class T, int Rows, int Cols>
using matrix = T __attribute__((matrix_type(Rows, Cols)));

} // namespace tessera

namespace tessera::detail {

/// Stops the program. Where there is a `stderr`, it first prints `format`,
/// which has a `%td` for each of `numbers`.
template <class... Numbers>
[[noreturn, gnu::cold, gnu::noinline]] TESSERA_DETAIL_HOST_DEVICE void
refuse([[maybe_unused]] const char *format,
       [[maybe_unused]] Numbers... numbers) {
#if __STDC_HOSTED__ && !defined(__NVPTX__) && !defined(__AMDGCN__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-nonliteral"
#pragma clang diagnostic ignored "-Wformat-security"
  std::fprintf(stderr, format, static_cast<std::ptrdiff_t>(numbers)...);
#pragma clang diagnostic pop
#endif
  __builtin_trap();
}

/// Stands for an extent or a stride that is known only at run time.
inline constexpr std::ptrdiff_t dynamic = -1;

/// Element (i, j) is `data[i * row_stride + j * col_stride]`. The template's
/// arguments repeat those members that the object's type decides.
template <class T, std::ptrdiff_t Rows = dynamic, std::ptrdiff_t Cols = dynamic,
          std::ptrdiff_t RowStride = dynamic,
          std::ptrdiff_t ColStride = dynamic>
struct strided {
  using element = std::remove_const_t<T>;
  static constexpr bool is_const = std::is_const_v<T>;
  static constexpr std::ptrdiff_t static_rows = Rows, static_cols = Cols,
                                  static_row_stride = RowStride,
                                  static_col_stride = ColStride;

  T *data;
  std::ptrdiff_t rows, cols, row_stride, col_stride;
};

template <class T> using plain_t = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T> struct matrix_traits {
  static constexpr bool is_matrix = false;
};
template <class T, std::size_t Rows, std::size_t Cols>
struct matrix_traits<T __attribute__((matrix_type(Rows, Cols)))> {
  static constexpr bool is_matrix = true;
  static constexpr int rows = Rows, cols = Cols;
  using element = T;
};

template <class T>
inline constexpr bool is_matrix = matrix_traits<plain_t<T>>::is_matrix;

template <class M> using if_matrix = std::enable_if_t<is_matrix<M>, int>;
template <class M>
using element_t = typename matrix_traits<plain_t<M>>::element;
template <class M>
inline constexpr int rows_of = matrix_traits<plain_t<M>>::rows;
template <class M>
inline constexpr int cols_of = matrix_traits<plain_t<M>>::cols;

/// Not every standard library counts 16-bit floats as arithmetic.
template <class T>
inline constexpr bool is_element = __is_arithmetic(T) && !__is_same(T, bool);

/// x86's `long double` has padding in an array, but none in a matrix.
template <class T>
inline constexpr bool has_padding =
    __is_same(T, long double) && __LDBL_MANT_DIG__ == 64;

/// The order of Clang's matrices in memory. -fmatrix-memory-layout=row-major
/// defines no macro, but it turns the strided builtins off.
template <class T, class = void>
inline constexpr order order_of_matrices = order::row_major;
template <class T>
inline constexpr order
    order_of_matrices<T, decltype(void(__builtin_matrix_column_major_load(
                             static_cast<T *>(nullptr), 1, 1, 1)))> =
        order::col_major;
inline constexpr order native_order = order_of_matrices<float>;

/// The length of a C array, a `std::array` or a `std::span`, if its type says.
template <class T> inline constexpr std::ptrdiff_t static_length = dynamic;
template <class T, std::size_t N>
inline constexpr std::ptrdiff_t static_length<T[N]> = N;
template <template <class, std::size_t> class Array, class T, std::size_t N>
inline constexpr std::ptrdiff_t static_length<Array<T, N>> =
    std::is_aggregate_v<Array<T, N>> ||
            !std::is_default_constructible_v<Array<T, N>>
        ? static_cast<std::ptrdiff_t>(N)
        : dynamic;

// An overload with a greater preference is tried first.
template <int N> struct preference : preference<N - 1> {};
template <> struct preference<0> {};

/// What has rows is no plain sequence, even if it has `data` and `size`.
template <class T, class = void> inline constexpr bool has_rows = false;
template <class T>
inline constexpr bool has_rows<T, decltype(void(std::declval<T &>().rows()))> =
    true;

template <class T, std::size_t N>
TESSERA_DETAIL_WRAPPER T *first_of(T (&array)[N]) {
  return array;
}
template <class Range>
TESSERA_DETAIL_WRAPPER auto first_of(Range &range) -> std::enable_if_t<
    std::is_pointer_v<decltype(void(range.size()), range.data())> &&
        !has_rows<Range>,
    decltype(range.data())> {
  return range.data();
}
template <class Range>
using item_t =
    std::remove_pointer_t<decltype(detail::first_of(std::declval<Range &>()))>;

template <class Range>
TESSERA_DETAIL_WRAPPER std::ptrdiff_t length_of(Range &range) {
  if constexpr (std::is_array_v<Range>)
    return std::extent_v<Range>;
  else
    return static_cast<std::ptrdiff_t>(range.size());
}

/// A sequence of numbers is one column.
template <class Range, class T = item_t<Range>, class = void>
struct range_shape {
  using type = strided<T, static_length<plain_t<Range>>, 1, 1>;
};
/// A sequence of arrays has a row in each.
template <class Range, class Row>
struct range_shape<Range, Row, std::void_t<item_t<Row>>> {
  static constexpr std::ptrdiff_t cols = static_length<plain_t<Row>>;
  static constexpr bool is_dense = std::is_aggregate_v<Row> && cols > 0 &&
                                   sizeof(Row) ==
                                       static_cast<std::size_t>(cols) *
                                           sizeof(item_t<Row>);
  using type = std::conditional_t<
      is_dense,
      strided<item_t<Row>, static_length<plain_t<Range>>, cols, cols, 1>, void>;
};

template <class Range, class Shape = typename range_shape<Range>::type,
          class T = std::remove_pointer_t<decltype(Shape::data)>,
          std::enable_if_t<!std::is_array_v<T> && !is_matrix<T>, int> = 0>
TESSERA_DETAIL_WRAPPER Shape find_shape(Range &range, preference<0>) {
  std::ptrdiff_t rows = detail::length_of(range);
  return {reinterpret_cast<T *>(detail::first_of(range)), rows,
          Shape::static_cols, Shape::static_row_stride,
          std::is_same_v<T, item_t<Range>> ? rows : 1};
}

/// Clang's matrices.
template <class M, class Traits = matrix_traits<std::remove_const_t<M>>,
          class E = typename Traits::element,
          std::enable_if_t<!has_padding<E>, int> = 0>
TESSERA_DETAIL_WRAPPER auto find_shape(M &m, preference<1>) {
  using T = std::conditional_t<std::is_const_v<M>, const E, E>;
  constexpr bool by_rows = native_order == order::row_major;
  constexpr std::ptrdiff_t rows = Traits::rows, cols = Traits::cols,
                           row_stride = by_rows ? cols : 1,
                           col_stride = by_rows ? 1 : rows;
  return strided<T, rows, cols, row_stride, col_stride>{
      reinterpret_cast<T *>(&m), rows, cols, row_stride, col_stride};
}

/// `tessera::matrix_view`, and whatever else has the members of `strided`.
template <class View, class T = std::remove_pointer_t<
                          decltype(+std::declval<View &>().data)>>
TESSERA_DETAIL_WRAPPER auto find_shape(View &view, preference<2>)
    -> decltype(strided<T>{view.data, view.rows, view.cols, view.row_stride,
                           view.col_stride}) {
  return {view.data, view.rows, view.cols, view.row_stride, view.col_stride};
}

/// `std::mdspan` of one or two dimensions, if it reads plain memory.
template <
    class Span, class T = typename Span::element_type,
    std::enable_if_t<(Span::rank() == 1 || Span::rank() == 2) &&
                         Span::is_always_strided() &&
                         std::is_same_v<typename Span::data_handle_type, T *> &&
                         std::is_same_v<typename Span::reference, T &>,
                     int> = 0>
TESSERA_DETAIL_WRAPPER auto find_shape(Span &span, preference<3>) {
  // std::dynamic_extent converts to `dynamic`.
  constexpr auto static_rows =
      static_cast<std::ptrdiff_t>(Span::static_extent(0));
  auto rows = static_cast<std::ptrdiff_t>(span.extent(0));
  auto row_stride = static_cast<std::ptrdiff_t>(span.stride(0));
  if constexpr (Span::rank() == 1)
    return strided<T, static_rows, 1>{span.data_handle(), rows, 1, row_stride,
                                      rows * row_stride};
  else
    return strided<T, static_rows,
                   static_cast<std::ptrdiff_t>(Span::static_extent(1))>{
        span.data_handle(), rows, static_cast<std::ptrdiff_t>(span.extent(1)),
        row_stride, static_cast<std::ptrdiff_t>(span.stride(1))};
}

/// Eigen's objects. `rowStride` is void unless they lie in memory; `derived`
/// leads to the data from a base such as `MatrixBase`. `Eigen::Dynamic` is -1.
template <class Base, class = decltype(+std::declval<Base &>().rowStride())>
TESSERA_DETAIL_WRAPPER auto find_shape(Base &base, preference<4>,
                                       decltype(+base.derived().data()) = {}) {
  auto &object = base.derived();
  using E = plain_t<decltype(object)>;
  constexpr std::ptrdiff_t inner = E::InnerStrideAtCompileTime;
  return strided<std::remove_pointer_t<decltype(object.data())>,
                 E::RowsAtCompileTime, E::ColsAtCompileTime,
                 E::IsRowMajor ? dynamic : inner,
                 E::IsRowMajor ? inner : dynamic>{
      object.data(), object.rows(), object.cols(), object.rowStride(),
      object.colStride()};
}

/// The `strided` that describes `object`, which must outlive it.
template <class Object>
TESSERA_DETAIL_WRAPPER auto shape_of(Object &&object)
    -> decltype(detail::find_shape(object, preference<4>())) {
  return detail::find_shape(object, preference<4>());
}

template <class Object>
using shape_t = decltype(detail::shape_of(std::declval<Object &>()));

template <class Object, class = void> inline constexpr bool has_shape = false;
template <class Object>
inline constexpr bool has_shape<Object, std::void_t<shape_t<Object>>> = true;

} // namespace tessera::detail

#endif // TESSERA_DETAIL_MATRIX_OBJECTS_H
