//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The GEMM of sgemm.h. Build it with `clang -O2 -march=native
/// -fplugin=libtessera.so -c sgemm.c`.
///
//===----------------------------------------------------------------------===//

#include "sgemm.h"
#include <stdlib.h>
#include <string.h>

// A tile of MR x NR takes three quarters of the vector registers. A sliver of
// B, KC x NR, stays in the first cache, and a block of A, MC x KC, in the
// second.
#if defined(__AVX512F__)
enum { MR = 64, NR = 6 };
#elif defined(__AVX__) || defined(__aarch64__)
enum { MR = 16, NR = 6 };
#else
enum { MR = 8, NR = 4 };
#endif
enum { KC = 256, MC = 256, NC = 256 * NR };

typedef float tile __attribute__((matrix_type(MR, NR)));
typedef float sliver_a __attribute__((matrix_type(MR, KC)));
typedef float sliver_b __attribute__((matrix_type(KC, NR)));

static size_t min(size_t x, size_t y) { return x < y ? x : y; }

static void copy(float *to, size_t to_stride, const float *from,
                 size_t from_stride, size_t rows, size_t columns) {
  for (size_t j = 0; j < columns; ++j)
    memcpy(to + j * to_stride, from + j * from_stride, rows * sizeof(float));
}

// Slivers at the edges are filled up with zeros.
static void pack_a(sliver_a *restrict to, const float *a, size_t lda,
                   size_t rows, size_t depth) {
  if (rows == MR && depth == KC) {
    *to = __builtin_matrix_column_major_load(a, MR, KC, lda);
    return;
  }
  memset(to, 0, sizeof *to);
  copy((float *)to, MR, a, lda, rows, depth);
}

static void pack_b(sliver_b *restrict to, const float *b, size_t ldb,
                   size_t depth, size_t columns) {
  if (depth < KC || columns < NR)
    memset(to, 0, sizeof *to);
  copy((float *)to, KC, b, ldb, depth, columns);
}

static void micro_kernel(const sliver_a *a, const sliver_b *b, float *c,
                         size_t ldc) {
  for (int j = 0; j < NR; ++j)
    for (int i = 0; i < MR; i += 16)
      __builtin_prefetch(c + j * ldc + i, 1);
  static const tile zero;
  tile product = __builtin_matrix_multiply_add(*a, *b, zero);
  __builtin_matrix_column_major_store(
      product + __builtin_matrix_column_major_load(c, MR, NR, ldc), c, ldc);
}

static void edge_kernel(const sliver_a *a, const sliver_b *b, float *c,
                        size_t ldc, size_t rows, size_t columns) {
  float whole[MR * NR] = {0};
  copy(whole, MR, c, ldc, rows, columns);
  micro_kernel(a, b, whole, MR);
  copy(c, ldc, whole, MR, rows, columns);
}

static void multiply_blocks(size_t m, size_t n, const sliver_a *a,
                            const sliver_b *b, float *c, size_t ldc) {
  for (size_t j = 0; j < n; j += NR) {
    for (size_t i = 0; i < m; i += MR) {
      if (i + MR <= m && j + NR <= n)
        micro_kernel(a + i / MR, b + j / NR, c + j * ldc + i, ldc);
      else
        edge_kernel(a + i / MR, b + j / NR, c + j * ldc + i, ldc,
                    min(MR, m - i), min(NR, n - j));
    }
  }
}

void sgemm(size_t m, size_t n, size_t k, const float *a, size_t lda,
           const float *b, size_t ldb, float *c, size_t ldc) {
  sliver_a *block_a = aligned_alloc(64, MC / MR * sizeof(sliver_a));
  sliver_b *block_b = aligned_alloc(64, NC / NR * sizeof(sliver_b));
  if (!block_a || !block_b)
    abort();
  for (size_t jc = 0; jc < n; jc += NC) {
    for (size_t pc = 0; pc < k; pc += KC) {
      size_t columns = min(NC, n - jc), depth = min(KC, k - pc);
      for (size_t j = 0; j < columns; j += NR)
        pack_b(block_b + j / NR, b + (jc + j) * ldb + pc, ldb, depth,
               min(NR, columns - j));
      for (size_t ic = 0; ic < m; ic += MC) {
        size_t rows = min(MC, m - ic);
        for (size_t i = 0; i < rows; i += MR)
          pack_a(block_a + i / MR, a + pc * lda + ic + i, lda,
                 min(MR, rows - i), depth);
        multiply_blocks(rows, columns, block_a, block_b, c + jc * ldc + ic,
                        ldc);
      }
    }
  }
  free(block_a);
  free(block_b);
}
