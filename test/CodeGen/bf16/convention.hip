// gfx7 has one signature for a function, whatever the flags. It is the register
// convention of stock Clang: the value lies in the upper half of a word.
// DEFINE: %{hip} = %hip_device --offload-arch=gfx700 -O2 -S -o - %s
// DEFINE: %{ir} = %{hip} -fgpu-rdc -emit-llvm
// RUN: %{ir} | FileCheck %s
// RUN: %{ir} -fno-gpu-flush-denormals-to-zero | FileCheck %s
// RUN: %{ir} -ffast-math | FileCheck %s
// RUN: %{ir} -fplugin-arg-tessera-bf16=native -O0 | FileCheck %s
// RUN: %{hip} | FileCheck %s --check-prefix=GCN --implicit-check-not=v_mul_f32
// RUN: %{hip} -fno-gpu-flush-denormals-to-zero \
// RUN:   | FileCheck %s --check-prefix=GCN --implicit-check-not=v_mul_f32
// RUN: clang++ -x hip --offload-device-only -nogpuinc -nogpulib --no-gpu-bundle-output \
// RUN:   --offload-arch=gfx700 -O2 -S -o - %s | FileCheck %s --check-prefix=GCN

#define KEPT extern "C" __attribute__((device, used))
typedef __bf16 Two __attribute__((ext_vector_type(2)));

// CHECK: i32 @get(ptr
// GCN-LABEL: get:
// GCN: v_lshlrev_b32_e32 v0, 16, v0
KEPT __bf16 get(__bf16 *From) { return *From; }

// CHECK: <2 x i32> @get_two(ptr
// GCN-LABEL: get_two:
// GCN-DAG: v_lshlrev_b32_e32 v0, 16, v
// GCN-DAG: v_and_b32_e32 v1, 0xffff0000, v
KEPT Two get_two(Two *From) { return *From; }

// CHECK: void @put(i32
// GCN-LABEL: put:
// GCN: v_lshrrev_b32_e32 v0, 16, v0
KEPT void put(__bf16 X, __bf16 *To) { *To = X; }

// A kernel's argument keeps its two bytes.
// CHECK: void @kernel(i16
// GCN: .size: 2
extern "C" __attribute__((global)) void kernel(__bf16 X, __bf16 *To, int N) {
  for (int I = 0; I < N; ++I)
    To[I] = To[I + N] = I & 1 ? X : To[I];
}
