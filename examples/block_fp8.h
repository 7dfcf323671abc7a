//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Two GEMMs on 8-bit floats, each one source for all GPUs. A and C are
/// row-major, and B is column-major.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_BLOCK_FP8_H
#define TESSERA_EXAMPLES_BLOCK_FP8_H

#include <tessera/block.h>

namespace block = tessera::block;

/// Each row of A and each column of B has a `float` scale.
template <class T, int M, int N, int K, class Out> struct fp8_gemm {
  using team = block::team<256>;
  static constexpr int cluster = 2;
  block::tensor<const T, M, K> a;
  block::tensor<const T, N, K> b;
  const float *a_scales, *b_scales;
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
    for (int i = 0; i < sum.num_elements; ++i)
      sum.x[i] *= a_scales[min(j.row * M + sum.row(i), c.rows() - 1)] *
                  b_scales[min(j.col * N + sum.col(i), c.cols() - 1)];
    store(c, sum, j.row, j.col);
  }
};

template <class T, class Out>
block::status launch_fp8_gemm(const T *a, const T *b, const float *a_scales,
                              const float *b_scales, Out *c, int m, int n,
                              int k) {
  return block::launch<fp8_gemm<T, 128, 256, 128, Out>,
                       fp8_gemm<T, 128, 128, 128, Out>,
                       fp8_gemm<T, 128, 128, 64, Out>>(
      nullptr, block::view(a, m, k, k), block::view(b, n, k, k), a_scales,
      b_scales, block::view(c, m, n, n));
}

/// Each 32 elements along K have an `e8m0` scale: MXFP8, or MXFP4 if `T` is
/// `packed<e2m1>`.
template <class T, int M, int N, int K, class Out> struct mx_gemm {
  using team = block::team<256>;
  static constexpr int cluster = 2;
  block::tensor<const T, M, K> a;
  block::tensor<const T, N, K> b;
  block::tensor<const tessera::e8m0, M, K / 32> a_scales;
  block::tensor<const tessera::e8m0, N, K / 32> b_scales;
  block::tensor<Out, M, N> c;
  struct stage {
    block::tile<T, M, K> a;
    block::tile<T, N, K> b;
    block::scales<tessera::e8m0, M, K / 32> a_scales;
    block::scales<tessera::e8m0, N, K / 32> b_scales;
  };

  block::grid jobs() const { return {c.tiles_down(), c.tiles_across()}; }
  __device__ int steps(block::job) const { return a.tiles_across(); }

  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, j.row, k);
    in.copy(s.b, b, j.col, k);
    in.copy(s.a_scales, a_scales, j.row, k);
    in.copy(s.b_scales, b_scales, j.col, k);
  }

  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, M, N> sum{};
    for (const stage &s : in)
      mma(sum, s.a, s.a_scales, transposed(s.b), s.b_scales);
    store(c, sum, j.row, j.col);
  }
};

template <class T, class Out>
block::status
launch_mx_gemm(const T *a, const T *b, const tessera::e8m0 *a_scales,
               const tessera::e8m0 *b_scales, Out *c, int m, int n, int k) {
  int blocks = (k + 31) / 32;
  return block::launch<mx_gemm<T, 128, 128, 128, Out>,
                       mx_gemm<T, 128, 64, 128, Out>,
                       mx_gemm<T, 64, 64, 128, Out>>(
      nullptr, block::view(a, m, k, k), block::view(b, n, k, k),
      block::view(a_scales, m, blocks, blocks),
      block::view(b_scales, n, blocks, blocks), block::view(c, m, n, n));
}

#endif // TESSERA_EXAMPLES_BLOCK_FP8_H
