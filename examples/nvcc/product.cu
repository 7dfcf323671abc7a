//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The one file that Clang compiles.
///
//===----------------------------------------------------------------------===//

#include "product.h"

#include <tessera/block.h>

namespace block = tessera::block;

struct gemm {
  using team = block::team<256>;
  block::tensor<const __half, 128, 64> a, b;
  block::tensor<float, 128, 128> c;
  struct stage {
    block::tile<__half, 128, 64> a, b;
  };

  block::grid jobs() const { return {c.tiles_down(), c.tiles_across()}; }
  __device__ int steps(block::job) const { return a.tiles_across(); }

  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, j.row, k);
    in.copy(s.b, b, j.col, k);
  }

  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, 128, 128> sum{};
    for (const stage &s : in)
      mma(sum, s.a, transposed(s.b));
    store(c, sum, j.row, j.col);
  }
};

cudaError_t product(float *c, const __half *a, const __half *b, int m, int n,
                    int k, cudaStream_t stream) {
  return block::launch<gemm>(stream, block::view(a, m, k, k),
                             block::view(b, n, k, k), block::view(c, m, n, n));
}
