// The instruction for each element type and target, in the remark and in the assembly.
// DEFINE: %{cc} = %clang -O2 -S -Rpass=tessera %s -o - 2>&1
// DEFINE: %{x86} = %{cc} --target=x86_64-linux-gnu
// DEFINE: %{arm} = %{cc} --target=aarch64-linux-gnu
// DEFINE: %{amd} = %{cc} --target=amdgcn-amd-amdhsa -nogpulib
// DEFINE: %{uses} = FileCheck %s -DNAME
// RUN: %{x86} -march=skylake-avx512 -DA=float -DB=float -DC=float | FileCheck %s --check-prefix=ZMM
// RUN: %{x86} -march=skylake-avx512 -mprefer-vector-width=256 -DA=float -DB=float -DC=float \
// RUN:   | FileCheck %s --check-prefix=YMM --implicit-check-not=zmm
// RUN: %{x86} -march=znver4 -DA=__bf16 -DB=__bf16 -DC=float | %{uses}=vdpbf16ps
// RUN: %{x86} -march=znver4 -DA=u8 -DB=s8 -DC=int | %{uses}=vpdpbusd
// RUN: %{x86} -march=sapphirerapids -DA=s8 -DB=s8 -DC=int | %{uses}=vpdpbusd
// RUN: %{x86} -march=alderlake -DA=u8 -DB=u8 -DC=int | %{uses}=vpdpbusd
// RUN: %{x86} -march=znver4 -DA=short -DB=short -DC=int | %{uses}=vpdpwssd
// RUN: %{x86} -march=arrowlake-s -DA=s8 -DB=s8 -DC=int | %{uses}=vpdpbssd
// RUN: %{x86} -march=diamondrapids -DA=u8 -DB=u8 -DC=int | %{uses}=vpdpbuud
// RUN: %{x86} -march=diamondrapids -DA=_Float16 -DB=_Float16 -DC=float | %{uses}=vdpphps
// RUN: %{x86} -DA=s8 -DB=s8 -DC=int | %{uses}=pmaddwd
// RUN: %{arm} -march=armv8.6-a -DA=__bf16 -DB=__bf16 -DC=float | %{uses}=bfdot
// RUN: %{arm} -march=armv8.6-a -DA=u8 -DB=s8 -DC=int | %{uses}=usdot
// RUN: %{arm} -march=armv8.6-a -DA=s8 -DB=u8 -DC=int | FileCheck %s --check-prefix=SWAPPED
// RUN: %{arm} -march=armv8.2-a+dotprod -DA=s8 -DB=u8 -DC=int | %{uses}=sdot
// RUN: %if clang-20+ %{ %{amd} -mcpu=gfx1100 -DA=__bf16 -DB=__bf16 -DC=float | %{uses}=v_dot2_f32_bf16 %}
// RUN: %{amd} -mcpu=gfx1100 -DA=s8 -DB=u8 -DC=int | %{uses}=v_dot4_i32_iu8
// RUN: %{amd} -mcpu=gfx90a -DA=u8 -DB=u8 -DC=int | %{uses}=v_dot4_u32_u8
// RUN: %if clang-20+ %{ %{cc} --target=nvptx64-nvidia-cuda -march=sm_80 -DA=u8 -DB=s8 -DC=int | %{uses}=dp4a.u32.s32 %}
typedef signed char s8;
typedef unsigned char u8;
typedef A a_t __attribute__((matrix_type(32, 16)));
typedef B b_t __attribute__((matrix_type(16, 12)));
typedef C c_t __attribute__((matrix_type(32, 12)));

// CHECK: instructions.c:[[@LINE+7]]:{{[0-9]+}}: remark: 32x12x16 product of {{.*}} uses [[NAME]] in
// CHECK: {{^[[:space:]]+({vex}[[:space:]]+)?}}[[NAME]]
// ZMM: remark: 32x12x16 product of float uses fused multiply-add in 32x12 tiles (vectors of 16)
// ZMM: vfmadd231ps {{.*}}%zmm
// SWAPPED: sudot {{.*}}.4b[
// YMM: vfmadd231ps {{.*}}%ymm
void f(a_t *a, b_t *b, c_t *c) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}
