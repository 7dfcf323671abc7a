// Fragments too large for registers, on which operations run tile by tile.
#include "harness.h"
#include <limits.h>

__global__ void multiply(const bf16 *pa, const bf16 *pb, float *pc) {
  fragment<matrix_a, 128, 112, 128, bf16, row_major> a;
  fragment<matrix_b, 128, 112, 128, bf16, col_major> b;
  fragment<accumulator, 128, 112, 128, float> c;
  load_matrix_sync(a, pa, 128);
  load_matrix_sync(b, pb, 128);
  fill_fragment(c, -1);
  mma_sync(c, a, b, c);
  store_matrix_sync(pc, c, 112, mem_row_major);
}

#ifndef OPAQUE
// Ragged operands in the other orders, and a sum that saturates only at its end.
__global__ void multiply_inside(const s8 *pa, const u8 *pb, int *pc, int m,
                                int n, int k) {
  fragment<matrix_a, 96, 128, 112, s8, col_major> a;
  fragment<matrix_b, 96, 128, 112, u8, row_major> b;
  fragment<accumulator, 96, 128, 112, int> c;
  load_matrix_sync(a, pa, m, extent{m, k});
  load_matrix_sync(b, pb, n, extent{k, n});
  load_matrix_sync(c, pc, m, mem_col_major, extent{m, n});
  mma_sync(c, a, b, c, true);
  store_matrix_sync(pc, c, m, mem_col_major, extent{m, n});
}

void test_extents(int m, int n, int k) {
  s8 *a = filled<s8>(m * k, -9, 9);
  u8 *b = filled<u8>(k * n, 0, 255);
  int *c = filled<int>(m * n, INT_MAX - 99, INT_MAX - 99);
  RUN(multiply_inside, a, b, c, m, n, k);
  expect(
      "extents", m, n, [&](int row, int col) { return c[col * m + row]; },
      [&](int row, int col) {
        double sum = INT_MAX - 99;
        for (int i = 0; i < k; ++i)
          sum += a[i * m + row] * b[i * n + col];
        return sum < INT_MAX ? sum : INT_MAX;
      });
}

constexpr int rows = 112, cols = 128;
enum Result { Placed, Transposed, RowSums, RowMaxima, ColumnSums, Results };

__global__ void rearrange(const f16 *in, float *out) {
  fragment<matrix_b, 16, cols, rows, f16, row_major> b;
  fragment<accumulator, rows, cols, 16, float> c, d;
  fragment<accumulator, cols, rows, 16, float> transposed;
  fragment<per_row, rows, cols, 16, float> maxima;
  auto keep = [&](Result which, const auto &f, layout_t layout) {
    store_matrix_sync(out + which * rows * cols, f, cols, layout);
  };
  load_matrix_sync(b, in, cols);
  convert(c, b);
  for (int i = 0; i < d.num_elements; ++i)
    d.x[i] = c.x[i] + 1000 * c.row(i) - c.col(i);
  keep(Placed, d, mem_row_major);
  transpose(transposed, b);
  keep(Transposed, transposed, mem_col_major);
  reduce_rows(d, b, reduce_op::sum);
  keep(RowSums, d, mem_row_major);
  reduce_rows(maxima, c, reduce_op::max);
  broadcast_rows(d, maxima);
  keep(RowMaxima, d, mem_row_major);
  reduce_cols(c, c, reduce_op::sum);
  keep(ColumnSums, c, mem_row_major);
}

void test_rearranging() {
  f16 *in = filled<f16>(rows * cols, -2000, 2000);
  float *out = allocate<float>(Results * rows * cols);
  RUN(rearrange, in, out);
  auto at = [&](int row, int col) { return double(in[row * cols + col]); };
  expect(
      "rearranging", Results * rows, cols,
      [&](int line, int col) { return out[line * cols + col]; },
      [&](int line, int col) {
        int which = line / rows, row = line % rows;
        if (which == Placed || which == Transposed)
          return at(row, col) + (which == Placed ? 1000 * row - col : 0);
        double total = which == RowMaxima ? at(row, 0) : 0;
        for (int i = 0; i < (which == ColumnSums ? rows : cols); ++i)
          total = which == RowMaxima ? __builtin_fmax(total, at(row, i))
                  : which == RowSums ? total + at(row, i)
                                     : total + at(i, col);
        return total;
      });
}
#endif

int main() {
#ifndef OPAQUE
  test_extents(90, 101, 99);
  test_rearranging();
#endif
  bf16 *a = filled<bf16>(128 * 128, -5, 7), *b = filled<bf16>(128 * 112, -7, 5);
  float *c = allocate<float>(128 * 112);
  RUN(multiply, a, b, c);
  expect(
      "128x112x128", 128, 112,
      [&](int row, int col) { return c[row * 112 + col]; },
      [&](int row, int col) {
        double sum = -1;
        for (int k = 0; k < 128; ++k)
          sum += double(a[row * 128 + k]) * double(b[col * 128 + k]);
        return sum;
      });
  return verdict();
}
