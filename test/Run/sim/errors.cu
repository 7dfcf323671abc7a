// The runtime's calls fail as the SDKs' do.
// RUN: tessera-sim --arch=sm_80 %s
// RUN: tessera-sim --arch=gfx1250 -w %s

#include "Inputs/expect.h"

__device__ int symbol = 5;
__global__ void nothing() {}
__global__ void dynamic(int *p) {
  extern __shared__ int d[];
  d[0] = *p;
}

// All the shared memory that a kernel's variables may take.
__global__ void full(int *p) {
#ifdef __HIP__
  __shared__ int s[81920];
#else
  __shared__ int s[12288];
#endif
  s[threadIdx.x] = *p;
  *p = __syncthreads_or(s[threadIdx.x]) + s[*p];
}

int main() {
  float ms;
  int host[8] = {}, *device, *pinned;
  cudaEvent_t recorded, unrecorded, untimed;
  cudaStream_t stream;
  EXPECT(!cudaEventCreate(&recorded) && !cudaEventCreate(&unrecorded) &&
         !cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming) &&
         !cudaEventRecord(recorded) && !cudaEventRecord(untimed));
  EXPECT(cudaEventElapsedTime(&ms, recorded, unrecorded) ==
         cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventElapsedTime(&ms, recorded, untimed) ==
         cudaErrorInvalidResourceHandle);
  EXPECT(!cudaStreamCreate(&stream) && !cudaStreamDestroy(stream));
  EXPECT(cudaStreamSynchronize(stream) == cudaErrorInvalidResourceHandle);

  EXPECT(!cudaMallocHost(&pinned, 32) && !cudaMalloc(&device, 32) &&
         !cudaMemset(device, 0, 32));
  EXPECT(cudaFree(pinned) == cudaErrorInvalidValue && !cudaFreeHost(pinned));
  EXPECT(cudaFreeHost(device) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol(symbol, host, 4, 0, cudaMemcpyDeviceToHost) ==
         cudaErrorInvalidMemcpyDirection);
  EXPECT(cudaMemcpy2D(device, 4, host, 4, 8, 2, cudaMemcpyHostToDevice) ==
         cudaErrorInvalidPitchValue);
  EXPECT(cudaGetLastError() == cudaErrorInvalidPitchValue);

  nothing<<<-1, 32>>>();
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  full<<<1, 32>>>(device);
  EXPECT(cudaGetLastError() == cudaSuccess);
#ifndef __HIP__
  EXPECT(!cudaFuncSetAttribute(
      dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
  dynamic<<<1, 1, 32768>>>(device);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
#endif

  EXPECT(!cudaMemcpyToSymbol(symbol, host, 4) && !cudaDeviceReset());
  EXPECT(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost) ==
         cudaErrorInvalidValue);
  EXPECT(!cudaMemcpyFromSymbol(host, symbol, 4) && host[0] == 5);

  // More blocks than a process may have mappings.
  for (int i = 0; i < 40000; ++i) {
    void *kept, *freed;
    EXPECT(!cudaMalloc(&kept, 16) && !cudaMalloc(&freed, 16) &&
           !cudaFree(freed));
    EXPECT(!cudaMallocManaged(&freed, 16) && !cudaFree(freed));
  }
}
