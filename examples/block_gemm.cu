//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the GEMM of block_gemm.h, as CUDA or as HIP, and checks it.
///
///     tessera-sim --arch=sm_90a examples/block_gemm.cu [-- M N K]
///
//===----------------------------------------------------------------------===//

#include "gpu_runtime.h"

#include "block_gemm.h"

static bool check(int m, int n, int k) {
  auto *a = random_values<_Float16>(size_t(m) * k);
  auto *b = random_values<_Float16>(size_t(n) * k);
  auto *c = random_values<float>(size_t(m) * n);
  require(launch_gemm(a, b, c, m, n, k));
  finish();

  int wrong = 0;
  for (size_t at = 0; at < size_t(m) * n; at += sampling(double(m) * n * k)) {
    double sum = 0;
    for (size_t i = 0; i < size_t(k); ++i)
      sum += double(float(a[at / n * k + i]) * float(b[at % n * k + i]));
    wrong += !(__builtin_fabs(c[at] - sum) <= 1e-6 * k);
  }
  printf("GEMM %dx%dx%d: %s\n", m, n, k, wrong ? "WRONG" : "correct");
  return !wrong;
}

int main(int argc, char **argv) {
  if (argc == 4)
    return !check(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));
  // Whole and ragged tiles with aligned rows; then nothing aligned.
  return !(check(200, 264, 328) && check(70, 131, 45));
}
