//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks and times one 32x32x32 product. Build it with `clang -O3
/// -march=native`, once adding `-fplugin=libtessera.so` and once adding
/// `-fenable-matrix`; -DN= sets another size.
///
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <time.h>

#ifndef N
#define N 32
#endif

typedef float matrix __attribute__((matrix_type(N, N)));

__attribute__((noinline)) void multiply_add(const matrix *a, const matrix *b,
                                            matrix *c) {
#if __has_builtin(__builtin_matrix_multiply_add)
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
#else
  *c += *a * *b;
#endif
}

// Column-major, like a matrix. Stock Clang is slow to compile subscripts of
// one.
static _Alignas(64) union {
  matrix whole;
  float at[N][N];
} a, b, c;

static double now(void) {
  struct timespec t;
  timespec_get(&t, TIME_UTC);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static int is_right(void) {
  multiply_add(&a.whole, &b.whole, &c.whole);
  for (int j = 0; j < N; ++j) {
    for (int i = 0; i < N; ++i) {
      float sum = 0;
      for (int k = 0; k < N; ++k)
        sum += a.at[k][i] * b.at[j][k];
      if (c.at[j][i] != sum)
        return 0;
    }
  }
  return 1;
}

int main(void) {
  // Sums of small integers are exact in any order.
  for (int j = 0; j < N; ++j) {
    for (int i = 0; i < N; ++i) {
      a.at[j][i] = (i + 3 * j) % 7 - 3;
      b.at[j][i] = (2 * i + j) % 5 - 2;
    }
  }
  if (!is_right()) {
    puts("wrong result");
    return 1;
  }

  int calls = 1 + 10000000 / (N * N * N);
  double best = 1e9;
  for (int round = 0; round < 500; ++round) {
    double start = now();
    for (int i = 0; i < calls; ++i)
      multiply_add(&a.whole, &b.whole, &c.whole);
    double seconds = (now() - start) / calls;
    best = seconds < best ? seconds : best;
  }
  printf("%dx%dx%d float: %.1f GFLOP/s, %.0f ns a product, result checked\n", N,
         N, N, 2e-9 * N * N * N / best, 1e9 * best);
}
