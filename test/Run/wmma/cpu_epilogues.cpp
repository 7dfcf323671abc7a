// On a CPU, a loop over the elements of a fragment joins the product, if it can.
// RUN: for flags in "-O2 -g" "-O3 -march=native" "-Os -fsanitize=address"; do \
// RUN:   %clangxx $flags %s -o %t && %t || exit 1; done
//
// Row-major tiles need no shuffle, and no compare is left on a scalar.
// RUN: %clangxx --target=x86_64-linux-gnu -march=haswell -O2 -DKERNELS -S %s -o - | FileCheck %s
// CHECK-LABEL: {{^}}clamped:
// CHECK-NOT: {{unpck|vshuf|vperm|maxss|comiss}}
// CHECK-LABEL: {{^}}biased:
// CHECK-NOT: {{unpck|vshuf|vperm|gather|fmadd...ss}}
// CHECK-LABEL: {{^}}spread:
// CHECK-NOT: {{unpck|vshuf|vperm}}
// CHECK: .cfi_endproc
// CHECK-LABEL: {{^}}quarters:
// CHECK-NOT: {{unpck|vshuf|vperm}}
// CHECK: .cfi_endproc
#include <tessera/wmma.h>
using namespace tessera::wmma;

using sums = fragment<accumulator, 16, 16, 16, float>;

static void multiply(sums &c, const float *a, const float *b, int depth,
                     extent inside = {16, 16}) {
  fragment<matrix_a, 16, 16, 16, float, row_major> left;
  fragment<matrix_b, 16, 16, 16, float, row_major> right;
  fill_fragment(c, 0);
  for (int k = 0; k < depth; k += 16) {
    load_matrix_sync(left, a + k, 32, {inside.rows, depth - k});
    load_matrix_sync(right, b + 32 * k, 32, {depth - k, inside.cols});
    mma_sync(c, left, right, c);
  }
}

static void clamp(sums &c, const sums &old, float scale) {
#pragma unroll
  for (int i = 0; i < c.num_elements; ++i) {
    float x = scale * c.x[i] + old.x[i];
    x = x > 0 ? x : 0;
    c.x[i] = x < 90 ? x : 90;
  }
}

#define KERNEL(name, ...)                                                      \
  extern "C" [[gnu::noinline, gnu::flatten]] void name(                        \
      float *out, const float *a, const float *b, int depth, extent inside) {  \
    sums c, old;                                                               \
    multiply(c, a, b, depth, inside);                                          \
    load_matrix_sync(old, out, 32, mem_row_major, inside);                     \
    __VA_ARGS__;                                                               \
    store_matrix_sync(out, c, 32, mem_row_major, inside);                      \
  }

KERNEL(clamped, clamp(c, old, 2))
KERNEL(biased, for (int i = 0; i < 256; ++i)
                   c.x[i] = c.x[i] * a[depth + c.row(i)] + b[c.col(i)])
KERNEL(spread, fragment<per_col, 16, 16, 16, float> line;
       load_matrix_sync(line, b, 1, mem_col_major); broadcast_cols(old, line);
       for (int i = 0; i < 256; ++i) c.x[i] -= old.x[i])
// These depend on the order of the elements.
KERNEL(placed, for (int i = 0; i < 256; ++i) c.x[i] += c.row(i) * old.x[i])
KERNEL(indexed, for (int i = 0; i < 256; ++i) c.x[i] += a[i])
KERNEL(running, for (int i = 0; i < 255; ++i) c.x[i + 1] += c.x[i])

// Arrays of fragments stay in memory, but need no shuffle either.
extern "C" [[gnu::noinline]] void quarters(float *out, const float *a,
                                           const float *b, int depth) {
  fragment<matrix_a, 16, 16, 16, float, row_major> left[2];
  fragment<matrix_b, 16, 16, 16, float, row_major> right[2];
  sums c[2][2], old;
  for (auto &row : c)
    for (sums &tile : row)
      fill_fragment(tile, 0);
  for (int k = 0; k < depth; k += 16) {
    for (int i = 0; i < 2; ++i) {
      load_matrix_sync(left[i], a + 16 * 32 * i + k, 32);
      load_matrix_sync(right[i], b + 32 * k + 16 * i, 32);
    }
#pragma nounroll
    for (int i = 0; i < 4; ++i)
      mma_sync(c[i / 2][i % 2], left[i / 2], right[i % 2], c[i / 2][i % 2]);
  }
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      float *corner = out + 16 * (32 * i + j);
      load_matrix_sync(old, corner, 32, mem_row_major);
      for (int e = 0; e < old.num_elements; ++e)
        old.x[e] = 2 * c[i][j].x[e] - old.x[e];
      store_matrix_sync(corner, old, 32, mem_row_major);
    }
  }
}

#ifndef KERNELS
int main() {
  static float a[32 * 32], b[32 * 32], out[32 * 32];
  for (int i = 0; i < 32 * 32; ++i)
    a[i] = i % 7 - 3, b[i] = i % 11 - 5;
  decltype(clamped) *kernels[] = {clamped, biased,  spread,
                                  placed,  indexed, running};
  const int sizes[][3] = {{16, 16, 32}, {20, 16, 21}, {5, 16, 16},
                          {16, 3, 32},  {16, 16, 0},  {-1, 16, 16}};
  for (int which = 0; which < 6; ++which) {
    for (auto [rows, cols, depth] : sizes) {
      for (int i = 0; i < 32 * 32; ++i)
        out[i] = i % 13;
      kernels[which](out, a, b, depth, {rows, cols});
      float total = 0;
      for (int j = 0; j < 32; ++j) {
        for (int i = 0; i < 32; ++i) {
          float old = (32 * i + j) % 13, wanted = old;
          if (i < rows && i < 16 && j < cols) {
            float sum = 0;
            for (int k = 0; k < depth; ++k)
              sum += a[32 * i + k] * b[32 * k + j];
            float all[] = {
                __builtin_fminf(__builtin_fmaxf(2 * sum + old, 0), 90),
                sum * a[depth + i] + b[j],
                sum - b[j],
                sum + i * old,
                sum + a[16 * j + i],
                total += sum};
            wanted = all[which];
          }
          if (out[32 * i + j] != wanted)
            return 1 + which;
        }
      }
    }
  }

  for (int i = 0; i < 32 * 32; ++i)
    out[i] = i;
  quarters(out, a, b, 32);
  for (int i = 0; i < 32 * 32; ++i) {
    float sum = 0;
    for (int k = 0; k < 32; ++k)
      sum += a[i / 32 * 32 + k] * b[32 * k + i % 32];
    if (out[i] != 2 * sum - i)
      return 10;
  }
}
#endif
