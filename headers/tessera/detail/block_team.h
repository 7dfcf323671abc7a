//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The threads that run a kernel's `compute`, their accumulators, and what they
/// do with them. All threads of the team must make each call.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_BLOCK_TEAM_H
#define TESSERA_DETAIL_BLOCK_TEAM_H

#include "block_tiles.h"

namespace tessera::block {

using wmma::full_precision, wmma::reduce_op;

/// Whether each row of a team's accumulators lies within one wave, as
/// reductions of rows need, and an accumulator that is the A of a product.
enum sharing { any_shape, whole_rows };

/// One thread's share of a matrix that a team holds in its registers.
template <class Team, class T, int Rows, int Cols>
struct TESSERA_DETAIL_MARK("team") accumulator {
  using element_type = T;
  using tag = detail::share_kind<detail::scalar_t<T>, Rows, Cols, Team::size,
                                 Team::has_whole_rows>;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr int num_elements = tag::num_elements;

  alignas(8) T x[num_elements];

  /// The row, and the column, of the tile in which `x[i]` lies.
  TESSERA_DETAIL_DEVICE static int row(int i) {
    return __builtin_block_row<int>(tag(), i);
  }
  TESSERA_DETAIL_DEVICE static int col(int i) {
    return __builtin_block_col<int>(tag(), i);
  }
};

template <int Threads, sharing Sharing = any_shape>
struct TESSERA_DETAIL_MARK("team") team {
  static constexpr int size = Threads;
  static constexpr bool has_whole_rows = Sharing == whole_rows;

  template <class T, int Rows, int Cols>
  using accumulator = block::accumulator<team, T, Rows, Cols>;
  /// One value for each row. Every thread that holds part of a row has a copy.
  template <class T, int Rows> using per_row = accumulator<T, Rows, 1>;

  /// This thread's number, from 0 up to `size`.
  TESSERA_DETAIL_DEVICE static int thread() {
    return int(detail::thread_number());
  }

  /// A barrier, after which each thread sees what all have stored.
  TESSERA_DETAIL_DEVICE static void sync() {
    if constexpr (detail::target<team>::feed == detail::by_boxes)
      __builtin_block_finish_stores();
    __builtin_block_sync(Threads);
  }
};

namespace detail {

/// An accumulator's `x` as the one value that the builtins take.
template <class Accumulator> struct held {
  typedef carrier_t<typename Accumulator::element_type> share
      __attribute__((matrix_type(Accumulator::num_elements, 1)));
  typedef share aliasing_share __attribute__((may_alias));

  TESSERA_DETAIL_DEVICE static share get(const Accumulator &a) {
    return *reinterpret_cast<const aliasing_share *>(a.x);
  }
  TESSERA_DETAIL_DEVICE static void set(Accumulator &a, share value) {
    *reinterpret_cast<aliasing_share *>(a.x) = value;
  }
};

/// A tile as the builtins take it. Nothing else has one.
template <class Factor> struct factor;
template <class T, int Rows, int Cols> struct factor<tile<T, Rows, Cols>> {
  using tag = tile_tag<T, Rows, Cols>;
  using element_type = T;
  static constexpr int cols = Cols;
  TESSERA_DETAIL_DEVICE static const void *get(const tile<T, Rows, Cols> &t) {
    return &t;
  }
};
template <class T, int Rows, int Cols>
struct factor<transposed_tile<T, Rows, Cols>> {
  using tag = tile_tag<T, Rows, Cols, true>;
  using element_type = T;
  static constexpr int cols = Rows;
  TESSERA_DETAIL_DEVICE static const void *
  get(transposed_tile<T, Rows, Cols> t) {
    return &t.original;
  }
};

/// The part of a tensor's tile that exists.
struct window {
  void *corner;
  int rows, cols;
};

template <class T, int Rows, int Cols>
TESSERA_DETAIL_DEVICE window window_of(const tensor<T, Rows, Cols> &t, int row,
                                       int col, int batch) {
  const tensor_fields &f = access::fields(t);
  bool exists = unsigned(row) < unsigned(t.tiles_down()) &&
                unsigned(col) < unsigned(t.tiles_across()) &&
                unsigned(batch) < f.batches;
  unsigned top = unsigned(row) * Rows, left = unsigned(col) * Cols;
  size_t offset = unsigned(batch) * f.batch_bytes +
                  (size_t(top) * f.stride + left) * sizeof(T);
  return {f.data + (exists ? offset : 0), exists ? int(f.rows - top) : 0,
          int(f.cols - left)};
}

template <class T> TESSERA_DETAIL_DEVICE T combine(reduce_op op, T a, T b) {
  if constexpr (std::is_integral_v<T>)
    return op == reduce_op::sum   ? T(unsigned(a) + unsigned(b))
           : op == reduce_op::max ? greater(a, b)
                                  : lesser(a, b);
  else
    return op == reduce_op::sum   ? a + b
           : op == reduce_op::max ? __builtin_fmaxf(a, b)
                                  : __builtin_fminf(a, b);
}

inline constexpr char
    is_read_only[] = "this tensor's elements are const; declare it without "
                     "'const' to store to it",
    has_other_shape[] = "a {}x{} accumulator does not match this {}x{} tile",
    cannot_add[] =
        "'add' needs a tensor of float or int; store a partial sum to "
        "a batch of its own instead",
    are_other_scales[] = "this product needs {}x{} scales for A and {}x{} for "
                         "B, of one type, since each covers {} terms";

template <class Accumulator, int Rows, int Cols>
inline constexpr bool fits =
    require<Accumulator::rows == Rows && Accumulator::cols == Cols,
            has_other_shape, Accumulator::rows, Accumulator::cols, Rows, Cols>;

struct usual_precision_t {};

/// Whether a product by `B` starts from zero, and is then added to its sum.
template <class B, class Precision> struct sums_apart {};
template <class B> struct sums_apart<B, usual_precision_t> : std::false_type {};
template <class B> struct sums_apart<B, wmma::full_precision_t> {
  using right = scalar_t<typename factor<B>::element_type>;
  static constexpr bool value = wmma::detail::sums_coarsely<right, right, 900>;
};

} // namespace detail

/// Clang gives each call of such a function its source location, for the errors
/// of the lowering.
#define TESSERA_DETAIL_PRODUCT                                                 \
  __attribute__((warning("tessera.block.mma"))) TESSERA_DETAIL_DEVICE

/// `sum += a * b`. Each of `a` and `b` is a tile, or `transposed` of one.
/// A last argument may ask for wmma::full_precision.
template <class Team, class T, int M, int N, class A, class B,
          class Precision = detail::usual_precision_t,
          bool IsApart = detail::sums_apart<B, Precision>::value,
          class LeftTag = typename detail::factor<A>::tag,
          class RightTag = typename detail::factor<B>::tag>
TESSERA_DETAIL_PRODUCT void mma(accumulator<Team, T, M, N> &sum, const A &a,
                                const B &b, Precision = {}) {
  using S = accumulator<Team, T, M, N>;
  using H = detail::held<S>;
  auto result = __builtin_block_mma<typename H::share>(
      typename S::tag(), LeftTag(), RightTag(),
      IsApart ? H::get(S{}) : H::get(sum), detail::factor<A>::get(a),
      detail::factor<B>::get(b));
  H::set(sum, IsApart ? H::get(sum) + result : result);
}

/// As above, with an accumulator of B's element type as A.
template <class Team, class T, int M, int N, class Other, class U, int Rows,
          int K, class B, class Precision = detail::usual_precision_t,
          bool IsApart = detail::sums_apart<B, Precision>::value,
          class RightTag = typename detail::factor<B>::tag>
TESSERA_DETAIL_PRODUCT void mma(accumulator<Team, T, M, N> &sum,
                                const accumulator<Other, U, Rows, K> &a,
                                const B &b, Precision = {}) {
  using S = accumulator<Team, T, M, N>;
  using A = accumulator<Other, U, Rows, K>;
  using H = detail::held<S>;
  auto result = __builtin_block_mma_held<typename H::share>(
      typename S::tag(), typename A::tag(), RightTag(),
      IsApart ? H::get(S{}) : H::get(sum), detail::held<A>::get(a),
      detail::factor<B>::get(b));
  H::set(sum, IsApart ? H::get(sum) + result : result);
}

/// `sum += (a * a_scales) * (b * b_scales)`, for MXFP8, MXFP4 and NVFP4.
template <class Team, class T, int M, int N, class A, class SA, int RowsA,
          int BlocksA, class B, class SB, int RowsB, int BlocksB,
          class LeftTag = typename detail::factor<A>::tag,
          class RightTag = typename detail::factor<B>::tag>
TESSERA_DETAIL_PRODUCT void mma(accumulator<Team, T, M, N> &sum, const A &a,
                                const scales<SA, RowsA, BlocksA> &a_scales,
                                const B &b,
                                const scales<SB, RowsB, BlocksB> &b_scales) {
  using S = accumulator<Team, T, M, N>;
  using H = detail::held<S>;
  constexpr int k = detail::factor<A>::cols,
                length = __is_same(detail::scalar_t<SA>, e8m0) ? 32 : 16;
  constexpr bool do_fit =
      __is_same(detail::scalar_t<SA>, detail::scalar_t<SB>) && RowsA == M &&
      RowsB == N && BlocksA * length == k && BlocksB == BlocksA;
  if constexpr (detail::require<do_fit, detail::are_other_scales, M, k / length,
                                N, k / length, length>)
    H::set(sum, __builtin_block_mma_scaled<typename H::share>(
                    typename S::tag(), LeftTag(), RightTag(), length,
                    H::get(sum), detail::factor<A>::get(a),
                    detail::factor<B>::get(b), &a_scales, &b_scales));
}

#undef TESSERA_DETAIL_PRODUCT

/// Converts each element as by `static_cast`. It stays at its index.
template <class Team, class To, class From, int Rows, int Cols>
TESSERA_DETAIL_DEVICE void
convert(accumulator<Team, To, Rows, Cols> &to,
        const accumulator<Team, From, Rows, Cols> &from) {
  using detail::scalar_t;
#pragma unroll
  for (int i = 0; i < accumulator<Team, To, Rows, Cols>::num_elements; ++i) {
    scalar_t<From> given;
    __builtin_memcpy(&given, &from.x[i], sizeof given);
    auto converted = static_cast<scalar_t<To>>(given);
    __builtin_memcpy(static_cast<void *>(&to.x[i]), &converted,
                     sizeof converted);
  }
}

/// Reads the tile of `from` that is `row` tiles down and `col` across.
template <class Team, class T, int M, int N, class U, int Rows, int Cols>
TESSERA_DETAIL_DEVICE void read(accumulator<Team, T, M, N> &to,
                                const tensor<U, Rows, Cols> &from, int row,
                                int col, int batch = 0) {
  using A = accumulator<Team, std::remove_const_t<U>, M, N>;
  if constexpr (detail::fits<A, Rows, Cols>) {
    detail::window w = detail::window_of(from, row, col, batch);
    A loaded;
    detail::held<A>::set(
        loaded, __builtin_block_load<typename detail::held<A>::share>(
                    typename A::tag(), w.corner,
                    detail::access::fields(from).stride, w.rows, w.cols));
    // A store by TMA may follow.
    if constexpr (!std::is_const_v<U> && A::tag::stores_boxes)
      __builtin_block_finish_stores();
    convert(to, loaded);
  }
}

/// Converts `from`, and writes the part of that tile which exists.
template <class U, int Rows, int Cols, class Team, class T, int M, int N>
TESSERA_DETAIL_DEVICE void store(const tensor<U, Rows, Cols> &to,
                                 const accumulator<Team, T, M, N> &from,
                                 int row, int col, int batch = 0) {
  using A = accumulator<Team, std::remove_const_t<U>, M, N>;
  if constexpr (detail::require<!std::is_const_v<U>, detail::is_read_only> &&
                detail::fits<A, Rows, Cols>) {
    const detail::tensor_fields &f = detail::access::fields(to);
    detail::window w = detail::window_of(to, row, col, batch);
    A result;
    convert(result, from);
    if constexpr (A::tag::stores_boxes)
      if (f.has_map) {
        if (w.rows)
          __builtin_block_store_boxes(
              typename A::tag(), detail::held<A>::get(result),
              f.address_of_map(), +detail::shared_memory, row * Rows,
              col * Cols, batch);
        return;
      }
    __builtin_block_store(typename A::tag(), detail::held<A>::get(result),
                          w.corner, f.stride, w.rows, w.cols);
  }
}

/// As `store`, but adds each element atomically, for split-K.
template <class U, int Rows, int Cols, class Team, class T, int M, int N>
TESSERA_DETAIL_DEVICE void add(const tensor<U, Rows, Cols> &to,
                               const accumulator<Team, T, M, N> &from, int row,
                               int col, int batch = 0) {
  using A = accumulator<Team, U, M, N>;
  constexpr bool can_add =
      __is_same(U, float) || __is_same(U, int) || std::is_const_v<U>;
  if constexpr (detail::require<!std::is_const_v<U>, detail::is_read_only> &&
                detail::require<can_add, detail::cannot_add> &&
                detail::fits<accumulator<Team, T, M, N>, Rows, Cols>) {
    detail::window w = detail::window_of(to, row, col, batch);
    A terms;
    convert(terms, from);
    __builtin_block_add(typename A::tag(), detail::held<A>::get(terms),
                        w.corner, detail::access::fields(to).stride, w.rows,
                        w.cols);
  }
}

#define TESSERA_DETAIL_REDUCE(builtin, ...)                                    \
  (op == reduce_op::sum   ? builtin(__VA_ARGS__, 0, value)                     \
   : op == reduce_op::max ? builtin(__VA_ARGS__, 1, value)                     \
                          : builtin(__VA_ARGS__, 2, value))

/// Gives each element of `to` the sum, maximum or minimum of its row in `from`.
template <class Team, class T, int M, int N, class Other, class U, int Rows,
          int Cols>
TESSERA_DETAIL_DEVICE void
reduce_rows(accumulator<Team, T, M, N> &to,
            const accumulator<Other, U, Rows, Cols> &from, reduce_op op) {
  using To = accumulator<Team, T, M, N>;
  using From = accumulator<Other, U, Rows, Cols>;
  auto value = detail::held<From>::get(from);
  detail::held<To>::set(
      to, TESSERA_DETAIL_REDUCE(
              __builtin_block_reduce_rows<typename detail::held<To>::share>,
              typename To::tag(), typename From::tag()));
}

/// Gives each element of `to` its row's value in `from`.
template <class Team, class T, int M, int N, class Other, class U, int Rows>
TESSERA_DETAIL_DEVICE void
broadcast_rows(accumulator<Team, T, M, N> &to,
               const accumulator<Other, U, Rows, 1> &from) {
  using To = accumulator<Team, T, M, N>;
  using From = accumulator<Other, U, Rows, 1>;
  detail::held<To>::set(
      to, __builtin_block_reduce_rows<typename detail::held<To>::share>(
              typename To::tag(), typename From::tag(), 0,
              detail::held<From>::get(from)));
}

/// As `reduce_rows`, for columns. They cross waves, so this takes barriers.
template <class Team, class T, class U, int Rows, int Cols>
TESSERA_DETAIL_DEVICE void
reduce_cols(accumulator<Team, T, Rows, Cols> &to,
            const accumulator<Team, U, Rows, Cols> &from, reduce_op op) {
  using Wide = std::conditional_t<std::is_integral_v<U>, int, float>;
  using A = accumulator<Team, Wide, Rows, Cols>;
  A all;
  convert(all, from);
  auto value = detail::held<A>::get(all);
  detail::held<A>::set(
      all, TESSERA_DETAIL_REDUCE(
               __builtin_block_reduce_cols<typename detail::held<A>::share>,
               typename A::tag()));
  __attribute__((shared)) Wide totals[Cols];
  // The first row of each wave adds its part in turn, so the order is fixed.
#pragma nounroll
  for (int turn = 0; turn < A::tag::waves_down; ++turn) {
#pragma unroll
    for (int i = 0; i < A::num_elements; ++i)
      if (A::row(i) == A::tag::waves_apart * turn)
        totals[A::col(i)] =
            turn ? detail::combine(op, totals[A::col(i)], all.x[i]) : all.x[i];
    __builtin_block_sync(Team::size);
  }
#pragma unroll
  for (int i = 0; i < A::num_elements; ++i)
    all.x[i] = totals[A::col(i)];
  __builtin_block_sync(Team::size);
  convert(to, all);
}

#undef TESSERA_DETAIL_REDUCE

} // namespace tessera::block

#endif // TESSERA_DETAIL_BLOCK_TEAM_H
