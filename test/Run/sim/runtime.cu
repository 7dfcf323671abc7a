// An ordinary CUDA program, also run as HIP.
// RUN: not tessera-sim --arch=sm_80 %s -- one two 2> %t | FileCheck %s -DWARP=32
// RUN: FileCheck %s --check-prefix=WARNING < %t
// RUN: not tessera-sim --arch=gfx942 -O0 %s -- one two | FileCheck %s -DWARP=64

#include "Inputs/expect.h"
#include <cassert>
#include <cmath>
#include <cuda_runtime.h>
#include <stdexcept>
#include <vector>

struct Affine {
  char tag;
  double scale;
  float4 offset;
};

__constant__ int weights[4];
__device__ unsigned long long total = 5;

template <class T>
__global__ void __launch_bounds__(128)
    apply(T *__restrict__ data, int n, Affine f, bool negate) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x) {
    f.tag += 1; // A copy of its own.
    T x = data[i] * f.scale + f.offset.w + weights[i % 4];
    data[i] = negate ? -x : x;
    atomicAdd(&total, 1);
  }
}

__global__ void reverse(int *data) {
  extern __shared__ int staged[];
  int n = blockDim.x * blockDim.y * blockDim.z;
  int i = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  data += n * (blockIdx.x + gridDim.x * blockIdx.y);
  staged[i] = data[i];
  __syncthreads();
  data[i] = staged[n - 1 - i];
}

struct Shape {
  __device__ virtual float area() const = 0;
};
struct Square : Shape {
  float side;
  __device__ Square(float side) : side(side) {}
  __device__ float area() const override { return side * side; }
};
__device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }

__global__ void library(float x, int n) {
  assert(x == 4);
  assert(__byte_perm(0x33221100, 0x77665544, n << 4 | 0x7002) == 0x77005522);
  assert(__dp4a(0x01ff0000 + n, 0x02030004, 1) == 20);
  Square *square = new Square(x);
  printf("%s %5.2f %d %lld %c %*d %%\n", "device", ((Shape *)square)->area(),
         factorial(n), -(1LL << 40), 'x', 3, 7);
  free(square);
  printf("%g %g %g %g %g %g %g %d\n", sqrtf(x), exp2f(x), __expf(x - 4),
         std::pow(x, 1.5f), std::fmax(x, NAN), rsqrtf(x), erff(x - 4),
         max(n, 2) + int(min(n, 2u)));
}

int main(int argc, char **argv) {
  // CHECK: 3 two
  printf("%d %s\n", argc, argv[2]);
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  // CHECK: warp [[WARP]]
  printf("warp %d\n", properties.warpSize);

  std::vector<float> host(1000);
  for (int i = 0; i < 1000; ++i)
    host[i] = i;
  float *data;
  cudaStream_t stream;
  cudaEvent_t start, stop;
  cudaStreamCreate(&stream);
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaMalloc(&data, 4000);
  cudaMemcpyAsync(data, host.data(), 4000, cudaMemcpyHostToDevice, stream);
  const int w[] = {0, 10, 20, 30};
  cudaMemcpyToSymbol(weights, w, sizeof w);
  cudaEventRecord(start);
  apply<<<3, 96, 0, stream>>>(data, 1000, {'a', 2, {0, 0, 0, 1}}, true);
  cudaEventRecord(stop);
  cudaMemcpy(host.data(), data, 4000, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 1000; ++i)
    EXPECT(host[i] == -(2 * i + 1 + i % 4 * 10));
  unsigned long long count;
  cudaMemcpyFromSymbol(&count, total, sizeof count);
  float elapsed;
  cudaEventElapsedTime(&elapsed, start, stop);
  EXPECT(count == 1005 && elapsed > 0);

  int *numbers = managed<int>(6 * 70);
  for (int i = 0; i < 6 * 70; ++i)
    numbers[i] = i;
  reverse<<<dim3(2, 3), dim3(5, 7, 2), 70 * sizeof(int)>>>(numbers);
  for (int i = 0; i < 6 * 70; ++i)
    EXPECT(numbers[i] == i / 70 * 70 + 69 - i % 70);
  cudaMemset(numbers, 1, 8);
  EXPECT(numbers[1] == 0x01010101 && numbers[2] == 67);

  // CHECK: device 16.00 120 -1099511627776 x 7 %
  // CHECK: 2 16 1 8 4 0.5 0 7
  library<<<1, 1>>>(4, 5);
  EXPECT(cudaGetLastError() == cudaSuccess);

  // WARNING: kernel 'void apply<float>{{.*}}' was not launched: a block may have only 128 threads
  // CHECK: cudaErrorInvalidConfiguration: invalid configuration argument
  apply<<<1, 256>>>(data, 0, {}, true);
  cudaError_t error = cudaGetLastError();
  printf("%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
  EXPECT(cudaGetLastError() == cudaSuccess);

  // WARNING: was not launched: it needs 81920 bytes of shared memory and may use 49152
  reverse<<<1, 1, 80 << 10>>>(numbers);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  if (cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           80 << 10) == cudaSuccess)
    reverse<<<1, 1, 80 << 10>>>(numbers);
  EXPECT((cudaGetLastError() == cudaSuccess) == (properties.warpSize == 32));

  // WARNING: cannot access 4004 bytes at offset 0 of the 4000-byte global allocation
  EXPECT(cudaMemset(data, 0, 4004) == cudaErrorInvalidValue);
  EXPECT(cudaFree(data) == cudaSuccess && cudaFree(data) != cudaSuccess);
  EXPECT(cudaMalloc(&data, size_t(1) << 50) == cudaErrorMemoryAllocation);

  try {
    throw std::runtime_error("the end");
  } catch (const std::exception &e) {
    // CHECK: the end
    puts(e.what());
  }
  return 3;
}
