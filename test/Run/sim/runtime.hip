// An ordinary HIP program, also run as CUDA, and the SDKs' 16-bit types.
// RUN: tessera-sim --arch=gfx1100 -Wall -Wextra -Werror %s
// RUN: tessera-sim --arch=sm_75 -O1 -std=c++23 %s

#include "Inputs/expect.h"
#include <cuda_bf16.h>
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#ifdef __HIP__
__managed__ int visits = 2;
#else
__device__ int visits;
#endif

template <class T, int Scale> __global__ void axpy(T *y, const T *x, T a) {
  int i = hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x;
  y[i] += a * x[i] * T(Scale);
  atomicAdd(&visits, 1);
}

template <class T> void checkAxpy() {
  T *x = managed<T>(16), *y = managed<T>(16);
  for (int i = 0; i < 16; ++i)
    x[i] = i, y[i] = 0.5f;
  hipLaunchKernelGGL(HIP_KERNEL_NAME(axpy<T, 2>), dim3(2), dim3(8), 0, 0, y, x,
                     T(-1.5));
  EXPECT(hipDeviceSynchronize() == hipSuccess);
  for (int i = 0; i < 16; ++i)
    EXPECT(float(y[i]) == 0.5f - 3 * i);
}

__global__ void pairs(half2 *p, half *sum) {
  p[threadIdx.x] = __hfma2(p[threadIdx.x], __float2half2_rn(2), {1, 2});
  atomicAdd(sum, __shfl_xor_sync(3ULL, p[threadIdx.x], 1).y);
  EXPECT(__hfma(nv_bfloat16(17), nv_bfloat16(17), nv_bfloat16(1e-30)) ==
         nv_bfloat16(290));
}

int main() {
  checkAxpy<half>();
  checkAxpy<__nv_bfloat16>();
  checkAxpy<__hip_bfloat16>();
  checkAxpy<hip_bfloat16>();
#ifdef __HIP__
  EXPECT(visits == 66);
#endif

  half2 *p = managed<half2>(2);
  half *sum = managed<half>(1);
  p[0] = __floats2half2_rn(1, 2), p[1] = __floats2half2_rn(3, 4), *sum = 0;
  pairs<<<1, 2>>>(p, sum);
  EXPECT(__low2float(p[1]) == 7 && __half2float(*sum) == 16);

  // Every half, and the ties and their neighbours in between.
  for (unsigned bits = 0; bits < 0x7c00; ++bits) {
    float low = __ushort_as_half(bits);
    float high = bits == 0x7bff ? 65536 : float(__ushort_as_half(bits + 1));
    float tie = (low + high) / 2;
    EXPECT(__half_as_ushort(-low) == (bits | 0x8000));
    EXPECT(__half_as_ushort(nextafterf(tie, 0)) == bits);
    EXPECT(__half_as_ushort(tie) == bits + bits % 2);
    EXPECT(__half_as_ushort(nextafterf(tie, INFINITY)) == bits + 1);
  }
  EXPECT(__bfloat16_as_ushort(__float2bfloat16(1 + 0x3p-8f)) == 0x3f82);
  EXPECT(__bfloat16_as_ushort(0x1p-133) == 1 && __hisnan(half(NAN)));
}
