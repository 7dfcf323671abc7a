// The names that a host registers are the names that its device defines.
// RUN: echo > %t.image
// DEFINE: %{host} = x86_64
// DEFINE: %{flags} =
// DEFINE: %{type} = DF16b
// DEFINE: %{common} = --target=%{host}-linux-gnu %{flags} -cuid=1 -S -emit-llvm -o - %s
// DEFINE: %{hosted} = %clangxx -nogpuinc -nogpulib --offload-host-only -Xclang -fcuda-include-gpubinary -Xclang %t.image
// DEFINE: %{check} = FileCheck %s -DT=%{type}
// DEFINE: %{both} = \
// DEFINE:   %cuda_device --offload-arch=sm_80 %{common} | %{check} -DP=@ && \
// DEFINE:   %hip_device --offload-arch=gfx900 %{common} | %{check} -DP=@ && \
// DEFINE:   %{hosted} -x cuda -Wno-unknown-cuda-version -Xclang -target-sdk-version=12.0 %{common} | %{check} '-DP=c"' && \
// DEFINE:   %{hosted} -x hip %{common} | %{check} '-DP=c"'
// RUN: %{both}
// REDEFINE: %{flags} = -fplugin-arg-tessera-bf16-mangling=u6__bf16
// REDEFINE: %{type} = u6__bf16
// RUN: %{both}
// REDEFINE: %{host} = aarch64
// REDEFINE: %{flags} =
// RUN: %{both}
// REDEFINE: %{flags} = -fgpu-rdc --no-offload-new-driver
// RUN: %{both}
// REDEFINE: %{flags} = -fgpu-rdc --offload-new-driver -fplugin-arg-tessera-bf16-mangling=DF16b
// REDEFINE: %{type} = DF16b
// RUN: %{both}

#include "Inputs/offload.h"

// CHECK-DAG: [[P]]_Z5scaleP[[T]]S_
__global__ void scale(__bf16 *To, __bf16 *From) { *To = *From; }

// CHECK-DAG: [[P]]_Z5DF16bI[[T]]EvPT_
template <class T> __global__ void DF16b(T *) {}
template __global__ void DF16b(__bf16 *);

// CHECK-DAG: [[P]]_Z5TableI[[T]]E
template <class T> __device__ T Table[4];
// CHECK-DAG: [[P]]_Z6FactorI[[T]]E
template <class T> __constant__ T Factor;

// With -fgpu-rdc, these have a hash after their names.
// CHECK-DAG: [[P]]_ZL6hidden[[T]]
static __global__ void hidden(__bf16) {}
// CHECK-DAG: [[P]]_ZL7PrivateI[[T]]E
template <class T> static __device__ T Private;

void *Uses[] = {Table<__bf16>, &Factor<__bf16>, &Private<__bf16>,
                (void *)hidden};
