// Sums that arrive late, in wgmma's registers or in tensor memory, under all kinds of control flow.
// REQUIRES: long
// RUN: for flags in sm_100a "sm_100a -O3 --seed=1" "sm_100a -O1" "sm_100a -fno-inline" sm_90a sm_80; do \
// RUN:   %simulate --arch=$flags %s || exit 1; done

// Only one of these kernels keeps its products from overlapping the epilogue.
// RUN: tessera-sim --arch=sm_100a -Rpass-missed=tessera %s -o %t 2>&1 | FileCheck %s --implicit-check-not=remark:

#include "../../../examples/gpu_runtime.h"
#include <algorithm>
#include <cassert>
#include <tessera/block.h>

namespace block = tessera::block;
constexpr int jobs = 19, depth = 64;

// Row r of job j's A is all j + r % 3, and B is all ones.
struct base {
  using team = block::team<128>;
  template <int Cols> using sums = team::accumulator<float, 128, Cols>;
  block::tensor<const _Float16, 128, 16> a;
  block::tensor<const _Float16, 256, 16> b;
  block::tensor<const _Float16, 32, 16> narrow;
  float *out;
  const int *lengths;
  struct stage {
    block::tile<_Float16, 128, 16> a, square;
    block::tile<_Float16, 32, 16> narrow;
  };
  using range = block::steps<stage>;

  __device__ int steps(block::job) const { return a.tiles_across(); }
  __device__ void load(block::loader in, block::job j, int k, stage &s) const {
    in.copy(s.a, a, j.row, k);
    in.copy_rows(s.square, b, [](int r) { return r; }, k);
    in.copy(s.narrow, narrow, 0, k);
  }
  template <class Sums>
  __device__ void keep(block::job j, const Sums &sum) const {
    for (int i = 0; i < sum.num_elements; ++i)
      if (sum.col(i) == 0)
        out[j.row * 128 + sum.row(i)] = sum.x[i];
  }
  __device__ static sums<32> all_steps(range in) {
    sums<32> sum{};
    for (const stage &s : in)
      mma(sum, s.a, transposed(s.narrow));
    return sum;
  }
  static float wanted(int, int, float step) { return 4 * step; }
};

// On NVIDIA's GPUs, every fourth thread has part of column 0.
struct used_by_some_threads : base {
  __device__ void compute(block::job j, range in) const {
    sums<32> sum = all_steps(in);
    if (team::thread() % 4 == 0)
      keep(j, sum);
  }
};

struct used_within_the_loop_by_some : base {
  __device__ void compute(block::job j, range in) const {
    for (const stage &s : in) {
      sums<32> product{};
      mma(product, s.a, transposed(s.narrow));
      if (team::thread() % 4 == 0)
        keep(j, product);
    }
  }
  static float wanted(int, int, float step) { return step; }
};

struct used_by_some_jobs : base {
  __device__ void compute(block::job j, range in) const {
    sums<32> sum = all_steps(in);
    if (lengths[j.row] % 2)
      keep(j, sum);
  }
  static float wanted(int job, int, float step) {
    return job % 5 % 2 * 4 * step;
  }
};

struct steps_from_memory : base {
  __device__ int steps(block::job j) const { return lengths[j.row]; }
  __device__ void compute(block::job j, range in) const {
    sums<32> sum = all_steps(in);
    assert(sum.x[0] >= 0);
    keep(j, sum);
  }
  static float wanted(int job, int, float step) { return job % 5 * step; }
};

struct starts_from_values : base {
  __device__ void compute(block::job j, range in) const {
    sums<32> sum;
    for (int i = 0; i < sum.num_elements; ++i)
      sum.x[i] = float(sum.row(i));
    for (const stage &s : in)
      mma(sum, s.a, transposed(s.narrow));
    keep(j, sum);
  }
  static float wanted(int, int row, float step) { return row + 4 * step; }
};

// Every thread has the same test, but only the team can make it.
struct stops_when_large : base {
  __device__ void compute(block::job j, range in) const {
    sums<32> sum{}, peak;
    for (const stage &s : in) {
      // CHECK: remark: {{.*}} cannot overlap the epilogue
      mma(sum, s.a, transposed(s.narrow));
      reduce_cols(peak, sum, block::reduce_op::max);
      if (peak.x[0] >= 256)
        break;
    }
    keep(j, sum);
  }
  static float wanted(int job, int, float step) {
    return std::min(4, (job + 17) / (job + 2)) * step;
  }
};

// Four of the large ones fill tensor memory, so the small one must take the columns of one.
struct one_shape_after_another : base {
  __device__ void compute(block::job j, range in) const {
    sums<128> first{}, second{}, third{}, fourth{};
    for (const stage &s : in) {
      mma(first, s.a, transposed(s.square));
      mma(second, s.square, transposed(s.a));
      mma(third, s.square, transposed(s.square));
      mma(fourth, s.a, transposed(s.a));
      if (in.index() == 1)
        break;
    }
    float rest =
        j.row % 2 ? first.x[0] + second.x[0] + third.x[0] + fourth.x[0] : 1;
    sums<32> sum = all_steps(in);
    if (rest > 0)
      keep(j, sum);
  }
  static float wanted(int, int, float step) { return 2 * step; }
};

struct in_another_function : base {
  __device__ __noinline__ static void add(sums<32> &sum, const stage &s) {
    mma(sum, s.a, transposed(s.narrow));
  }
  __device__ void compute(block::job j, range in) const {
    sums<32> sum{};
    for (const stage &s : in) {
      mma(sum, s.a, transposed(s.narrow));
      add(sum, s);
    }
    keep(j, sum);
  }
  static float wanted(int, int, float step) { return 8 * step; }
};

template <class Kernel> int check(const char *name) {
  auto *a = allocate<_Float16>(jobs * 128 * depth),
       *b = allocate<_Float16>(256 * depth);
  auto *out = allocate<float>(jobs * 128);
  int *lengths = allocate<int>(jobs), wrong = 0;
  for (int i = 0; i < jobs * 128 * depth; ++i)
    a[i] = _Float16(i / depth / 128 + i / depth % 128 % 3);
  std::fill_n(b, 256 * depth, 1);
  std::fill_n(out, jobs * 128, 0);
  for (int j = 0; j < jobs; ++j)
    lengths[j] = j % 5;
  auto ones = block::view(b, 256, depth, depth);
  require(block::launch<Kernel>({jobs}, nullptr,
                                block::view(a, jobs * 128, depth, depth), ones,
                                ones, out, lengths));
  finish();
  for (int i = 0; i < jobs * 128; ++i)
    wrong +=
        out[i] != Kernel::wanted(i / 128, i % 128, 16 * float(a[i * depth]));
  if (wrong)
    printf("%s: %d wrong\n", name, wrong);
  return wrong != 0;
}
#define CHECK(kernel) check<kernel>(#kernel)

int main() {
  return CHECK(used_by_some_threads) + CHECK(used_within_the_loop_by_some) +
         CHECK(used_by_some_jobs) + CHECK(steps_from_memory) +
         CHECK(starts_from_values) + CHECK(stops_when_large) +
         CHECK(one_shape_after_another) + CHECK(in_another_function);
}
