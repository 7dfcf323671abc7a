//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products of formats on wmma, in any form, checked exactly against loops on the
/// host.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TEST_INPUTS_NARROW_FORMS_H
#define TESSERA_TEST_INPUTS_NARROW_FORMS_H

#include "../Run/wmma/Inputs/harness.h"

#include <type_traits>
#include <vector>

using tessera::e2m1, tessera::e4m3, tessera::e4m3fnuz, tessera::e5m2,
    tessera::e5m2fnuz, tessera::e8m0, tessera::s4, tessera::storage_t,
    tessera::u4;

inline int draw(int low, int high) {
  static unsigned seed = 7;
  seed = seed * 1664525 + 1013904223;
  return low + int((seed >> 8) % (high - low + 1));
}

template <class T>
constexpr bool is_whole =
    __is_integral(T) || __is_same(T, s4) || __is_same(T, u4);

/// Any integer of its type; or a multiple of a half, so that sums are exact.
template <class T> T any() {
  if constexpr (is_whole<T>)
    return __builtin_bit_cast(T, u8(draw(0, (1 << tessera::bits_of<T>)-1)));
  else
    return T(float(draw(-12, 12)) / 2);
}

/// A matrix in the GPU's memory, whose lines have `padding` more elements.
template <class T> struct matrix {
  static constexpr int per_unit = tessera::bits_of<T> == 4 ? 2 : 1;
  int rows, cols;
  bool by_rows;
  int ld, count;
  storage_t<T> *data;

  template <class Make>
  matrix(int down, int across, bool is_by_rows, int padding, Make make)
      : rows(down), cols(across), by_rows(is_by_rows),
        ld((by_rows ? cols : rows) + padding),
        count(ld * (by_rows ? rows : cols)),
        data(allocate<storage_t<T>>(count / per_unit + 1)) {
    for (int i = 0; i < count / per_unit; ++i)
      if constexpr (per_unit == 2)
        data[i] = {make(), make()};
      else
        data[i] = make();
  }

  T at(int i) const {
    if constexpr (per_unit == 2)
      return data[i / 2][i % 2];
    else
      return data[i];
  }
  double operator()(int row, int col) const {
    return row < rows && col < cols
               ? double(at(by_rows ? row * ld + col : col * ld + row))
               : 0;
  }

  /// The elements as a fragment of that layout loads them.
  template <class Layout> const storage_t<T> *laid_out() const {
    if constexpr (__is_same(Layout, interleaved)) {
      auto *copy = allocate<storage_t<T>>(count / per_unit + 1);
      failures += !interleave(copy, data, count);
      return copy;
    }
    return data;
  }
};

/// Scales for a product. With `far`, A's are huge and B's tiny.
template <class S> S any_scale(int far) {
  if constexpr (__is_same(S, e8m0))
    return e8m0::from_bits(u8(127 + draw(-2, 2) + 125 * far));
  else
    return S(float(draw(0, 6)) / 2);
}

enum source { from_global, from_shared, cut };

/// `S` is void, or the type of the scales.
template <class A, class B, int M, int N, int K, class S = void,
          class LA = row_major, class LB = col_major, source From = from_global>
struct product {
  using Sum = std::conditional_t<is_whole<A> && is_whole<B>, int, float>;
  using Scale = std::conditional_t<std::is_void_v<S>, e8m0, S>;
  static constexpr int block = __is_same(Scale, e8m0) ? 32 : 16;
  static constexpr bool a_by_rows = !__is_same(LA, col_major),
                        b_by_rows = __is_same(LB, row_major);

  const storage_t<A> *a;
  const storage_t<B> *b;
  const Scale *sa, *sb;
  Sum *c;
  int lda, ldb, m, n, k;

  template <int Lines, int Length, class F, class T>
  __device__ static void fetch(F &f, const T *p, int ld, extent e) {
    if constexpr (From == cut) {
      load_matrix_sync(f, p, ld, e);
    } else if constexpr (From == from_shared) {
      __shared__ shared_tile<T, Lines, Length> tile;
      copy_async<wave_size>(tile, p, ld, lane());
      copy_commit();
      copy_wait();
      __syncthreads();
      load_matrix_sync(f, tile.at(0, 0), tile.stride);
    } else {
      load_matrix_sync(f, p, ld);
    }
  }

  __device__ void operator()() const {
    fragment<matrix_a, M, N, K, A, LA> left;
    fragment<matrix_b, M, N, K, B, LB> right;
    fragment<accumulator, M, N, K, Sum> sum;
    fetch<a_by_rows ? M : K, a_by_rows ? K : M>(left, a, lda, {m, k});
    fetch<b_by_rows ? K : N, b_by_rows ? N : K>(right, b, ldb, {k, n});
    load_matrix_sync(sum, c, N, mem_row_major);
    if constexpr (std::is_void_v<S>) {
      if constexpr (From == from_shared)
        mma_sync(sum, left, right, sum, full_precision);
      else
        mma_sync(sum, left, right, sum, From == cut);
    } else {
      fragment<scale_a<block>, M, N, K, S> of_left;
      fragment<scale_b<block>, M, N, K, S> of_right;
      load_matrix_sync(of_left, sa, K / block, mem_row_major);
      load_matrix_sync(of_right, sb, K / block, mem_col_major);
      mma_sync(sum, left, of_left, right, of_right, sum);
    }
    store_matrix_sync(c, sum, N, mem_row_major);
  }

  static void check(const char *name, int far = 0);
};

template <class Work> __global__ void perform(Work work) { work(); }

template <class A, class B, int M, int N, int K, class S, class LA, class LB,
          source From>
void product<A, B, M, N, K, S, LA, LB, From>::check(const char *name, int far) {
  bool has_groups = __is_same(LA, interleaved) || __is_same(LB, interleaved);
  int m = M, n = N, k = K;
  if (From == cut)
    m -= 6, n -= 2, k -= has_groups ? (K - 1) / 64 * 64 : 10;
  // A stride is a multiple of 16 bytes, and of an interleaved group.
  auto padding = [&](int length) {
    return From == cut && !has_groups ? 2 : -length & 63;
  };
  matrix<A> a(m, k, a_by_rows, padding(a_by_rows ? k : m), any<A>);
  matrix<B> b(k, n, b_by_rows, padding(b_by_rows ? n : k), any<B>);
  matrix<Scale> sa(M, K / block, true, 0,
                   [&] { return any_scale<Scale>(far); }),
      sb(K / block, N, false, 0, [&] { return any_scale<Scale>(-far); });
  matrix<Sum> c(M, N, true, 0, [] { return Sum(draw(-9, 9)); });
  std::vector<Sum> start(c.data, c.data + c.count);
  RUN(perform, (product{a.template laid_out<LA>(), b.template laid_out<LB>(),
                        sa.data, sb.data, c.data, a.ld, b.ld, m, n, k}));
  expect(name, M, N, c, [&](int row, int col) {
    double sum = start[row * N + col];
    for (int i = 0; i < K; ++i)
      sum += a(row, i) * b(i, col) *
             (std::is_void_v<S> ? 1 : sa(row, i / block) * sb(i / block, col));
    return sum;
  });
}

/// Dequantises a matrix_a or a matrix_b, and stores it.
template <class Use, class W, class T, int Outer, int K, int Group,
          class Layout, bool HasZeros = true>
struct weights {
  static constexpr bool is_b = __is_same(Use, matrix_b);
  static constexpr int M = is_b ? 16 : Outer, N = is_b ? Outer : 16;
  using Zero = std::conditional_t<__is_same(W, u4) || __is_same(W, u8), u8, s8>;
  using Scales = std::conditional_t<is_b, scale_b<Group>, scale_a<Group>>;

  const storage_t<W> *given;
  const T *scales;
  const Zero *zeros;
  T *result;
  int ld;

  __device__ void operator()() const {
    fragment<Use, M, N, K, W, Layout> w;
    fragment<Scales, M, N, K, T> s;
    fragment<Scales, M, N, K, Zero> z;
    fragment<Use, M, N, K, T, row_major> wide;
    load_matrix_sync(w, given, ld);
    load_matrix_sync(s, scales, is_b ? Outer : K / Group, mem_row_major);
    load_matrix_sync(z, zeros, is_b ? Outer : K / Group, mem_row_major);
    if constexpr (HasZeros)
      dequantize(wide, w, s, z);
    else
      dequantize(wide, w, s);
    store_matrix_sync(result, wide, is_b ? Outer : K);
  }

  static void check(const char *name) {
    int rows = is_b ? K : Outer, cols = is_b ? Outer : K,
        down = is_b ? Group : 1, across = is_b ? 1 : Group;
    bool by_rows =
        __is_same(Layout, interleaved) ? !is_b : __is_same(Layout, row_major);
    matrix<W> w(rows, cols, by_rows, -(by_rows ? cols : rows) & 63, any<W>);
    matrix<T> s(rows / down, cols / across, true, 0,
                [] { return T(float(draw(-999, 999)) / 777); }),
        out(rows, cols, true, 0, [] { return T(); });
    matrix<Zero> z(rows / down, cols / across, true, 0,
                   [] { return draw(0, 9) ? Zero(any<W>()) : any<Zero>(); });
    RUN(perform, (weights{w.template laid_out<Layout>(), s.data, z.data,
                          out.data, w.ld}));
    expect(name, rows, cols, out, [&](int row, int col) {
      double zero = HasZeros ? double(W(z(row / down, col / across))) : 0;
      return double(
          T(float((w(row, col) - zero) * s(row / down, col / across))));
    });
  }
};

#define CHECK(...) __VA_ARGS__::check(#__VA_ARGS__)

#endif // TESSERA_TEST_INPUTS_NARROW_FORMS_H
