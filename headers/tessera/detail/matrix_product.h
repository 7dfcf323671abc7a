//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `tessera::multiply` on operands whose extents are known at run time: its
/// checks, and the choice of a routine for each kind of operand.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_MATRIX_PRODUCT_H
#define TESSERA_DETAIL_MATRIX_PRODUCT_H

#include "matrix_blocks.h"

namespace tessera {
namespace detail {

template <template <class...> class Kind, class T>
inline constexpr bool is_a = false;
template <template <class...> class Kind, class... Arguments>
inline constexpr bool is_a<Kind, Kind<Arguments...>> = true;

template <class T>
inline constexpr bool is_operand =
    has_shape<const T> || is_a<quantized_view, T> || is_a<packed_weights, T> ||
    is_a<block_view, T> || is_a<transposed_operand, T>;

/// Other libraries' matrices become views.
template <class T> decltype(auto) as_operand(const T &given) {
  if constexpr (has_shape<const T>)
    return matrix_view<const typename shape_t<const T>::element>(
        tessera::view(given));
  else
    return given;
}

/// The extents of an operand, as rows and columns.
template <class T>
std::pair<std::ptrdiff_t, std::ptrdiff_t> size_of(const T &m) {
  if constexpr (is_a<transposed_operand, T>)
    return {size_of(m.operand).second, size_of(m.operand).first};
  else if constexpr (is_a<quantized_view, T>)
    return size_of(m.values);
  else if constexpr (is_a<packed_weights, T>)
    return {m.rows(), m.cols()};
  else
    return {m.rows, m.cols};
}

template <class T>
bool may_overlap(const footprint &c, const per_line<T> &lines,
                 std::ptrdiff_t count) {
  return lines.data && may_overlap(c, detail::footprint_of<const T>(
                                          {lines.data, count, 1, 1, 0}));
}

/// Whether writing `c` may change `m`, whose scales would number `lines`.
template <class T>
bool is_changed_by(const footprint &c, const T &m, std::ptrdiff_t lines) {
  if constexpr (is_a<transposed_operand, T>)
    return is_changed_by(c, m.operand, lines);
  else if constexpr (is_a<quantized_view, T>)
    return is_changed_by(c, m.values, lines) ||
           detail::may_overlap(c, m.scales, lines) ||
           detail::may_overlap(c, m.zero_points, lines);
  else if constexpr (is_a<block_view, T>)
    return is_changed_by(c, detail::bytes_of(m), lines);
  else if constexpr (is_a<packed_weights, T>)
    return false;
  else
    return detail::may_overlap(c, detail::footprint_of(m));
}

template <class T> struct element_of {
  using type = void;
};
template <class T> struct element_of<matrix_view<const T>> {
  using type = T;
};
template <class T> struct element_of<packed_weights<T>> {
  using type = T;
};

template <class T>
inline constexpr bool is_byte =
    is_number<T> && std::is_integral_v<T> && sizeof(T) == 1;
template <> inline constexpr bool is_byte<void> = false;

/// How well an operand suits the left of a product, where weights are read.
template <class T>
inline constexpr int leftness = is_a<packed_weights, T>               ? 4
                                : std::is_same_v<T, block_view<q4_0>> ? 3
                                : is_a<block_view, T>                 ? 2
                                : is_a<quantized_view, T>             ? 1
                                                                      : 0;

/// No extent is zero, and `to` overlaps nothing.
template <class A, class B, class C>
TESSERA_DETAIL_INLINE void dispatch(result<C> to, const A &a, const B &b) {
  using X = typename element_of<A>::type;
  using Y = typename element_of<B>::type;
  constexpr bool is_float = std::is_same_v<sum_t<C>, float>;

  if constexpr (is_a<transposed_operand, A> || is_a<packed_weights, B> ||
                is_a<block_view, B>) {
    static_assert(sizeof(A) == 0,
                  "the rows of packed weights and of blocks must lie along k: "
                  "pass them as A, or their 'transposed()' as B");
  } else if constexpr (is_a<packed_weights,
                            plain_t<decltype(b.transposed())>> &&
                       leftness<A> > 1) {
    static_assert(sizeof(A) == 0,
                  "only one operand can be packed weights; give "
                  "the other as numbers");
  } else if constexpr (leftness<plain_t<decltype(b.transposed())>> >
                       leftness<A>) {
    detail::dispatch(to.transposed(), b.transposed(), a.transposed());
  } else if constexpr (is_a<block_view, A>) {
    constexpr bool is_valid =
        is_float &&
        (std::is_same_v<sum_t<std::conditional_t<std::is_void_v<Y>, int, Y>>,
                        float> ||
         std::is_same_v<B, transposed_operand<block_view<q8_0>>>);
    static_assert(is_valid,
                  "blocks are multiplied by 'float', a 16-bit float or "
                  "Q8_0, into 'float' or a 16-bit float");
    if constexpr (is_valid)
      detail::multiply_blocks(to, a, b);
  } else if constexpr (is_a<quantized_view, A>) {
    detail::dispatch(to, packed_weights(a), b);
  } else if constexpr (is_a<packed_weights, A> && is_byte<X>) {
    if constexpr (is_byte<Y>)
      detail::dispatch(to, a, tessera::quantized(b, 1));
    else if constexpr (is_a<quantized_view, B> &&
                       (is_float || (std::is_integral_v<C> && sizeof(C) == 4)))
      detail::multiply_quantized(to, storage_of(a), b);
    else if constexpr (std::is_same_v<Y, float> && is_float)
      detail::multiply_widened(to, storage_of(a), b);
    else
      static_assert(
          sizeof(A) == 0,
          "8-bit weights are multiplied by 8-bit integers or 'float', "
          "into 'float', a 16-bit float or, with integers alone, "
          "32-bit integers");
  } else if constexpr (!are_summed_in<
                           X, std::conditional_t<std::is_void_v<Y>, bool, Y>,
                           C>) {
    static_assert(
        sizeof(A) == 0,
        "these products cannot be summed in the result's type; use "
        "'double' alone, 'float' with or without one 16-bit float, or "
        "integers of one width into 32 or 64 bits");
  } else if constexpr (is_a<packed_weights, A>) {
    static_assert(sizeof(X) <= sizeof(Y),
                  "packed weights cannot be wider than the other operand; pack "
                  "them in its type");
    if constexpr (sizeof(X) <= sizeof(Y))
      detail::multiply_packed(to, storage_of(a), b);
  } else {
    detail::multiply_dense(to, a, b);
  }
}

/// Writes to `to` the elements that `from` has, or zeros if it has no data.
template <class C>
[[gnu::cold, gnu::noinline]] static void put_all(result<C> to,
                                                 matrix_view<const C> from) {
  detail::put_each(to, [&](std::ptrdiff_t j) {
    return [&, j](std::ptrdiff_t i) { return from.data ? from(i, j) : C(); };
  });
}

template <class A, class B, class C>
static void multiply(result<C> to, const A &a, const B &b) {
  const matrix_view<C> c = to.c;
  const auto [m, k] = detail::size_of(a);
  const auto [depth, n] = detail::size_of(b);
  if (m != c.rows || n != c.cols || k != depth || (m | n | k) < 0)
    refuse("tessera::multiply: a %tdx%td by a %tdx%td matrix is not %tdx%td\n",
           m, k, depth, n, c.rows, c.cols);
  if (!m || !n)
    return;
  if (!k || to.alpha == 0) {
    if (to.beta != 1)
      detail::put_all<C>({c, 0, to.beta}, {});
    return;
  }

  const footprint written = detail::footprint_of(c);
  if ((m > 1 && magnitude(c.row_stride) < (c.col_stride == 1 ? n : 1)) ||
      (n > 1 && magnitude(c.col_stride) < (c.row_stride == 1 ? m : 1)))
    refuse("tessera::multiply: with strides of %td and %td, the elements of a "
           "%tdx%td result overlap\n",
           c.row_stride, c.col_stride, m, n);
  const bool overlaps = detail::is_changed_by(written, a, m) ||
                        detail::is_changed_by(written, b, n);
  [[clang::uninitialized]] scratch<1 << 10> room;
  if (overlaps) {
    to.c = {room.take<C>(bytes_in<C>(m * n)), m, n, 1, m};
    if (to.beta != 0)
      detail::put_all<C>({to.c, 1, 0}, c);
  }
  detail::dispatch(to, a, b);
  if (overlaps)
    detail::put_all<C>({c, 1, 0}, to.c);
}

/// The type of alpha and beta.
template <class Result, class = void> struct factor_of {
  using type = double;
};
template <class Result>
struct factor_of<
    Result, std::enable_if_t<is_number<typename shape_t<Result>::element>>> {
  using type = sum_t<typename shape_t<Result>::element>;
};

} // namespace detail

/// `c = alpha * a * b + beta * c`. Where `beta` is 0, `c` is not read. It may
/// overlap `a` and `b`.
template <class Result, class A, class B>
__attribute__((always_inline)) inline void
multiply(Result &&c, const A &a, const B &b,
         typename detail::factor_of<Result>::type alpha = 1,
         typename detail::factor_of<Result>::type beta = 0) {
  if constexpr (!detail::has_shape<Result> || !detail::is_operand<A> ||
                !detail::is_operand<B>) {
    static_assert(
        sizeof(A) == 0,
        "tessera::multiply(c, a, b) takes matrices that lie in memory: "
        "give a pointer to tessera::view, and evaluate an expression");
  } else {
    using shape = detail::shape_t<Result>;
    using C = typename shape::element;
    static_assert(!shape::is_const,
                  "the result, which comes first, cannot be const");
    static_assert(detail::is_number<C>,
                  "the result's elements must be numbers");
    if constexpr (!shape::is_const && detail::is_number<C>)
      detail::multiply(detail::result<C>{tessera::view(c), alpha, beta},
                       detail::as_operand(a), detail::as_operand(b));
  }
}

} // namespace tessera

#endif // TESSERA_DETAIL_MATRIX_PRODUCT_H
