// The largest fragments.
#include "harness.h"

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

int main() {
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
