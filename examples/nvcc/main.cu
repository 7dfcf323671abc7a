//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// nvcc compiles this. Its kernels run before and after Tessera's, on one
/// stream. The exit status is 77 if there is no GPU.
///
//===----------------------------------------------------------------------===//

#include "product.h"

#include <stdio.h>
#include <stdlib.h>

constexpr int m = 150, n = 136, k = 72;

struct matrices {
  __half a[m * k], b[n * k];
  float c[m * n];
  int wrong;
};

/// Small integers, so that every sum is exact.
__global__ void fill(__half *to, int period) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = __float2half(float(i % period - 3));
}

__global__ void check(matrices *p) {
  int row = blockIdx.x, col = threadIdx.x;
  float sum = 0;
  for (int i = 0; i < k; ++i)
    sum += __half2float(p->a[row * k + i]) * __half2float(p->b[col * k + i]);
  if (p->c[row * n + col] != sum)
    atomicAdd(&p->wrong, 1);
}

static void require(cudaError_t status, int exit_status = 2) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(exit_status);
  }
}

int main() {
  cudaStream_t stream;
  require(cudaStreamCreate(&stream), 77);
  matrices *p;
  require(cudaMallocManaged(&p, sizeof *p));
  p->wrong = 0;

  fill<<<m, k, 0, stream>>>(p->a, 7);
  fill<<<n, k, 0, stream>>>(p->b, 5);
  require(product(p->c, p->a, p->b, m, n, k, stream));
  check<<<m, n, 0, stream>>>(p);
  require(cudaGetLastError());
  require(cudaStreamSynchronize(stream));

  printf("%d of %d elements are wrong\n", p->wrong, m * n);
  return p->wrong != 0;
}
