//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// C = A * B for matrices of any size, on any GPU. A is row-major and B
/// column-major, in `_Float16` or `__bf16`; C is row-major, in `float`.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_GEMM_H
#define TESSERA_EXAMPLES_GEMM_H

#include "gpu_runtime.h"

#include <tessera/wmma.h>

namespace gemm {

namespace wmma = tessera::wmma;

// Each wave sums a 64x64 tile, and a block two waves across. While the block
// multiplies one stage, the next two are on their way.
constexpr int wave_tile = 64, block_cols = 2 * wave_tile, stages = 3;

// As many as a multiprocessor has registers for.
constexpr int resident_waves = 12;

/// The operands for `Depth` terms of the sums of a block of `Waves` waves.
template <class T, int Waves, int Depth> struct stage {
  static constexpr int block_rows = Waves / 2 * wave_tile;
  wmma::shared_tile<T, block_rows, Depth> a;
  wmma::shared_tile<T, block_cols, Depth> b;
};

template <class T, int Waves, int Depth>
__global__ void __launch_bounds__(Waves *wmma::wave_size,
                                  resident_waves / Waves)
    kernel(const T *a, const T *b, float *c, int m, int n, int k) {
  constexpr int threads = Waves * wmma::wave_size;
  extern __shared__ __attribute__((aligned(32))) char memory[];
  auto *ring = reinterpret_cast<stage<T, Waves, Depth> *>(memory);

  int row = blockIdx.y * ring->block_rows, col = blockIdx.x * block_cols;
  int wave = threadIdx.x / wmma::wave_size;
  int wave_row = wave / 2 * wave_tile, wave_col = wave % 2 * wave_tile;

  auto fetch = [&](auto &to, int from) {
    if (from < k) {
      wmma::copy_async<threads>(to.a, a + size_t(row) * k + from, k,
                                threadIdx.x, {m - row, k - from});
      wmma::copy_async<threads>(to.b, b + size_t(col) * k + from, k,
                                threadIdx.x, {n - col, k - from});
    }
    wmma::copy_commit();
  };
  for (int i = 0; i < stages - 1; ++i)
    fetch(ring[i], i * Depth);

  wmma::fragment<wmma::accumulator, wave_tile, wave_tile, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int from = 0, now = 0; from < k; from += Depth) {
    wmma::copy_wait<stages - 2>();
    __syncthreads();
    fetch(ring[(now + stages - 1) % stages], from + (stages - 1) * Depth);
#pragma unroll
    for (int i = 0; i < Depth; i += 16) {
      wmma::fragment<wmma::matrix_a, wave_tile, wave_tile, 16, T,
                     wmma::row_major>
          left;
      wmma::fragment<wmma::matrix_b, wave_tile, wave_tile, 16, T,
                     wmma::col_major>
          right;
      wmma::load_matrix_sync(right, ring[now].b.at(wave_col, i),
                             ring->b.stride);
      wmma::load_matrix_sync(left, ring[now].a.at(wave_row, i), ring->a.stride);
      wmma::mma_sync(sum, left, right, sum);
    }
    now = (now + 1) % stages;
  }

  row += wave_row;
  col += wave_col;
  wmma::store_matrix_sync(c + size_t(row) * n + col, sum, n,
                          wmma::mem_row_major, {m - row, n - col});
}

/// The default block needs 60 KB of shared memory. A larger one reads less from
/// the L2 cache for each product: <8, 64> fits an A100 or an H100.
template <int Waves = 4, int Depth = 32, class T>
void launch(const T *a, const T *b, float *c, int m, int n, int k) {
  using one = stage<T, Waves, Depth>;
  constexpr int bytes = stages * sizeof(one);
  require(GPU(FuncSetAttribute)(
      reinterpret_cast<const void *>(kernel<T, Waves, Depth>),
      GPU(FuncAttributeMaxDynamicSharedMemorySize), bytes));
  dim3 grid(blocks_for(n, block_cols), blocks_for(m, one::block_rows));
  kernel<T, Waves, Depth>
      <<<grid, Waves * device().warpSize, bytes>>>(a, b, c, m, n, k);
}

} // namespace gemm

#endif // TESSERA_EXAMPLES_GEMM_H
