//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Fused attention, forward: O = softmax(Q Kᵀ / sqrt(64)) V, on any GPU with a
/// known fragment layout. The scores never leave their registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_ATTENTION_H
#define TESSERA_EXAMPLES_ATTENTION_H

#include "gpu_runtime.h"

#include <tessera/wmma.h>

namespace attention {

namespace wmma = tessera::wmma;

// Each of a block's four waves takes 16 queries through the keys, 32 at a time.
constexpr int waves = 4, head = 64, wave_queries = 16, keys = 32;
constexpr int block_queries = waves * wave_queries, resident_blocks = 4;

template <class Use, class T, class Layout = void>
using score_fragment = wmma::fragment<Use, wave_queries, keys, head, T, Layout>;
template <class Use, class T, class Layout = void>
using output_fragment =
    wmma::fragment<Use, wave_queries, head, keys, T, Layout>;

/// Calls `f(i)` for each of a lane's elements.
template <class Fragment, class F>
__device__ __forceinline__ void each(const Fragment &, F f) {
#pragma unroll
  for (int i = 0; i < Fragment::num_elements; ++i)
    f(i);
}

template <class T>
__global__ void __launch_bounds__(waves *wmma::wave_size, resident_blocks)
    kernel(const T *q, const T *k, const T *v, T *o, int length, bool causal) {
  constexpr int threads = waves * wmma::wave_size;
  // log2(e) / sqrt(head), for exp2.
  constexpr float scale = 1.44269504f / 8;
  __shared__ wmma::shared_tile<T, keys, head> key_tile[2], value_tile[2];

  size_t base = size_t(blockIdx.y) * length * head;
  int block_first = blockIdx.x * block_queries;
  int first = block_first + threadIdx.x / wmma::wave_size * wave_queries;
  int end = causal && block_first + block_queries < length
                ? block_first + block_queries
                : length;

  auto fetch = [&](int from) {
    size_t offset = base + size_t(from) * head;
    wmma::extent left{length - from, head};
    wmma::copy_async<threads>(key_tile[from / keys & 1], k + offset, head,
                              threadIdx.x, left);
    wmma::copy_async<threads>(value_tile[from / keys & 1], v + offset, head,
                              threadIdx.x, left);
    wmma::copy_commit();
  };
  fetch(0);

  wmma::extent own{length - first, head};
  score_fragment<wmma::matrix_a, T, wmma::row_major> query;
  wmma::load_matrix_sync(query, q + base + size_t(first) * head, head, own);

  output_fragment<wmma::accumulator, float> output, factors;
  score_fragment<wmma::per_row, float> peak, total;
  wmma::fill_fragment(output, 0.0f);
  wmma::fill_fragment(peak, -__builtin_inff());
  wmma::fill_fragment(total, 0.0f);

  for (int from = 0; from < end; from += keys) {
    wmma::copy_wait();
    __syncthreads();
    if (from + keys < end)
      fetch(from + keys);

    score_fragment<wmma::matrix_b, T, wmma::col_major> key;
    score_fragment<wmma::accumulator, float> score, peaks;
    wmma::load_matrix_sync(key, key_tile[from / keys & 1].data,
                           key_tile->stride);
    wmma::fill_fragment(score, 0.0f);
    wmma::mma_sync(score, query, key, score);
    if (from + keys > length || (causal && from + keys > first))
      each(score, [&](int i) {
        int at = from + score.col(i);
        if (at >= length || (causal && at > first + score.row(i)))
          score.x[i] = -__builtin_inff();
      });

    // Online softmax: what was summed under the old peak decays to the new one.
    score_fragment<wmma::per_row, float> highest, decay, sum;
    wmma::reduce_rows(highest, score, wmma::reduce_op::max);
    each(peak, [&](int i) {
      float next = __builtin_fmaxf(peak.x[i], highest.x[i] * scale);
      decay.x[i] = wmma::fast_exp2(peak.x[i] - next);
      peak.x[i] = next;
    });
    wmma::broadcast_rows(peaks, peak);
    each(score, [&](int i) {
      score.x[i] = wmma::fast_exp2(score.x[i] * scale - peaks.x[i]);
    });
    wmma::reduce_rows(sum, score, wmma::reduce_op::sum);
    each(total,
         [&](int i) { total.x[i] = total.x[i] * decay.x[i] + sum.x[i]; });
    wmma::broadcast_rows(factors, decay);
    each(output, [&](int i) { output.x[i] *= factors.x[i]; });

    output_fragment<wmma::matrix_a, T, wmma::row_major> weight;
    output_fragment<wmma::matrix_b, T, wmma::row_major> value;
    wmma::convert(weight, score);
    wmma::load_matrix_sync(value, value_tile[from / keys & 1].data,
                           value_tile->stride);
    wmma::mma_sync(output, weight, value, output);
  }

  each(total, [&](int i) { total.x[i] = 1 / total.x[i]; });
  wmma::broadcast_rows(factors, total);
  each(output, [&](int i) { output.x[i] *= factors.x[i]; });
  output_fragment<wmma::accumulator, T> result;
  wmma::convert(result, output);
  wmma::store_matrix_sync(o + base + size_t(first) * head, result, head,
                          wmma::mem_row_major, own);
}

/// Each matrix is `[heads][length][head]`.
template <class T>
void launch(const T *q, const T *k, const T *v, T *o, int heads, int length,
            bool causal) {
  dim3 grid(blocks_for(length, block_queries), heads);
  kernel<<<grid, waves * device().warpSize>>>(q, k, v, o, length, causal);
}

} // namespace attention

#endif // TESSERA_EXAMPLES_ATTENTION_H
