// A kernel on the SDK's own types, and the launches that are refused.
// RUN: %simulate --arch=sm_90a %s | FileCheck %s
// RUN: %simulate --arch=sm_86 %s | FileCheck %s
// RUN: %simulate --arch=gfx942 %s | FileCheck %s

#include "../../../examples/gpu_runtime.h"
#ifdef __HIP__
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif
#include <cstring>
#include <tessera/block.h>

namespace block = tessera::block;

namespace {

struct gemm {
  using team = block::team<256>;
  block::tensor<const half, 128, 64> a;
  block::tensor<const half, 256, 64> b;
  block::tensor<half, 128, 256> c;
  float alpha;
  struct stage {
    block::tile<half, 128, 64> a;
    block::tile<half, 256, 64> b;
  };

  __device__ int steps(block::job) const { return a.tiles_across(); }
  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, j.row, k);
    in.copy(s.b, b, j.col, k);
  }
  __device__ void compute(block::job j, block::steps<stage> in) const {
    team::accumulator<float, 128, 256> sum{};
    for (const stage &s : in)
      mma(sum, s.a, transposed(s.b));
    for (float &x : sum.x)
      x *= alpha;
    store(c, sum, j.row, j.col);
  }
};

/// Its own variables leave room for fewer stages, or for too few.
template <int Bytes> struct crowded {
  using team = block::team<128>;
  int *out;
  struct stage {
    block::tile<float, 256, Bytes / 1024> unused;
  };
  __device__ int steps(block::job) const { return 5; }
  __device__ void load(block::loader, block::job, int, stage &) const {}
  __device__ void compute(block::job, block::steps<stage> in) const {
    __shared__ int words[10240];
    words[80 * team::thread()] = 0;
    for ([[maybe_unused]] const stage &s : in)
      words[80 * team::thread()] += in.index();
    team::sync();
    if (team::thread() == 0)
      *out = words[80];
  }
};

void show(const block::status &s) {
  printf("%s: %s\n", s == GPU(Success) ? "done" : "refused", s.message());
}

} // namespace

int main() {
  half *ones = allocate<half>(4096), *c = allocate<half>(4096);
  for (int i = 0; i < 4096; ++i)
    ones[i] = c[i] = half(1.0f);
  GPU(Stream_t) stream;
  require(GPU(StreamCreate)(&stream));
  auto a = block::view(ones, 16, 72, 72);
  auto run = [&](block::grid jobs, auto left, auto out) {
    show(block::launch<gemm>(jobs, stream, left, a, out, 0.5));
    finish();
  };
  auto out = block::view(c, 16, 16, 16);

  // Jobs beyond the tensors read zeros and write nothing.
  run({2, 2}, a, out);
  printf("%g %g\n", double(float(c[255])), double(float(c[256])));
  // CHECK: done:
  // CHECK-NEXT: 36 1

  // A stride of 0 repeats one row.
  ones[3] = half(3.0f);
  run({1}, block::view(ones, 16, 72, 0), out);
  printf("%g\n", double(float(c[255])));
  // CHECK-NEXT: done:
  // CHECK-NEXT: 37

  run({0, 5}, a, out);
  // CHECK-NEXT: done:
  run({-1, 1}, a, out);
  // CHECK-NEXT: refused: a grid of -1 x 1 x 1 jobs must have no negative side
  run({1L << 40, 1L << 40}, a, out);
  // CHECK-NEXT: refused: {{.*}} at most 1073741824 jobs
  run({1}, block::view(ones, -1, 72, 72), out);
  // CHECK-NEXT: refused: argument 1 is no valid view: its rows, columns and batches must be from 0
  run({1}, block::view(ones, 16, 72, -72), out);
  // CHECK-NEXT: refused: argument 1 is no valid view: its stride must be from 0
  run({1}, block::view<half>(nullptr, 16, 72, 72), out);
  // CHECK-NEXT: refused: argument 1 is no valid view: its pointer is null
  run({1}, a, block::view(c, 16, 16, 8));
  // CHECK-NEXT: refused: argument 3 is no valid view: its rows overlap

  int *total = allocate<int>(1);
  require(block::launch<crowded<16 << 10>>({1}, nullptr, total));
  finish();
  if (*total != 10)
    return 1;
  if (device().sharedMemPerBlockOptin < 100 << 10) {
    block::status s = block::launch<crowded<32 << 10>>({1}, nullptr, total);
    return s.ok() ||
           !strstr(s.message(), " bytes of shared memory, 40960 of them");
  }
}
