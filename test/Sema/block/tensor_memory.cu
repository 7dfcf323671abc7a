// Accumulators that do not fit tensor memory are an error at a product's line, with no debug information.
// REQUIRES: clang-20+
// DEFINE: %{compile} = %cuda_device -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h \
// DEFINE:   -O2 -S -o /dev/null --cuda-feature=+ptx88 %s
// RUN: not %{compile} --offload-arch=sm_100a -DCOUNT=3 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %{compile} --offload-arch=sm_100a -DCOUNT=2
// RUN: %{compile} --offload-arch=sm_120a -DCOUNT=3

#include <tessera/block.h>

namespace block = tessera::block;

struct kernel {
  using team = block::team<512>;
  block::tensor<const _Float16, 128, 16> a;
  block::tensor<const _Float16, 192, 16> b;
  block::tensor<float, 128, 192> c;
  struct stage {
    block::tile<_Float16, 128, 16> a;
    block::tile<_Float16, 192, 16> b[COUNT];
  };
  __device__ int steps(block::job) const { return a.tiles_across(); }
  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, j.row, k);
    for (int i = 0; i < COUNT; ++i)
      in.copy(s.b[i], b, i, k);
  }
  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, 128, 192> sums[COUNT] = {};
    for (const stage &s : in)
#pragma unroll
      for (int i = 0; i < COUNT; ++i)
        // CHECK: tensor_memory.cu:[[#@LINE+1]]:9: error: {{.*}} need 576 columns of tensor memory, but sm_100a has 512
        mma(sums[i], s.a, transposed(s.b[i]));
#pragma unroll
    for (int i = 0; i < COUNT; ++i)
      store(c, sums[i], j.row, i);
  }
};

block::status run(block::matrix_view<const _Float16> in, block::matrix_view<float> out) {
  return block::launch<kernel>({1}, nullptr, in, in, out);
}
