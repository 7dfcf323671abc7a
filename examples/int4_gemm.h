//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// C = A * W on any GPU, where W has 4-bit weights with a scale and a zero
/// point for each group along K. A is row-major, in `_Float16` or `__bf16`, and
/// C row-major, in `float`.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_INT4_GEMM_H
#define TESSERA_EXAMPLES_INT4_GEMM_H

#include "gpu_runtime.h"

#include <tessera/wmma.h>

namespace int4_gemm {

namespace wmma = tessera::wmma;
using pair = tessera::packed<tessera::u4>;

/// A K x N matrix. K and `group` are multiples of 64.
template <class T> struct weights {
  /// Column-major, after wmma::interleave.
  const pair *codes;
  /// Row-major, with a row for each group.
  const T *scales;
  const unsigned char *zeros;
  int group;
};

// The waves lie side by side, so a block widens each weight once.
constexpr int waves = 4, rows = 64, wave_cols = 32, cols = waves * wave_cols,
              depth = 64, stages = 3;

template <class T> struct stage {
  wmma::shared_tile<T, rows, depth> a;
  wmma::shared_tile<pair, cols, depth> codes;
  wmma::shared_tile<T, 1, cols> scales;
  wmma::shared_tile<unsigned char, 1, cols> zeros;
};

template <class Use, class T, class Layout = void>
using strip = wmma::fragment<Use, 16, wave_cols, depth, T, Layout>;

template <class T>
__global__ void __launch_bounds__(waves *wmma::wave_size)
    kernel(const T *a, weights<T> w, float *c, int m, int n, int k) {
  constexpr int threads = waves * wmma::wave_size;
  __shared__ stage<T> ring[stages];
  int row = blockIdx.y * rows, col = blockIdx.x * cols;
  int wave_col = threadIdx.x / wmma::wave_size * wave_cols;

  size_t group = col;
  int group_end = w.group;
  auto fetch = [&](stage<T> &to, int from) {
    if (from == group_end)
      group += n, group_end += w.group;
    if (from < k) {
      wmma::copy_async<threads>(to.a, a + size_t(row) * k + from, k,
                                threadIdx.x, {m - row, depth});
      wmma::copy_async<threads>(to.codes,
                                w.codes + (size_t(col) * k + from) / 2, k,
                                threadIdx.x, {n - col, depth});
      wmma::copy_async<threads>(to.scales, w.scales + group, 0, threadIdx.x,
                                {1, n - col});
      wmma::copy_async<threads>(to.zeros, w.zeros + group, 0, threadIdx.x,
                                {1, n - col});
    }
    wmma::copy_commit();
  };
  for (int i = 0; i < stages - 1; ++i)
    fetch(ring[i], i * depth);

  strip<wmma::accumulator, float> sums[rows / 16] = {};
  for (int from = 0, now = 0; from < k; from += depth) {
    wmma::copy_wait<stages - 2>();
    __syncthreads();
    fetch(ring[(now + stages - 1) % stages], from + (stages - 1) * depth);

    const stage<T> &s = ring[now];
    strip<wmma::matrix_b, tessera::u4, wmma::interleaved> codes;
    strip<wmma::scale_b<depth>, T> scales;
    strip<wmma::scale_b<depth>, unsigned char> zeros;
    strip<wmma::matrix_b, T, wmma::col_major> right;
    wmma::load_matrix_sync(codes, s.codes.at(wave_col, 0), s.codes.stride);
    wmma::load_matrix_sync(scales, s.scales.at(0, wave_col), cols,
                           wmma::mem_row_major);
    wmma::load_matrix_sync(zeros, s.zeros.at(0, wave_col), cols,
                           wmma::mem_row_major);
    wmma::dequantize(right, codes, scales, zeros);
#pragma unroll
    for (int i = 0; i < rows / 16; ++i) {
      strip<wmma::matrix_a, T, wmma::row_major> left;
      wmma::load_matrix_sync(left, s.a.at(16 * i, 0), s.a.stride);
      wmma::mma_sync(sums[i], left, right, sums[i]);
    }
    now = (now + 1) % stages;
  }

  col += wave_col;
#pragma unroll
  for (int i = 0; i < rows / 16; ++i, row += 16)
    wmma::store_matrix_sync(c + size_t(row) * n + col, sums[i], n,
                            wmma::mem_row_major, {m - row, n - col});
}

template <class T>
void launch(const T *a, weights<T> w, float *c, int m, int n, int k) {
  if (k % depth || w.group <= 0 || w.group % depth) {
    fprintf(stderr, "K and the group must be multiples of %d\n", depth);
    exit(2);
  }
  dim3 grid(blocks_for(n, cols), blocks_for(m, rows));
  kernel<<<grid, waves * device().warpSize>>>(a, w, c, m, n, k);
}

} // namespace int4_gemm

#endif // TESSERA_EXAMPLES_INT4_GEMM_H
