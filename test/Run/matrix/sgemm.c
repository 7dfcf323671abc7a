// The examples give right results; the GEMM also at the edges of its blocks.
// RUN: %clang -O2 -march=native -I %root/examples %s %root/examples/sgemm.c -o %t && %t
// RUN: %clang -O2 -DN=19 %root/examples/cpu_product.c -o %t && %t | grep "result checked"
#include "sgemm.h"
#include <assert.h>
#include <stdlib.h>

enum { M = 270, N = 19, K = 300, LD = 301 };
static float a[K][LD], b[N][LD], c[N][LD];

int main(void) {
  for (int i = 0; i < LD; ++i) {
    for (int k = 0; k < K; ++k)
      a[k][i] = rand() % 7 - 3;
    for (int j = 0; j < N; ++j)
      b[j][i] = rand() % 7 - 3, c[j][i] = i;
  }
  sgemm(M, N, K, *a, LD, *b, LD, *c, LD);
  for (int j = 0; j < N; ++j) {
    for (int i = 0; i < LD; ++i) {
      float sum = i;
      for (int k = 0; k < K && i < M; ++k)
        sum += a[k][i] * b[j][k];
      assert(c[j][i] == sum);
    }
  }
}
