// Shuffles, votes, barriers and atomics, with lanes that diverge.
// RUN: tessera-sim --arch=sm_80 %s
// RUN: tessera-sim --arch=sm_80 -O0 %s
// RUN: tessera-sim --arch=gfx1100 -O0 %s
// RUN: tessera-sim --arch=gfx1100 -O3 -mwavefrontsize64 %s

#include "Inputs/expect.h"

constexpr uint64_t all = ~0ULL >> (64 - warpSize);

__global__ void shuffles() {
  int lane = threadIdx.x % warpSize;
  EXPECT(__shfl_sync(all, lane * 0.5, warpSize - 1) == (warpSize - 1) * 0.5);
  EXPECT(__shfl_sync(all, lane, 9, 8) == lane / 8 * 8 + 1);
  EXPECT(__shfl_up_sync(all, lane, 3, 16) == (lane % 16 < 3 ? lane : lane - 3));
  EXPECT(__shfl_down_sync(all, lane, 5) ==
         (lane + 5 < warpSize ? lane + 5 : lane));
  EXPECT(__shfl_xor_sync(all, lane, warpSize / 2) == (lane ^ warpSize / 2));
  EXPECT(__ballot_sync(all, lane % 2) == (0xaaaaaaaaaaaaaaaa & all));
  EXPECT(__any_sync(all, lane == 7) && !__all_sync(all, lane != 7));
  EXPECT(__syncthreads_count(lane < 3) == 3 * 128 / warpSize);
}

__device__ __attribute__((noinline)) int company() {
  return __popcll(__activemask());
}

__global__ void reconvergence() {
  int lane = threadIdx.x;
  if (lane < 5)
    EXPECT(company() == 5);
  else
    EXPECT(company() + 5 == warpSize);
  EXPECT(company() == warpSize);
  for (int i = 0; i < lane % 4; ++i) {
    EXPECT(company() == warpSize / 4 * (3 - i));
    if (lane / 4 == i)
      EXPECT(company() == 3 - i);
  }
  EXPECT(company() == warpSize);
}

// The last wave is short, and some threads leave before the barrier.
__global__ void sum(int *result, int n) {
  __shared__ int partial[128];
  if (threadIdx.x >= n)
    return;
  partial[threadIdx.x] = threadIdx.x;
  for (int step = 64; step; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step && threadIdx.x + step < n)
      partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0)
    atomicAdd(result, partial[0]);
}

__global__ void polling(int *result) {
  __shared__ int flag;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    while (atomicAdd(&flag, 0) == 0) {
    }
    *result = atomicAdd(&flag, 0);
  } else if (threadIdx.x == 100) {
    atomicExch(&flag, 42);
  }
}

__global__ void atomics(int *i, float *f, unsigned *u) {
  atomicMax(i, threadIdx.x);
  atomicCAS(i + 1, -1, 7);
  atomicAdd(f, 0.5f);
  atomicInc(u, 9);
}

int main() {
  shuffles<<<2, 128>>>();
  reconvergence<<<1, warpSize>>>();
  int *i = managed<int>(2);
  *i = 0;
  sum<<<3, 110>>>(i, 100);
  EXPECT(*i == 3 * 4950);
  polling<<<1, 128>>>(i);
  EXPECT(*i == 42);

  float *f = managed<float>(4);
  unsigned *u = managed<unsigned>(1);
  i[1] = -1, *f = 0, *u = 0;
  atomics<<<2, 77>>>(i, f, u);
  EXPECT(i[0] == 76 && i[1] == 7 && *f == 77 && *u == 4);
  return cudaGetLastError();
}
