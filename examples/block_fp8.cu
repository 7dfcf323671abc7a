//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the GEMMs of block_fp8.h, as CUDA or as HIP, and checks them.
///
///     tessera-sim --arch=sm_90a examples/block_fp8.cu [-- M N K]
///
//===----------------------------------------------------------------------===//

#include "block_fp8.h"
#include "gpu_runtime.h"

// gfx942 multiplies tessera::e4m3fnuz natively, and widens other formats.
#ifndef FORMAT
#define FORMAT tessera::e4m3
#endif

using tessera::e8m0;

/// `scale(row, col, i)` is that of each term.
template <class Scale>
static bool is_right(const char *name, const FORMAT *a, const FORMAT *b,
                     const float *c, int m, int n, int k, Scale scale) {
  finish();
  int wrong = 0;
  for (size_t at = 0; at < size_t(m) * n; at += sampling(double(m) * n * k)) {
    double sum = 0, size = 0;
    for (size_t i = 0, row = at / n, col = at % n; i < size_t(k); ++i) {
      double term = double(float(a[row * k + i]) * float(b[col * k + i])) *
                    scale(row, col, i);
      sum += term;
      size += __builtin_fabs(term);
    }
    // Ada and Hopper sum these products with about 14 bits.
    wrong += !(__builtin_fabs(c[at] - sum) <= 1e-3 * size);
  }
  printf("%s GEMM %dx%dx%d: %s\n", name, m, n, k, wrong ? "WRONG" : "correct");
  return !wrong;
}

static bool check(int m, int n, int k) {
  auto *a = random_values<FORMAT>(size_t(m) * k),
       *b = random_values<FORMAT>(size_t(n) * k);
  auto *c = random_values<float>(size_t(m) * n),
       *of_rows = random_values<float>(m), *of_cols = random_values<float>(n);
  require(launch_fp8_gemm(a, b, of_rows, of_cols, c, m, n, k));
  if (!is_right("fp8", a, b, c, m, n, k, [&](size_t row, size_t col, size_t) {
        return double(of_rows[row]) * of_cols[col];
      }))
    return false;

  size_t blocks = blocks_for(k, 32);
  auto *of_a = random_values<e8m0>(m * blocks),
       *of_b = random_values<e8m0>(n * blocks);
  require(launch_mx_gemm(a, b, of_a, of_b, c, m, n, k));
  return is_right("MXFP8", a, b, c, m, n, k,
                  [&](size_t row, size_t col, size_t i) {
                    return double(of_a[row * blocks + i / 32]) *
                           double(of_b[col * blocks + i / 32]);
                  });
}

int main(int argc, char **argv) {
  if (argc == 4)
    return !check(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));
  // Whole and ragged tiles with aligned rows; then nothing aligned.
  return !(check(200, 264, 384) && check(70, 131, 45));
}
