// Loads, stores, casts, vectors, arguments and results, in CUDA and HIP.
// DEFINE: %{cuda} = %cuda_device --offload-arch=sm_80 -O1 -S -o - %s
// DEFINE: %{hip} = %hip_device -O1 -S -o - %s
// RUN: %{cuda} -emit-llvm | FileCheck %s --check-prefixes=CHECK,CUDA
// RUN: %{hip} --offload-arch=gfx950 -emit-llvm | FileCheck %s --check-prefixes=CHECK,HIP
// RUN: %{cuda} | FileCheck %s --check-prefix=PTX
// RUN: %{hip} --offload-arch=gfx950 | FileCheck %s --check-prefix=GCN
// gfx7 would flush a subnormal argument, with v_mul_f32 by 1.0.
// RUN: %{hip} --offload-arch=gfx700 | FileCheck %s --check-prefix=GCN --implicit-check-not=v_mul_f32
// RUN: %{hip} --offload-arch=gfx700 -O0 -g | FileCheck %s --check-prefix=GFX7 --implicit-check-not=v_mul_f32

#include "Inputs/offload.h"

typedef __bf16 Three __attribute__((ext_vector_type(3)));
struct Pair {
  __bf16 Each[2];
};
struct Large {
  __bf16 Each[64];
};

#define KEPT __device__ __attribute__((used))

extern "C" {

// CHECK-LABEL: @copy(
// CHECK: [[X:%.*]] = load bfloat, {{.*}} align 2
// CHECK: store bfloat [[X]], {{.*}} align 2
// PTX-LABEL: .entry copy(
// PTX: ld.global.b16
// PTX: st.global.b16
// GCN-LABEL: copy:
// GCN: store_short
__global__ void copy(__bf16 *To, __bf16 *From) { *To = *From; }

// CHECK-LABEL: bfloat @narrow(float
// CHECK: fptrunc float %{{.*}} to bfloat
KEPT __bf16 narrow(float X) { return X; }

// CHECK-LABEL: float @widen(bfloat
// CHECK: shl {{.*}}i32 %{{.*}}, 16
KEPT float widen(__bf16 X) { return X; }

// CHECK-LABEL: <3 x bfloat> @rotate(<3 x bfloat>
// CHECK: shufflevector <3 x bfloat>
// PTX: .param .align 8 .b8 rotate_param_0[8]
KEPT Three rotate(Three X) { return X.yzx; }

// CUDA-LABEL: %struct.Pair @pair(ptr {{.*}}byval(%struct.Pair) align 2
// HIP-LABEL: i32 @pair(i32
KEPT Pair pair(Pair X) { return {X.Each[1], X.Each[0]}; }

// CUDA-LABEL: %struct.Large @large(ptr {{.*}}byval(%struct.Large) align 2
// HIP-LABEL: void @large(ptr {{.*}}sret(%struct.Large) align 2{{.*}}byref(%struct.Large) align 2
KEPT Large large(Large X) { return X; }

// The last argument finds no register on an AMD GPU.
// PTX-LABEL: overflow(
// PTX: ld.param.b16 {{.*}}[overflow_param_2]
// GCN-LABEL: overflow:
// GCN: {{(scratch|buffer)_load_(ushort|dword)}} {{.*}}s32
// GFX7-LABEL: overflow:
typedef int Sixteen __attribute__((ext_vector_type(16)));
KEPT __bf16 overflow(Sixteen, Sixteen, __bf16 X) { return X; }

// GFX7-LABEL: indirect:
// GFX7: s_swappc_b64
KEPT __bf16 indirect(__bf16 (*Callee)(Three), Three X) { return Callee(X); }
}
