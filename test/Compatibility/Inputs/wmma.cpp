// Each name of <tessera/wmma.h>, and so each operation and each fragment use.
// With OPAQUE, only those that NVIDIA's wmma.* instructions allow.
#include "checks.h"
#include <tessera/wmma.h>

using namespace tessera::wmma;

template <class T = float> using Sum = fragment<accumulator, 16, 16, 16, T>;

/// The `slot`th array in the world's memory, once all lanes have left it.
template <class T> DEVICE static T *array(World *w, int slot) {
  barrier();
  return reinterpret_cast<T *>(w->memory + 8192 * slot);
}

template <class T>
DEVICE static T *filled(World *w, int slot, int count, int period) {
  T *p = array<T>(w, slot);
  for (int i = lane(); i < count; i += wave_size)
    p[i] = T(i % period * w->one);
  barrier();
  return p;
}

template <class A, class B, class C, int M = 16, int N = 16, int K = 16,
          class OrderA = row_major, class OrderB = col_major>
DEVICE static void product(World *w, layout_t order, bool satf = false) {
  constexpr bool a_by_rows = __is_same(OrderA, row_major);
  constexpr bool b_by_rows = __is_same(OrderB, row_major);
  fragment<matrix_a, M, N, K, A, OrderA> a;
  fragment<matrix_b, M, N, K, B, OrderB> b;
  fragment<accumulator, M, N, K, C> c, d;
  using StoredA = typename decltype(a)::storage_element_type;
  using StoredB = typename decltype(b)::storage_element_type;
  unsigned ld = order == mem_row_major ? N : M;
  load_matrix_sync(a, filled<StoredA>(w, 0, M * K, 3), a_by_rows ? K : M);
  load_matrix_sync(b, filled<StoredB>(w, 1, K * N, 5), b_by_rows ? N : K);
  load_matrix_sync(c, filled<C>(w, 2, M * N, 7), ld, order);
  mma_sync(d, a, b, c, satf);
  store_matrix_sync(array<C>(w, 3), d, ld, order);

  const C *out = array<C>(w, 3);
  for (int at = lane(); at < M * N; at += wave_size) {
    int i = order == mem_row_major ? at / N : at % M;
    int j = order == mem_row_major ? at % N : at / M;
    int sum = at % 7;
    for (int k = 0; k < K; ++k)
      sum += (a_by_rows ? i * K + k : k * M + i) % 3 *
             ((b_by_rows ? k * N + j : j * K + k) % 5);
    EXPECT(out[at] == C(sum));
  }
}

DEVICE static void saturation(World *w) {
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
  Sum<int> c, d;
  fill_fragment(a, w->one);
  fill_fragment(b, 2);
  fill_fragment(c, __INT_MAX__ - 1);
  mma_sync(d, a, b, c, true);
  mma_sync(c, a, b, c);
  for (int i = 0; i < d.num_elements; ++i)
    EXPECT(d.x[i] == __INT_MAX__ && c.x[i] == -__INT_MAX__ + 29);
}

#ifndef OPAQUE
/// Whether each element of `f` is `value(row, column)`.
template <class F, class Value>
DEVICE static bool holds(const F &f, Value value) {
  bool all = true;
  for (int i = 0; i < F::num_elements; ++i)
    all &= float(f.x[i]) == value(f.row(i), f.col(i));
  return all;
}

DEVICE static void rearrangements(World *w) {
  auto at = [](int row, int col) { return (16 * row + col) % 23; };
  Sum<> tile, other;
  load_matrix_sync(tile, filled<float>(w, 0, 256, 23), 16, mem_row_major);
  EXPECT(holds(tile, at));

  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  fragment<matrix_b, 16, 16, 16, __bf16, row_major> b;
  convert(a, tile);
  EXPECT(holds(a, at));
  transpose(b, tile);
  EXPECT(holds(b, [&](int row, int col) { return at(col, row); }));

  Sum<_Float16> halves;
  for (int i = 0; i < tile.num_storage_elements; ++i)
    halves.x[i] = tile.x[i];
  EXPECT(holds(halves, at));

  auto fold = [&](reduce_op op, int first, int step) {
    int result = first % 23;
    for (int k = 1; k < 16; ++k) {
      int x = (first + k * step) % 23;
      result = op == reduce_op::sum                     ? result + x
               : (op == reduce_op::max) == (x > result) ? x
                                                        : result;
    }
    return result;
  };
  for (int code = 0; code < 3 * w->one; ++code) {
    const reduce_op ops[] = {reduce_op::sum, reduce_op::max, reduce_op::min};
    reduce_op op = ops[code];
    auto of_row = [&](int row, int) { return fold(op, 16 * row, 1); };
    fragment<per_row, 16, 16, 16, float> each;
    reduce_rows(each, tile, op);
    EXPECT(holds(each, of_row));
    broadcast_rows(other, each);
    EXPECT(holds(other, of_row));
    reduce_cols(other, tile, op);
    EXPECT(holds(other, [&](int, int col) { return fold(op, col, 16); }));
  }
}

DEVICE static void extents(World *w) {
  extent e{5 * w->one, 9};
  auto inside = [&](int row, int col) {
    return row < e.rows && col < e.cols ? (9 * row + col) % 23 : 0;
  };
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  load_matrix_sync(a, filled<_Float16>(w, 0, 45, 23), 9, e);
  EXPECT(holds(a, inside));
  Sum<> tile;
  load_matrix_sync(tile, filled<float>(w, 1, 45, 23), 9, mem_row_major, e);
  EXPECT(holds(tile, inside));

  store_matrix_sync(filled<float>(w, 2, 256, 1), tile, 16, mem_col_major,
                    extent{3, 4});
  const float *out = array<float>(w, 2);
  for (int i = lane(); i < 256; i += wave_size)
    EXPECT(out[i] == (i % 16 < 3 && i / 16 < 4 ? inside(i % 16, i / 16) : 0));
}
#endif

DEVICE static void staging(World *w) {
#if defined(__CUDA__) || defined(__HIP__)
  __attribute__((shared))
#endif
  shared_tile<float, 16, 16>
      whole, part;
  const float *from = filled<float>(w, 0, 256, 23);
  copy_async<wave_size>(whole, from, 16, lane());
  copy_commit();
  copy_async<wave_size>(part, from, 16, lane(), extent{3, 6 * w->one});
  copy_commit();
  copy_wait<1>();
  barrier();
  Sum<> tile;
  load_matrix_sync(tile, whole.at(0, 0), whole.stride, mem_row_major);
  store_matrix_sync(array<float>(w, 1), tile, 16, mem_row_major);
  copy_wait();
  const float *out = array<float>(w, 1);
  for (int i = lane(); i < 256; i += wave_size) {
    EXPECT(out[i] == i % 23);
    EXPECT(*part.at(i / 16, i % 16) == (i / 16 < 3 && i % 16 < 6 ? i % 23 : 0));
  }
}

KERNEL void checks(World *w) {
  product<_Float16, _Float16, float>(w, mem_row_major, true);
  product<_Float16, _Float16, _Float16, 32, 8, 16, col_major, row_major>(
      w, mem_col_major);
  product<__bf16, __bf16, __bf16, 16, 32, 16>(w, mem_row_major);
  product<unsigned char, unsigned char, int>(w, mem_col_major);
  product<precision::tf32, precision::tf32, float, 16, 16, 8>(w, mem_row_major);
  product<double, double, double, 8, 8, 4>(w, mem_row_major);
  saturation(w);
  staging(w);
#ifndef OPAQUE
  product<float, float, float, 16, 16, 8>(w, mem_col_major);
  rearrangements(w);
  extents(w);
#endif
  EXPECT(__float_to_tf32(w->one + 0x1p-11f) == 1 + 0x1p-10f);
  EXPECT(fast_exp2(3 * w->one) == 8);
}
