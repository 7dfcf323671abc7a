// A hardware instruction is used where it gives the portable result, and an
// inexact one only with fast-math flags or bf16=native.
// REQUIRES: clang-22+
// DEFINE: %{cc} = %clang -O2 -ffp-contract=fast -S -o - %s
// DEFINE: %{nvidia} = %{cc} --target=nvptx64-nvidia-cuda -nogpulib
// RUN: %{nvidia} -march=sm_80 | FileCheck %s --check-prefixes=PTX,SM80
// RUN: %{nvidia} -march=sm_80 -Xclang -fdenormal-fp-math-f32=preserve-sign | FileCheck %s --check-prefixes=PTX,SM80 --implicit-check-not=ftz
// RUN: %{nvidia} -march=sm_90 | FileCheck %s --check-prefixes=PTX,SM90
// RUN: %{cc} --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx950 | FileCheck %s --check-prefix=GFX950
// RUN: %{cc} --target=aarch64-linux-gnu -march=armv8.6-a | FileCheck %s --check-prefix=ARM
// DEFINE: %{x86} = %{cc} --target=x86_64-linux-gnu
// RUN: %{x86} -march=x86-64-v3 | FileCheck %s --check-prefix=AVX2 --implicit-check-not=call
// RUN: %{x86} -march=znver4 | FileCheck %s --check-prefix=AVX2 --implicit-check-not=vcvtneps2bf16
// RUN: %{x86} -march=znver4 -ffast-math | FileCheck %s --check-prefix=FLUSHING
// RUN: %{x86} -march=znver4 -fplugin-arg-tessera-bf16=native | FileCheck %s --check-prefix=FLUSHING

typedef __bf16 Two __attribute__((ext_vector_type(2)));

// PTX-LABEL: pair(
// PTX: cvt.rn.bf16x2.f32
// GFX950-LABEL: pair:
// GFX950: v_cvt_pk_bf16_f32 v{{[0-9]+}}, v{{[0-9]+}}, v{{[0-9]+}}
void pair(Two *To, float X, float Y) { *To = (Two){X, Y}; }

// ARM-LABEL: array:
// ARM: bfcvtn
// AVX2-LABEL: array:
// AVX2: vpsrld $16, %{{[yz]}}mm
// FLUSHING-LABEL: array:
// FLUSHING: vcvtneps2bf16 {{.*}}%{{[xy]}}mm
void array(__bf16 *To, const float *From, int Count) {
  for (int I = 0; I < Count; ++I)
    To[I] = From[I];
}

// A plain mul.bf16x2 would be fused by ptxas.
// PTX-LABEL: unfused(
// PTX: fma.rn.bf16x2
// SM80: fma.rn.bf16x2
// SM90: add.bf16x2
Two unfused(Two A, Two B, Two C) { return A * B + C; }

// PTX-LABEL: fused_once(
// PTX: fma.rn.bf16x2
// PTX-NEXT: st.param
Two fused_once(Two A, Two B, Two C) {
  return __builtin_elementwise_fma(A, B, C);
}

// PTX-LABEL: least(
// PTX: min.bf16x2
Two least(Two A, Two B) { return __builtin_elementwise_minimumnum(A, B); }

// SM90: cvt.rn.bf16.f64
// ARM-LABEL: from_double:
// ARM: fcvtxn
// ARM: bfcvt
__bf16 from_double(double X) { return X; }

// SM90: cvt.rn.bf16.s32
__bf16 from_int(int X) { return X; }

// Values that cross blocks make no call on x86.
__bf16 moves(__bf16 A, __bf16 B, volatile __bf16 *Memory, int Count) {
  for (int I = 0; I < Count; ++I)
    Memory[I] = A, A = B, B = Memory[0];
  return A;
}
