//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A block kernel on formats, in any form, checked exactly against loops on the
/// host.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TEST_INPUTS_NARROW_BLOCKS_H
#define TESSERA_TEST_INPUTS_NARROW_BLOCKS_H

#include "narrow_forms.h"

#include <tessera/block.h>

namespace block = tessera::block;

enum block_variant {
  along_rows,
  a_turned,
  b_turned,
  in_whole_rows,
  precise,
  paired,
  peeking
};

/// `S` is void, or the type of the scales.
template <class A, class B, int M, int N, int K, class S = void,
          block_variant Variant = along_rows, int Threads = 128>
struct block_product {
  using Sum = std::conditional_t<is_whole<A> && is_whole<B>, int, float>;
  using Scale = std::conditional_t<std::is_void_v<S>, e8m0, S>;
  using team =
      block::team<Threads, Variant == in_whole_rows ? block::whole_rows
                                                    : block::any_shape>;
  static constexpr int cluster = Variant == paired ? 2 : 1;
  static constexpr bool is_scaled = !std::is_void_v<S>,
                        turns_a = Variant == a_turned,
                        turns_b = Variant == b_turned;
  static constexpr int length = __is_same(Scale, e8m0) ? 32 : 16,
                       blocks = is_scaled ? K / length : 4;

  block::tensor<const A, turns_a ? K : M, turns_a ? M : K> a;
  block::tensor<const storage_t<B>, turns_b ? K : N, turns_b ? N : K> b;
  block::tensor<const Scale, M, blocks> sa;
  block::tensor<const Scale, N, blocks> sb;
  block::tensor<Sum, M, N> c;
  struct tiles {
    block::tile<A, turns_a ? K : M, turns_a ? M : K> a;
    block::tile<storage_t<B>, turns_b ? K : N, turns_b ? N : K> b;
  };
  struct with_scales : tiles {
    block::scales<Scale, M, blocks> sa;
    block::scales<Scale, N, blocks> sb;
  };
  using stage = std::conditional_t<is_scaled, with_scales, tiles>;

  block::grid jobs() const { return {c.tiles_down(), c.tiles_across()}; }
  __device__ int steps(block::job) const {
    return turns_a ? a.tiles_down() : a.tiles_across();
  }

  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, turns_a ? k : j.row, turns_a ? j.row : k);
    in.copy(s.b, b, turns_b ? k : j.col, turns_b ? j.col : k);
    if constexpr (is_scaled) {
      in.copy(s.sa, sa, j.row, k);
      in.copy(s.sb, sb, j.col, k);
    }
  }

  template <bool Transposes, class Tile>
  __device__ static decltype(auto) as(const Tile &t) {
    if constexpr (Transposes)
      return transposed(t);
    else
      return t;
  }

  __device__ void compute(block::job j, block::steps<stage> in) const {
    typename team::template accumulator<Sum, M, N> sum{};
    for (const stage &s : in) {
      if constexpr (is_scaled)
        mma(sum, as<turns_a>(s.a), s.sa, as<!turns_b>(s.b), s.sb);
      else if constexpr (Variant == precise)
        mma(sum, s.a, transposed(s.b), block::full_precision);
      else
        mma(sum, as<turns_a>(s.a), as<!turns_b>(s.b));
      if constexpr (Variant == peeking)
        for (Sum &x : sum.x)
          x += Sum(s.a(5, K - 1)) - Sum(b(2, 3));
    }
    store(c, sum, j.row, j.col);
  }

  template <class T> static auto view_of(const matrix<T> &given) {
    return block::view(static_cast<const storage_t<T> *>(given.data),
                       given.by_rows ? given.rows : given.cols,
                       given.by_rows ? given.cols : given.rows, given.ld);
  }

  /// Each line of A and B has `padding` more elements.
  static void check(const char *name, int m, int n, int k, int padding = 0,
                    int far = 0) {
    int count = (k + length - 1) / length;
    matrix<A> a(m, k, !turns_a, padding, any<A>);
    matrix<B> b(k, n, turns_b, padding, any<B>);
    matrix<Scale> sa(m, count, true, 0, [&] { return any_scale<Scale>(far); }),
        sb(count, n, false, 0, [&] { return any_scale<Scale>(-far); });
    matrix<Sum> c(m, n, true, 0, [] { return Sum(-1); });
    require(block::launch<block_product>(nullptr, view_of(a), view_of(b),
                                         view_of(sa), view_of(sb),
                                         block::view(c.data, m, n, n)));
    require(GPU(DeviceSynchronize)());
    auto values = [&](auto of, int lines) {
      std::vector<double> all;
      for (int i = 0; i < lines * k; ++i)
        all.push_back(of(i / k, i % k));
      return all;
    };
    auto left = values(
        [&](int row, int i) {
          return a(row, i) * (is_scaled ? sa(row, i / length) : 1);
        },
        m);
    auto right = values(
        [&](int col, int i) {
          return b(i, col) * (is_scaled ? sb(i / length, col) : 1);
        },
        n);
    expect(name, m, n, c, [&](int row, int col) {
      double sum = 0;
      for (int i = 0; i < k; ++i)
        sum += left[row * k + i] * right[col * k + i];
      for (int i = 0; Variant == peeking && i < k; i += K)
        sum += a(row / M * M + 5, i + K - 1) - b(3, 2);
      return sum;
    });
  }
};

#endif // TESSERA_TEST_INPUTS_NARROW_BLOCKS_H
