// With tensor memory, a job's products run during the epilogue of the job before. This epilogue waits until
// the next job's last step is being loaded, for which its earlier steps must have been multiplied.
// REQUIRES: clang-20+
// RUN: %simulate --arch=sm_100a %s
// RUN: not %simulate --arch=sm_90a %s 2>&1 | FileCheck %s
// CHECK: deadlock

#include "../../../examples/gpu_runtime.h"
#include <algorithm>
#include <tessera/block.h>

namespace block = tessera::block;
constexpr int jobs = 16, depth = 6, resident_blocks = 8;
__shared__ volatile int loading;

struct kernel {
  using team = block::team<256>;
  static constexpr int stages = 2;
  block::tensor<const _Float16, 128, 64> a;
  block::tensor<const _Float16, 256, 64> b;
  block::tensor<float, 128, 256> c;
  struct stage {
    block::tile<_Float16, 128, 64> a;
    block::tile<_Float16, 256, 64> b;
  };
  __device__ int steps(block::job) const { return a.tiles_across(); }
  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    loading = j.batch * depth + k;
    in.copy(s.a, a, 0, k);
    in.copy(s.b, b, 0, k);
  }
  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, 128, 256> sum{};
    for (const stage &s : in)
      mma(sum, s.a, transposed(s.b));
    if (int next = j.batch + resident_blocks; next < c.batches())
      while (loading < (next + 1) * depth - 1) {
      }
    store(c, sum, 0, 0, j.batch);
  }
};

int main() {
  auto *in = allocate<_Float16>(64 * depth);
  auto *out = allocate<float>(jobs);
  std::fill_n(in, 64 * depth, 1);
  auto row = block::view(in, 1, 64 * depth, 64 * depth);
  require(block::launch<kernel>({1, 1, jobs}, nullptr, row, row,
                                block::view(out, 1, 1, 1, jobs, 1)));
  finish();
  return std::count(out, out + jobs, 64 * depth) != jobs;
}
