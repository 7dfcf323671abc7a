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

// A block of four waves computes 128x128 sums, 32 terms at a time. While it
// multiplies one stage, the next two are on their way.
constexpr int waves = 4, block_size = 128, wave_tile = 64, depth = 32,
              stages = 3;

// As many as fit the shared memory of an H100's multiprocessor.
constexpr int resident_blocks = 3;

template <class T> struct stage {
  wmma::shared_tile<T, block_size, depth> a, b;
};

template <class T>
__global__ void __launch_bounds__(waves *wmma::wave_size, resident_blocks)
    kernel(const T *a, const T *b, float *c, int m, int n, int k) {
  constexpr int threads = waves * wmma::wave_size;
  extern __shared__ __attribute__((aligned(32))) char memory[];
  auto *ring = reinterpret_cast<stage<T> *>(memory);

  int row = blockIdx.y * block_size, col = blockIdx.x * block_size;
  int wave = threadIdx.x / wmma::wave_size;
  int wave_row = wave / 2 * wave_tile, wave_col = wave % 2 * wave_tile;

  auto fetch = [&](stage<T> &to, int from) {
    if (from < k) {
      wmma::copy_async<threads>(to.a, a + size_t(row) * k + from, k,
                                threadIdx.x, {m - row, k - from});
      wmma::copy_async<threads>(to.b, b + size_t(col) * k + from, k,
                                threadIdx.x, {n - col, k - from});
    }
    wmma::copy_commit();
  };
  for (int i = 0; i < stages - 1; ++i)
    fetch(ring[i], i * depth);

  wmma::fragment<wmma::accumulator, wave_tile, wave_tile, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int from = 0, now = 0, spare = stages - 1; from < k; from += depth) {
    wmma::copy_wait<stages - 2>();
    __syncthreads();
    fetch(ring[spare], from + (stages - 1) * depth);
#pragma unroll
    for (int i = 0; i < depth; i += 16) {
      wmma::fragment<wmma::matrix_a, wave_tile, wave_tile, 16, T,
                     wmma::row_major>
          left;
      wmma::fragment<wmma::matrix_b, wave_tile, wave_tile, 16, T,
                     wmma::col_major>
          right;
      wmma::load_matrix_sync(left, ring[now].a.at(wave_row, i), ring->a.stride);
      wmma::load_matrix_sync(right, ring[now].b.at(wave_col, i),
                             ring->b.stride);
      wmma::mma_sync(sum, left, right, sum);
    }
    spare = now;
    now = now + 1 == stages ? 0 : now + 1;
  }

  row += wave_row;
  col += wave_col;
  wmma::store_matrix_sync(c + size_t(row) * n + col, sum, n,
                          wmma::mem_row_major, {m - row, n - col});
}

template <class T>
void launch(const T *a, const T *b, float *c, int m, int n, int k) {
  constexpr int shared_bytes = stages * sizeof(stage<T>);
  require(GPU(FuncSetAttribute)(reinterpret_cast<const void *>(kernel<T>),
                                GPU(FuncAttributeMaxDynamicSharedMemorySize),
                                shared_bytes));
  dim3 grid(blocks_for(n, block_size), blocks_for(m, block_size));
  kernel<<<grid, waves * device().warpSize, shared_bytes>>>(a, b, c, m, n, k);
}

} // namespace gemm

#endif // TESSERA_EXAMPLES_GEMM_H
