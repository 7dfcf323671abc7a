// Kernels as people write them: helpers, arrays of tiles, copies under conditions,
// the SDK's types, a functor, and a launch from another thread.
// RUN: for flags in sm_90a "sm_90a -O0" "sm_90a -fno-inline" sm_80 sm_75 gfx942 "gfx950 -O1" gfx1201; do \
// RUN:   %simulate --arch=$flags -std=c++20 %s || exit 1; done

#include "../../../examples/gpu_runtime.h"
#ifdef __HIP__
#include <hip/hip_bf16.h>
using bf16 = __hip_bfloat16;
#else
#include <cuda_bf16.h>
using bf16 = __nv_bfloat16;
#endif
#include <tessera/block.h>
#include <thread>

using namespace tessera::block;

constexpr int parts = 5, m = 128, n = 64, depth = 3 * 16 * parts - 16;

struct pair_of_tiles {
  tile<bf16, 64, 16> a, b;
};
struct all_tiles {
  pair_of_tiles part[parts];
};

template <class Sum>
__device__ __attribute__((noinline)) void multiply(Sum &sum,
                                                   const pair_of_tiles &p) {
  mma(sum, p.a, transposed(p.b));
}

template <class Activation> struct fused {
  using team = tessera::block::team<128, whole_rows>;
  using stage = all_tiles;
  static constexpr int cluster = 2;
  tensor<const bf16, 64, 16> a, b;
  tensor<bf16, 64, 64> c;
  tensor<float, 64, 1> peaks;
  Activation activate;

  __device__ int steps(job) const {
    return (a.tiles_across() + parts - 1) / parts;
  }
  __device__ bool exists(int step, int i) const {
    return step * parts + i < a.tiles_across();
  }

  __device__ void load(const loader &in, const job &j, int step,
                       stage &s) const {
    for (int i = 0; i < parts; ++i)
      if (exists(step, i)) {
        in.copy(s.part[i].b, b, j.col, step * parts + i);
        in.copy_rows(
            s.part[i].a, a, [&](int r) { return size_t(j.row) * 64 + r; },
            step * parts + i);
      }
  }

  __device__ void compute(job j, auto in) const {
    team::accumulator<float, 64, 64> sum{};
    // The last part goes through a call, the one before through a lambda.
    for (auto it = in.begin(); it != in.end(); ++it) {
      auto add_part = [&](int i) {
        if (exists(in.index(), i))
          mma(sum, (*it).part[i].a, transposed((*it).part[i].b));
      };
      for (int i = 0; i < parts - 1; ++i)
        add_part(i);
      if (exists(in.index(), parts - 1))
        multiply(sum, (*it).part[parts - 1]);
    }
    for (float &x : sum.x)
      x = activate(x);
    store(c, sum, j.row, j.col);

    team::per_row<float, 64> peak;
    reduce_rows(peak, sum, reduce_op::max);
    store(peaks, peak, j.row, 0);
  }
};

struct clamp {
  float low;
  __host__ __device__ float operator()(float x) const {
    return x < low ? low : x;
  }
};

int main() {
  bf16 *a = allocate<bf16>(m * depth), *b = allocate<bf16>(n * depth),
       *c = allocate<bf16>(m * n);
  float *peaks = allocate<float>(m);
  for (int i = 0; i < m * depth; ++i)
    a[i] = bf16(float(i * 7 % 11 % 3 - 1));
  for (int i = 0; i < n * depth; ++i)
    b[i] = bf16(float(i * 5 % 13 % 3 - 1));
  std::thread([&] {
    require(launch<fused<clamp>>({2}, 0, view(a, m, depth, depth),
                                 view(b, n, depth, depth), view(c, m, n, n),
                                 view(peaks, m, 1, 1), clamp{-2}));
    finish();
  }).join();

  for (int row = 0; row < m; ++row) {
    float peak = -2;
    for (int col = 0; col < n; ++col) {
      float sum = 0;
      for (int i = 0; i < depth; ++i)
        sum += float(a[row * depth + i]) * float(b[col * depth + i]);
      peak = sum > peak ? sum : peak;
      if (float(c[row * n + col]) != clamp{-2}(sum))
        return 1;
    }
    if (peaks[row] != peak)
      return 2;
  }
}
