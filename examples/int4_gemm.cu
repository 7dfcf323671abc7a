//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the GEMM of int4_gemm.h, as CUDA or as HIP, and checks it.
///
///     tessera-sim --arch=sm_80 examples/int4_gemm.cu [-- M N K]
///
//===----------------------------------------------------------------------===//

#include "int4_gemm.h"

#include <vector>

using int4_gemm::pair;

template <class T> static bool check(const char *type, int m, int n, int k) {
  constexpr int group = 128;
  size_t groups = size_t(blocks_for(k, group)) * n;
  auto *a = random_values<T>(size_t(m) * k), *scales = random_values<T>(groups);
  auto *c = random_values<float>(size_t(m) * n);
  auto *zeros = allocate<unsigned char>(groups);
  for (size_t i = 0; i < groups; ++i)
    zeros[i] = rand() % 16;
  std::vector<pair> plain(size_t(n) * k / 2);
  for (pair &two : plain)
    two = pair::from_bits(rand());
  auto *codes = allocate<pair>(plain.size());
  if (!tessera::wmma::interleave(codes, plain.data(), size_t(n) * k)) {
    fputs("K must be a multiple of 64\n", stderr);
    return false;
  }
  int4_gemm::launch(a, {codes, scales, zeros, group}, c, m, n, k);
  finish();

  int wrong = 0;
  for (size_t at = 0; at < size_t(m) * n; at += sampling(double(m) * n * k)) {
    double sum = 0;
    for (size_t i = 0, col = at % n; i < size_t(k); ++i) {
      size_t own = i / group * n + col;
      int code = int(plain[(col * k + i) / 2][i % 2]);
      T weight = T(float(code - zeros[own]) * float(scales[own]));
      sum += double(float(a[at / n * k + i]) * float(weight));
    }
    wrong += !(__builtin_fabs(c[at] - sum) <= 1e-5 * k);
  }
  printf("%s by u4 GEMM %dx%dx%d: %s\n", type, m, n, k,
         wrong ? "WRONG" : "correct");
  return !wrong;
}

int main(int argc, char **argv) {
  if (argc == 4)
    return !check<_Float16>("f16", atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));
  return !(check<_Float16>("f16", 72, 272, 320) &&
           check<__bf16>("bf16", 5, 131, 128));
}
