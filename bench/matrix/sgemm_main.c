//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times examples/sgemm.c beside OpenBLAS, in turns, on one thread.
///
//===----------------------------------------------------------------------===//

#include "sgemm.h"
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { N = 1024, ROUNDS = 60 };
static _Alignas(64) float a[N * N], b[N * N], ours[N * N], theirs[N * N];

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

int main(void) {
  openblas_set_num_threads(1);
  for (int i = 0; i < N * N; ++i) {
    a[i] = rand() % 5 - 2;
    b[i] = rand() % 5 - 2;
  }
  double tessera = 1e9, openblas = 1e9;
  for (int round = 0; round < ROUNDS; ++round) {
    double start = now();
    sgemm(N, N, N, a, N, b, N, ours, N);
    double middle = now();
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, b,
                N, 1, theirs, N);
    double end = now();
    tessera = middle - start < tessera ? middle - start : tessera;
    openblas = end - middle < openblas ? end - middle : openblas;
  }
  // Sums of small integers are exact in any order.
  for (int i = 0; i < N * N; ++i)
    if (ours[i] != theirs[i])
      return fprintf(stderr, "the results differ at element %d\n", i), 1;
  printf("SGEMM %dx%dx%d: Tessera %.1f GFLOP/s, OpenBLAS (%s) %.1f GFLOP/s, "
         "%.2fx\n",
         N, N, N, 2e-9 * N * N * N / tessera, openblas_get_corename(),
         2e-9 * N * N * N / openblas, openblas / tessera);
}
