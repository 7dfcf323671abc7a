// A constant that breaks the alignment rule takes the safe path, even where the
// layout is NVIDIA's secret.
#include "harness.h"

template <int Stride, int Offset>
__global__ void multiply(const f16 *p, float *out) {
  fragment<matrix_a, 32, 16, 16, f16, row_major> a;
  fragment<matrix_b, 32, 16, 16, f16, col_major> b;
  fragment<accumulator, 32, 16, 16, float> c;
  load_matrix_sync(a, p + Offset, Stride);
  load_matrix_sync(b, p + 3 * Offset, Stride);
  fill_fragment(c, 5);
  mma_sync(c, a, b, c);
  store_matrix_sync(out + Offset, c, Stride, mem_row_major);
}

template <int Stride, int Offset> void test() {
  f16 *p = filled<f16>(3 * Offset + 32 * Stride, -5, 7);
  float *out = allocate<float>(Offset + 32 * Stride);
  RUN((multiply<Stride, Offset>), p, out);
  expect(
      __PRETTY_FUNCTION__, 32, 16,
      [&](int row, int col) { return out[Offset + row * Stride + col]; },
      [&](int row, int col) {
        double sum = 5;
        for (int k = 0; k < 16; ++k)
          sum += double(p[Offset + row * Stride + k]) *
                 double(p[3 * Offset + col * Stride + k]);
        return sum;
      });
}

// A stride of zero repeats one row, as kernels do to add a bias.
__global__ void repeat(const float *p, float *out, unsigned zero) {
  fragment<accumulator, 16, 16, 16, float> c;
  load_matrix_sync(c, p, zero, mem_row_major);
  store_matrix_sync(out, c, 16, mem_row_major);
}

int main() {
  float *bias = filled<float>(16, -99, 99), *out = allocate<float>(256);
  RUN(repeat, bias, out, 0);
  expect(
      "stride 0", 16, 16, [&](int row, int col) { return out[row * 16 + col]; },
      [&](int, int col) { return bias[col]; });
  test<17, 0>();
  test<20, 0>();
  test<16, 1>();
  test<16, 8>();
  return verdict();
}
