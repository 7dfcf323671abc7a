//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The GEMM of examples/gemm.h as one writes it for nvcc and nvcuda::wmma: the
/// same tiles, stages, padding and edge handling.
///
//===----------------------------------------------------------------------===//

#include "gemm_nvcuda.h"

#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda;

namespace {

constexpr int wave_tile = 64, block_cols = 128, stages = 3, resident_waves = 12;
constexpr int tiles = wave_tile / 16, chunk = 8;

template <int waves, int depth> struct stage {
  static constexpr int block_rows = waves / 2 * wave_tile;
  alignas(32) half a[block_rows][depth + chunk], b[block_cols][depth + chunk];
};

template <int threads, int Rows, int Stride>
__device__ __forceinline__ void copy(half (&to)[Rows][Stride], const half *from,
                                     unsigned ld, int rows, int cols) {
  constexpr int Cols = Stride - chunk, across = Cols / chunk;
  bool is_aligned =
      (reinterpret_cast<size_t>(from) | ld * sizeof(half)) % 16 == 0;
  unsigned row = threadIdx.x / across, col = threadIdx.x % across * chunk;
  from += size_t(row) * ld + col;
  if (__builtin_expect(is_aligned && rows >= Rows && cols >= Cols, true)) {
#pragma unroll
    for (unsigned more = 0; more < Rows; more += threads / across)
      __pipeline_memcpy_async(&to[row + more][col], from + size_t(more) * ld,
                              16);
    return;
  }
#pragma unroll 1
  for (unsigned more = 0; more < Rows; more += threads / across) {
    half *target = &to[row + more][col];
    const half *source = from + size_t(more) * ld;
    int inside = int(row + more) < rows && int(col) < cols ? cols - col : 0;
    if (is_aligned && inside >= chunk) {
      __pipeline_memcpy_async(target, source, 16);
      continue;
    }
#pragma unroll 1
    for (int i = 0; i < chunk; ++i)
      target[i] = i < inside ? source[i] : half(0);
  }
}

using accumulator = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

/// nvcuda::wmma stores only whole, aligned tiles; others pass through `spare`.
__device__ __forceinline__ void store(float *to, const accumulator &sum, int ld,
                                      int rows, int cols, float *spare) {
  if (rows >= 16 && cols >= 16 && ld % 8 == 0)
    return wmma::store_matrix_sync(to, sum, ld, wmma::mem_row_major);
  wmma::store_matrix_sync(spare, sum, 16, wmma::mem_row_major);
  __syncwarp();
#pragma unroll 1
  for (int i = threadIdx.x % 32; i < 256; i += 32)
    if (i / 16 < rows && i % 16 < cols)
      to[size_t(i / 16) * ld + i % 16] = spare[i];
  __syncwarp();
}

template <int waves, int depth>
__global__ void __launch_bounds__(32 * waves, resident_waves / waves)
    kernel(const half *a, const half *b, float *c, int m, int n, int k) {
  extern __shared__ __align__(32) char memory[];
  auto *ring = reinterpret_cast<stage<waves, depth> *>(memory);
  int row = blockIdx.y * stage<waves, depth>::block_rows,
      col = blockIdx.x * block_cols;
  int wave = threadIdx.x / 32, wave_row = wave / 2 * wave_tile,
      wave_col = wave % 2 * wave_tile;

  auto fetch = [&](auto &to, int from) {
    if (from < k) {
      copy<32 * waves>(to.a, a + size_t(row) * k + from, k, m - row, k - from);
      copy<32 * waves>(to.b, b + size_t(col) * k + from, k, n - col, k - from);
    }
    __pipeline_commit();
  };
  for (int i = 0; i < stages - 1; ++i)
    fetch(ring[i], i * depth);

  accumulator sums[tiles * tiles];
#pragma unroll
  for (accumulator &sum : sums)
    wmma::fill_fragment(sum, 0.0f);
  for (int from = 0, now = 0; from < k; from += depth) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    fetch(ring[(now + stages - 1) % stages], from + (stages - 1) * depth);
#pragma unroll
    for (int i = 0; i < depth; i += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>
          left[tiles];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>
          right[tiles];
#pragma unroll
      for (int t = 0; t < tiles; ++t)
        wmma::load_matrix_sync(right[t], &ring[now].b[wave_col + 16 * t][i],
                               depth + chunk);
#pragma unroll
      for (int t = 0; t < tiles; ++t)
        wmma::load_matrix_sync(left[t], &ring[now].a[wave_row + 16 * t][i],
                               depth + chunk);
#pragma unroll
      for (int t = 0; t < tiles * tiles; ++t)
        wmma::mma_sync(sums[t], left[t / tiles], right[t % tiles], sums[t]);
    }
    now = (now + 1) % stages;
  }

  __syncthreads();
#pragma unroll
  for (int t = 0; t < tiles * tiles; ++t) {
    int r = row + wave_row + t / tiles * 16,
        s = col + wave_col + t % tiles * 16;
    store(c + size_t(r) * n + s, sums[t], n, m - r, n - s,
          reinterpret_cast<float *>(memory) + 256 * wave);
  }
}

} // namespace

template <int Waves, int Depth>
void launch_nvcuda_gemm(const void *a, const void *b, float *c, int m, int n,
                        int k) {
  using one = stage<Waves, Depth>;
  constexpr int bytes = stages * sizeof(one);
  cudaFuncSetAttribute(kernel<Waves, Depth>,
                       cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  dim3 grid((n + block_cols - 1) / block_cols,
            (m + one::block_rows - 1) / one::block_rows);
  kernel<Waves, Depth><<<grid, 32 * Waves, bytes>>>(
      static_cast<const half *>(a), static_cast<const half *>(b), c, m, n, k);
}

template void launch_nvcuda_gemm<4, 32>(const void *, const void *, float *,
                                        int, int, int);
template void launch_nvcuda_gemm<8, 64>(const void *, const void *, float *,
                                        int, int, int);
