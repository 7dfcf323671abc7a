//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// C = A * B on <tessera/block.h>, as one source for all GPUs. A and C are
/// row-major, and B is column-major.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_BLOCK_GEMM_H
#define TESSERA_EXAMPLES_BLOCK_GEMM_H

#include <tessera/block.h>

namespace block = tessera::block;

template <class T, int M, int N, int K, class Out = float> struct gemm {
  using team = block::team<256>;
  static constexpr int cluster = 2;
  block::tensor<const T, M, K> a;
  block::tensor<const T, N, K> b;
  block::tensor<Out, M, N> c;
  struct stage {
    block::tile<T, M, K> a;
    block::tile<T, N, K> b;
  };

  block::grid jobs() const { return {c.tiles_down(), c.tiles_across()}; }
  __device__ int steps(block::job) const { return a.tiles_across(); }

  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, j.row, k);
    in.copy(s.b, b, j.col, k);
  }

  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, M, N> sum{};
    for (const stage &s : in)
      mma(sum, s.a, transposed(s.b));
    store(c, sum, j.row, j.col);
  }
};

/// Each GPU takes the largest of these tiles for which it has three stages.
template <class T, class Out>
block::status launch_gemm(const T *a, const T *b, Out *c, int m, int n, int k) {
  return block::launch<gemm<T, 128, 256, 64, Out>, gemm<T, 128, 128, 64, Out>,
                       gemm<T, 128, 128, 32, Out>>(
      nullptr, block::view(a, m, k, k), block::view(b, n, k, k),
      block::view(c, m, n, n));
}

#endif // TESSERA_EXAMPLES_BLOCK_GEMM_H
