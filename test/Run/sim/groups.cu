// Cooperative groups and launch attributes, with the toolkit's own headers and with the stand-ins.
// RUN: tessera-sim --arch=sm_90 --cuda-path=/nowhere %s -lcuda -lcudart
// RUN: %if cuda-sdk %{ tessera-sim --arch=sm_90 --cuda-path=%cuda_root -DTOOLKIT --seed=1 %s %}
// RUN: %if cuda-sdk && ptxas %{ clang++ -x cuda %cuda_sdk -isystem %cuda_root/include/cccl -D_CG_CLUSTER_INTRINSICS_AVAILABLE --offload-arch=sm_90 -c %s -o %t.o %}
// RUN: tessera-sim --arch=gfx942 %s
// RUN: tessera-sim --arch=gfx1100 -O0 %s

#include <stdio.h>
#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>
#else
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#endif

#include "Inputs/expect.h"

namespace cg = cooperative_groups;

__global__ void in_a_block(const int *numbers) {
  alignas(16) __shared__ int copy[128];
  cg::thread_block block = cg::this_thread_block();
  int t = block.thread_rank();
  cg::memcpy_async(block, copy, numbers, sizeof copy);
  cg::wait(block);
  EXPECT(block.size() == 128 && copy[127 - t] == 127 - t);

  auto tile = cg::tiled_partition<16>(block);
  cg::thread_block_tile<4> quad = cg::tiled_partition<4>(tile);
  EXPECT(tile.meta_group_rank() == t / 16 && quad.thread_rank() == t % 4);
  EXPECT(tile.shfl(t, 3) == t / 16 * 16 + 3 && quad.shfl_xor(t, 1) == (t ^ 1));
  EXPECT(quad.shfl_down(t, 3) == (t % 4 ? t : t + 3) &&
         quad.ballot(t % 2) == 10);
  EXPECT(cg::reduce(tile, float(t % 16), cg::plus<float>()) == 120);
  EXPECT(cg::reduce(quad, t, cg::greater<int>()) == (t | 3));
  EXPECT(cg::exclusive_scan(tile, 2) == t % 16 * 2);
  block.sync();
  copy[t] = -t;
  quad.sync();
  EXPECT(copy[t ^ 3] == -(t ^ 3));
  if (t % 4 == 1) {
    cg::coalesced_group some = cg::coalesced_threads();
    EXPECT(some.size() == warpSize / 4 &&
           some.shfl(t, 1) == t / warpSize * warpSize + 5);
  }
#ifdef TOOLKIT
  EXPECT(cg::reduce(cg::tiled_partition<64>(block), 1, cg::plus<int>()) == 64);
#endif
}

__global__ void in_a_grid(int *numbers) {
  cg::grid_group grid = cg::this_grid();
  int t = grid.thread_rank();
  for (int round = 0; round < 3; ++round) {
    numbers[t] = t * round;
    grid.sync();
    EXPECT(numbers[127 - t] == (127 - t) * round);
    grid.sync();
  }
}

#ifndef __HIP__
__global__ void in_a_cluster(int blocks, double scale) {
  __shared__ double own;
  cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0)
    own = blockIdx.y * scale;
  cluster.sync();
  EXPECT(cluster.num_blocks() == blocks &&
         cluster.block_rank() == blockIdx.y % blocks);
  EXPECT(*cluster.map_shared_rank(&own, cluster.block_rank() ^ 1) ==
         (blockIdx.y ^ 1) * scale);
  cluster.sync();
}

cudaError_t launch_clusters(unsigned blocks) {
  cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {1, blocks, 1};
  cudaLaunchConfig_t config = {dim3(1, 32), 32, 0, nullptr, &size, 1};
  return cudaLaunchKernelEx(&config, in_a_cluster, blocks, 3);
}
#endif

int main() {
  int *numbers = managed<int>(128);
  for (int i = 0; i < 128; ++i)
    numbers[i] = i;
  void *arguments[] = {&numbers};
#ifdef __HIP__
  hipEvent_t start, stop;
  float time = 0;
  EXPECT(!hipEventCreate(&start) && !hipEventCreate(&stop));
  hipExtLaunchKernelGGL(in_a_block, 1, dim3(32, 4), 0, 0, start, stop, 0,
                        numbers);
  EXPECT(!hipEventElapsedTime(&time, start, stop) && time > 0);
  EXPECT(!hipLaunchCooperativeKernel(in_a_grid, 4, 32, arguments, 0, 0));
#else
  in_a_block<<<1, dim3(32, 4)>>>(numbers);
  EXPECT(!cudaGetLastError());
  EXPECT(!cudaLaunchCooperativeKernel(in_a_grid, 4, 32, arguments));
  EXPECT(cudaLaunchCooperativeKernel(in_a_grid, 9999, 32, arguments) ==
         cudaErrorCooperativeLaunchTooLarge);
  EXPECT(!launch_clusters(2) &&
         launch_clusters(3) == cudaErrorInvalidClusterSize);
  EXPECT(launch_clusters(16) == cudaErrorInvalidClusterSize);
  EXPECT(!cudaFuncSetAttribute(
      in_a_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  EXPECT(!launch_clusters(16));
#endif
  EXPECT(numbers[5] == 10);
}
