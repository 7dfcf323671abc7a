// bf16 is an arithmetic type of one size on both sides of CUDA and HIP.
// DEFINE: %{check} = -I %S/../../CodeGen/bf16/Inputs -fsyntax-only -Xclang -verify %s
// RUN: %cuda_device --offload-arch=sm_75 %{check}
// RUN: %hip_device --offload-arch=gfx700 --target=aarch64-linux-gnu %{check}
// RUN: %clangxx -x hip -nogpuinc -nogpulib --offload-host-only %{check}

#include "offload.h"

typedef __bf16 Three __attribute__((ext_vector_type(3)));
typedef _Float16 ThreeHalves __attribute__((ext_vector_type(3)));
static_assert(sizeof(__bf16) == 2 && alignof(__bf16) == 2 && sizeof(Three) == 8);
static_assert(__bf16(256) + __bf16(1) - __bf16(256) == 0);

__constant__ __bf16 Factor = 1.5;

__global__ void kernel(__bf16 X, _Float16 H, Three *V, ThreeHalves *Halves) {
  __shared__ __bf16 Staged[4];
  Staged[0] = -X * Factor + int(X) + double(V->z);
  *Halves = __builtin_convertvector(*V + X, ThreeHalves);
  H = X + H; // expected-error {{mixing '__bf16' with '_Float16'}}
}
