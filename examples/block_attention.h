//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Causal attention on <tessera/block.h>: O = softmax(Q Kᵀ / sqrt(Head)) V. A
/// job takes 128 queries through the keys before them. The scores never leave
/// their registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_BLOCK_ATTENTION_H
#define TESSERA_EXAMPLES_BLOCK_ATTENTION_H

#include <tessera/block.h>

namespace block = tessera::block;

template <class T, int Head, int Keys> struct attention {
  using team = block::team<256, block::whole_rows>;
  static constexpr int queries = 128;
  block::tensor<const T, queries, Head> q;
  block::tensor<const T, Keys, Head> k, v;
  block::tensor<T, queries, Head> o;
  /// log2(e) / sqrt(Head), for exp2.
  float scale;

  struct resident {
    block::tile<T, queries, Head> q;
  };
  struct stage {
    block::tile<T, Keys, Head> k, v;
  };

  // Jobs differ in length, so the GPU deals them out, the longest first.
  static constexpr bool persistent = false;
  block::grid jobs() const { return {q.tiles_down(), 1, q.batches()}; }
  __device__ int tile_of(block::job j) const {
    return q.tiles_down() - 1 - j.row;
  }
  __device__ int steps(block::job j) const {
    return min((tile_of(j) + 1) * (queries / Keys), k.tiles_down());
  }

  __device__ void load(block::loader in, block::job j, resident &r) const {
    in.copy(r.q, q, tile_of(j), 0, j.batch);
  }
  __device__ void load(block::loader in, block::job j, int step,
                       stage &s) const {
    in.copy(s.k, k, step, 0, j.batch);
    in.copy(s.v, v, step, 0, j.batch);
  }

  __device__ void compute(block::job j, const resident &r,
                          block::steps<stage> in) const {
    team::accumulator<float, queries, Head> output{}, factors;
    team::per_row<float, queries> peak, total{};
    for (float &x : peak.x)
      x = -__builtin_inff();

    for (const stage &s : in) {
      team::accumulator<float, queries, Keys> score{}, peaks;
      mma(score, r.q, transposed(s.k));
      // How far the first key lies after the first query.
      if (int ahead = in.index() * Keys - tile_of(j) * queries; ahead > -Keys)
        for (int i = 0; i < score.num_elements; ++i)
          if (ahead + score.col(i) > score.row(i))
            score.x[i] = -__builtin_inff();

      // Online softmax: what was summed under the old peak decays to the new.
      team::per_row<float, queries> highest, decay, sum;
      reduce_rows(highest, score, block::reduce_op::max);
      for (int i = 0; i < peak.num_elements; ++i) {
        float next = __builtin_fmaxf(peak.x[i], highest.x[i] * scale);
        decay.x[i] = block::fast_exp2(peak.x[i] - next);
        peak.x[i] = next;
      }
      broadcast_rows(peaks, peak);
      for (int i = 0; i < score.num_elements; ++i)
        score.x[i] = block::fast_exp2(score.x[i] * scale - peaks.x[i]);
      reduce_rows(sum, score, block::reduce_op::sum);
      for (int i = 0; i < total.num_elements; ++i)
        total.x[i] = total.x[i] * decay.x[i] + sum.x[i];
      broadcast_rows(factors, decay);
      for (int i = 0; i < output.num_elements; ++i)
        output.x[i] *= factors.x[i];

      team::accumulator<T, queries, Keys> weight;
      convert(weight, score);
      mma(output, weight, s.v);
    }

    for (float &x : total.x)
      x = 1 / x;
    broadcast_rows(factors, total);
    for (int i = 0; i < output.num_elements; ++i)
      output.x[i] *= factors.x[i];
    store(o, output, tile_of(j), 0, j.batch);
  }
};

/// Each matrix is `[heads][length][Head]`.
template <int Head, class T>
block::status launch_attention(const T *q, const T *k, const T *v, T *o,
                               int heads, int length) {
  auto all = [=](auto *p) {
    return block::view(p, length, Head, Head, heads, 1LL * length * Head);
  };
  return block::launch<attention<T, Head, 128>, attention<T, Head, 64>,
                       attention<T, Head, 32>>(
      nullptr, all(q), all(k), all(v), all(o),
      1.44269504 / __builtin_sqrt(Head));
}

#endif // TESSERA_EXAMPLES_BLOCK_ATTENTION_H
