//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the GEMM of gemm.h, as CUDA or as HIP, and checks every element.
///
///     tessera-sim --arch=gfx1100 examples/gemm.cu [-- M N K]
///
//===----------------------------------------------------------------------===//

#include "gemm.h"

template <class T> bool check(const char *type, int m, int n, int k) {
  T *a = random_values<T>(size_t(m) * k), *b = random_values<T>(size_t(k) * n);
  float *c = random_values<float>(size_t(m) * n);

  gemm::launch(a, b, c, m, n, k);
  finish();

  int wrong = 0;
  for (size_t row = 0; row < size_t(m); ++row) {
    for (size_t col = 0; col < size_t(n); ++col) {
      double sum = 0;
      for (size_t i = 0; i < size_t(k); ++i)
        sum += double(float(a[row * k + i]) * float(b[col * k + i]));
      wrong += !(__builtin_fabs(c[row * n + col] - sum) <= 1e-6 * k);
    }
  }
  printf("%s GEMM %dx%dx%d: %s\n", type, m, n, k, wrong ? "WRONG" : "correct");
  return !wrong;
}

int main(int argc, char **argv) {
  if (argc == 4) {
    int m = atoi(argv[1]), n = atoi(argv[2]), k = atoi(argv[3]);
    return !(check<_Float16>("f16", m, n, k) && check<__bf16>("bf16", m, n, k));
  }
  // Whole and ragged tiles with aligned rows; then nothing aligned.
  return !(check<_Float16>("f16", 150, 136, 136) &&
           check<__bf16>("bf16", 70, 131, 45));
}
