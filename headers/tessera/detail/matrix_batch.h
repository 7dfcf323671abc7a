//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Batches of tiny products, for <tessera/matrix.h>: the public functions, and
/// the checks of their operands.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_BATCH_H
#define TESSERA_DETAIL_MATRIX_BATCH_H

#include "matrix_batch_interleaved.h"
#include "matrix_batch_plain.h"

namespace tessera::detail {

/// An operand with one matrix for all products. It is a copy, so the results
/// cannot change it.
template <class T, int Rows, int Cols> struct shared_operand {
  using element = T;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr bool is_shared = true;

  matrix<T, Rows, Cols> value;

  TESSERA_DETAIL_WRAPPER const matrix<T, Rows, Cols> &
  operator[](std::size_t) const {
    return value;
  }
};

template <class Item> struct group_traits : std::false_type {};
template <class T, int Rows, int Cols>
struct group_traits<matrix_group<T, Rows, Cols>> : std::true_type {
  template <class Group>
  using operand = interleaved_operand<Group, T, Rows, Cols>;
};

/// What `Argument`, a pointer or an array, leads to.
template <class Argument>
using pointee_t = std::remove_pointer_t<std::decay_t<Argument>>;

template <class Argument>
inline constexpr bool is_interleaved_array =
    std::is_pointer_v<std::decay_t<Argument>> &&
    group_traits<std::remove_const_t<pointee_t<Argument>>>::value;
template <class Argument>
inline constexpr bool is_plain_array =
    std::is_pointer_v<std::decay_t<Argument>> &&
    is_dense_item<pointee_t<Argument>>();

template <class M, if_matrix<M> = 0>
TESSERA_DETAIL_WRAPPER auto operand_of(const M &m) {
  return shared_operand<element_t<M>, rows_of<M>, cols_of<M>>{m};
}

template <class Item> TESSERA_DETAIL_WRAPPER auto operand_of(Item *items) {
  using traits = group_traits<std::remove_const_t<Item>>;
  if constexpr (traits::value) {
    return typename traits::template operand<Item>{items};
  } else {
    using shape = shape_t<Item>;
    using T = std::remove_pointer_t<decltype(shape::data)>;
    constexpr int rows = shape::static_rows, cols = shape::static_cols;
    // A vector has both orders.
    constexpr order layout = rows == 1 || cols == 1          ? native_order
                             : shape::static_row_stride == 1 ? order::col_major
                                                             : order::row_major;
    return plain_operand<T, rows, cols, layout>{reinterpret_cast<T *>(items)};
  }
}

template <class Argument>
using operand_t = decltype(detail::operand_of(std::declval<Argument &>()));

template <class Argument> constexpr bool check_array() {
  constexpr bool is_array =
      is_plain_array<Argument> || is_interleaved_array<Argument>;
  static_assert(
      is_array,
      "a batch is a pointer to tessera::matrix_group, or to matrices of "
      "fixed extents with no gaps; cast a pointer to numbers to one to "
      "tessera::matrix, and pass a shared factor as tessera::load(it)");
  return is_array;
}

template <class Factor, class Result> constexpr bool check_factor() {
  if constexpr (is_matrix<Factor>) {
    return true;
  } else if constexpr (check_array<Factor>()) {
    constexpr bool is_alike =
        is_interleaved_array<Factor> == is_interleaved_array<Result>;
    static_assert(is_alike, "the arrays of a batch are all plain or all "
                            "interleaved; convert with tessera::interleave");
    return is_alike;
  }
  return false;
}

template <class Result> constexpr bool check_result() {
  constexpr bool is_const = std::is_const_v<pointee_t<Result>>;
  static_assert(!is_const,
                "the results of a batch cannot go to const matrices; "
                "the order is: inputs, output, count");
  return check_array<Result>() && !is_const;
}

/// Whether the builtin sums products of `X` and `Y` in the wider `T`.
template <class X, class Y, class T>
inline constexpr bool widens_to =
    sizeof(T) == 4 && sizeof(X) < 4 && sizeof(X) == sizeof(Y) &&
    (std::is_integral_v<T> ? std::is_integral_v<X> && std::is_integral_v<Y>
                           : !std::is_integral_v<X> && std::is_same_v<X, Y>);

template <bool Adds, class ArgA, class ArgB, class ArgC>
TESSERA_DETAIL_WRAPPER void run_batch(const ArgA &a, const ArgB &b, ArgC *c,
                                      std::size_t count) {
  if constexpr (check_result<ArgC *>() && check_factor<const ArgA, ArgC *>() &&
                check_factor<const ArgB, ArgC *>()) {
    using A = operand_t<const ArgA>;
    using B = operand_t<const ArgB>;
    using C = operand_t<ArgC *>;
    using T = typename C::element;
    constexpr bool fits =
        A::rows == C::rows && B::cols == C::cols && A::cols == B::rows;
    using X = typename A::element;
    using Y = typename B::element;
    constexpr bool is_plain = is_plain_array<ArgC *>;
    constexpr bool sums = (std::is_same_v<X, T> && std::is_same_v<Y, T>) ||
                          (is_plain && widens_to<X, Y, T>);
    static_assert(fits, "a batch multiplies M by K and K by N matrices into M "
                        "by N ones");
    static_assert(sums,
                  "a batch has one element type; a plain one may also sum "
                  "16-bit floats in 'float', or 8- or 16-bit integers in "
                  "32-bit ones");
    if constexpr (fits && sums && is_plain)
      detail::multiply_plain<Adds>(detail::operand_of(a), detail::operand_of(b),
                                   detail::operand_of(c), count);
    else if constexpr (fits && sums)
      detail::multiply_interleaved<Adds>(detail::operand_of(a),
                                         detail::operand_of(b),
                                         detail::operand_of(c), count);
  }
}

template <class Item, class T, int Rows, int Cols>
constexpr bool check_conversion() {
  if constexpr (is_plain_array<Item *>) {
    using plain = operand_t<Item *>;
    constexpr bool is_alike = plain::rows == Rows && plain::cols == Cols &&
                              std::is_same_v<typename plain::element, T>;
    static_assert(is_alike, "the plain and the interleaved matrices differ in "
                            "extents or element type");
    return is_alike;
  } else {
    static_assert(
        is_plain_array<Item *>,
        "a plain batch is a pointer to matrices of fixed extents with "
        "no gaps; cast a pointer to numbers to one to tessera::matrix");
    return false;
  }
}

/// Copies between a plain array and groups. For a full group that is a
/// transposition: a plain matrix is a row of `size` rows, and an element of the
/// group is a column. Row-major matrices go a row of theirs at a time.
template <bool ToGroups, class Plain, class Group>
TESSERA_DETAIL_WRAPPER void convert(const Plain &plain, Group *groups,
                                    std::size_t count) {
  using T = typename Plain::element;
  constexpr int size = Group::size, elements = Plain::rows * Plain::cols,
                parts = Plain::by_rows ? Plain::rows : 1;
  using outside = by_lines<T, size, elements / parts, order::row_major>;
  using inside = by_lines<T, size, elements / parts, order::col_major>;
  std::size_t full = count / size;
  for (std::size_t g = 0; g < full; ++g)
    for (int row = 0; row < parts; ++row) {
      auto *out = &plain.at(g * size, row, 0);
      auto *in = &groups[g](0, row, 0);
      if constexpr (ToGroups)
        inside::store(in, outside::load(out, elements), parts * size);
      else
        outside::store(out, inside::load(in, parts * size), elements);
    }
#pragma nounroll
  for (int index = 0; index < static_cast<int>(count % size); ++index)
    for (int col = 0; col < Plain::cols; ++col)
      for (int row = 0; row < Plain::rows; ++row) {
        auto &out =
            plain.at(full * size + static_cast<std::size_t>(index), row, col);
        auto &in = groups[full](index, row, col);
        if constexpr (ToGroups)
          in = out;
        else
          out = in;
      }
}

} // namespace tessera::detail

namespace tessera {

/// `c[i] = a[i] * b[i]` for `count` matrices. A factor that is a
/// `tessera::matrix`, and not a pointer, is shared by all. The results may
/// replace a factor, but must not overlap one otherwise.
template <class A, class B, class C>
TESSERA_DETAIL_WRAPPER void multiply_batch(const A &a, const B &b, C *c,
                                           std::size_t count) {
  detail::run_batch<false>(a, b, c, count);
}

/// `c[i] += a[i] * b[i]`, in the same way.
template <class A, class B, class C>
TESSERA_DETAIL_WRAPPER void multiply_add_batch(const A &a, const B &b, C *c,
                                               std::size_t count) {
  detail::run_batch<true>(a, b, c, count);
}

/// Copies `count` matrices into groups, and fills the last one up with zeros.
template <class Item, class T, int Rows, int Cols>
TESSERA_DETAIL_WRAPPER void interleave(const Item *from,
                                       matrix_group<T, Rows, Cols> *to,
                                       std::size_t count) {
  if constexpr (detail::check_conversion<const Item, T, Rows, Cols>()) {
    if (constexpr int size = matrix_group<T, Rows, Cols>::size;
        count % size != 0)
      to[count / size] = {};
    detail::convert<true>(detail::operand_of(from), to, count);
  }
}

/// Copies the first `count` matrices out of groups.
template <class Item, class T, int Rows, int Cols>
TESSERA_DETAIL_WRAPPER void
deinterleave(const matrix_group<T, Rows, Cols> *from, Item *to,
             std::size_t count) {
  if constexpr (detail::check_conversion<Item, T, Rows, Cols>())
    if constexpr (detail::check_result<Item *>())
      detail::convert<false>(detail::operand_of(to), from, count);
}

} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_BATCH_H
