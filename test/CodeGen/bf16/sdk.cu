// The header and the test programs build against the real CUDA SDK.
// REQUIRES: cuda-sdk, ptxas
// DEFINE: %{device} = %clangxx %cuda_sdk --cuda-device-only -O1 -fenable-matrix -c -o %t
// RUN: %{device} --offload-arch=sm_75 %s
// RUN: %{device} --offload-arch=sm_90 %S/../../Run/bf16/device-library.cu
// RUN: %{device} --offload-arch=sm_80 %S/../../Run/bf16/expressions.cu

#include <tessera/bf16.h>

#include <cuda_bf16.h>

__global__ void exchange(__bf16 *Builtin, __nv_bfloat16 *Vendor) {
  Vendor[0] = tessera::convert<__nv_bfloat16>(std::tanh(Builtin[0]));
  Builtin[1] = tessera::convert<__bf16>(Vendor[1]);
}
