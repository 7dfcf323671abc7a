// Values that the small whole numbers of the other programs never reach.
#include "harness.h"
#include <math.h>

template <class In, class Sum, int K, bool Saturate>
__global__ void
multiply(const element<fragment<matrix_a, 16, 16, K, In, row_major>> *pa,
         const element<fragment<matrix_a, 16, 16, K, In, row_major>> *pb,
         Sum *pc) {
  fragment<matrix_a, 16, 16, K, In, row_major> a;
  fragment<matrix_b, 16, 16, K, In, col_major> b;
  fragment<accumulator, 16, 16, K, Sum> c;
  load_matrix_sync(a, pa, K);
  load_matrix_sync(b, pb, K);
  load_matrix_sync(c, pc, 16, mem_row_major);
  mma_sync(c, a, b, c, Saturate);
  store_matrix_sync(pc, c, 16, mem_row_major);
}

// Saturation makes NaN zero and infinity the largest number, wherever they come from.
template <class In, class Sum> void saturation(double largest) {
  In *a = filled<In>(256, 1, 1), *b = filled<In>(256, 1, 1);
  Sum *c = filled<Sum>(256, 2, 2);
  c[0] = NAN, c[1] = INFINITY, c[2] = -INFINITY;
  a[16 * 3] = NAN;
  a[16 * 4] = INFINITY;
  a[16 * 5] = INFINITY, a[16 * 5 + 9] = -INFINITY;
  RUN((multiply<In, Sum, 16, true>), a, b, c);
  expect(
      __PRETTY_FUNCTION__, 16, 16,
      [&](int row, int col) { return c[row * 16 + col]; },
      [&](int row, int col) -> double {
        if (row == 0 && col < 3)
          return col == 0 ? 0 : col == 1 ? largest : -largest;
        return row == 3 || row == 5 ? 0 : row == 4 ? largest : 18;
      });
}

__global__ void round_to_tf32(float *values, int count) {
  for (int i = 0; i < count && lane() == 0; ++i)
    values[i] = __float_to_tf32(values[i]);
}

// Rounding keeps ten bits after the point, with ties away from zero; a product keeps all ten.
void tf32_values() {
  const float given[] = {
      1 + 0x1p-11f, -1 - 0x1p-11f, 1 + 0x1.ffp-12f, 2 - 0x1p-23f,
      0x1.004p100f, 0x1.ffcp-100f, 3 + 0x1.8p-10f,  0};
  const float rounded[] = {1 + 0x1p-10f, -1 - 0x1p-10f, 1,           2,
                           0x1.004p100f, 0x1.ffcp-100f, 3 + 0x1p-9f, 0};
  float *a = allocate<float>(128), *b = filled<float>(128, 0, 0),
        *c = filled<float>(256, 0, 0);
  for (int i = 0; i < 128; ++i)
    a[i] = given[(i / 8 + i) % 8];
  for (int col = 0; col < 16; ++col)
    b[col * 8 + col % 8] = 1 + 0x1p-10f;
  RUN(round_to_tf32, a, 128);
  RUN((multiply<tf32, float, 8, false>), a, b, c);
  expect(
      "tf32", 16, 16, [&](int row, int col) { return c[row * 16 + col]; },
      [&](int row, int col) {
        return rounded[(row + col) % 8] * (1 + 0x1p-10);
      });

  // A NaN whose payload lies in the dropped bits must not become infinite.
  a[0] = __builtin_bit_cast(float, 0x7f800001), a[1] = INFINITY;
  RUN(round_to_tf32, a, 2);
  expect(
      "tf32 of NaN and infinity", 1, 2,
      [&](int, int i) { return i ? a[1] == INFINITY : a[0] != a[0]; },
      [](int, int) { return true; });
}

__global__ void powers(const float *x, float *y, int count) {
  for (int i = 0; i < count && lane() == 0; ++i)
    y[i] = fast_exp2(x[i]);
}

void exponentials() {
  float *x = allocate<float>(200), *y = allocate<float>(200);
  for (int i = 0; i < 200; ++i)
    x[i] = (i - 100) * 1.2345f;
  x[0] = -INFINITY, x[1] = INFINITY;
  RUN(powers, x, y, 200);
  expect(
      "fast_exp2 is within 2 ulp", 1, 200,
      [&](int, int i) {
        double exact = exp2(double(x[i]));
        return y[i] == exact ||
               (i > 1 && fabs(y[i] - exact) <= ldexp(2, ilogb(exact) - 23));
      },
      [](int, int) { return true; });
}

int main() {
  saturation<f16, float>(__FLT_MAX__);
  saturation<f16, f16>(65504);
  saturation<bf16, float>(__FLT_MAX__);
  saturation<bf16, bf16>(0x1.fep127);
  tf32_values();
  exponentials();
  return verdict();
}
