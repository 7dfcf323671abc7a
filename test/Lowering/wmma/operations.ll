; The documented operations lower without Clang, and malformed ones are refused.
; RUN: split-file %s %t
; RUN: %opt -passes='tessera-lower,tessera-lower,verify' -S %t/good.ll | FileCheck %s --implicit-check-not=@tessera.
; RUN: not %opt -passes=tessera-lower -disable-output %t/name.ll 2>&1 | FileCheck %s --check-prefix=NAME
; RUN: not %opt -passes=tessera-lower -disable-output %t/type.ll 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not %opt -passes=tessera-lower -disable-output %t/shape.ll 2>&1 | FileCheck %s --check-prefix=SHAPE

; CHECK: call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16
; NAME: error: {{.*}}malformed operation 'tessera.wmma.load.acc_m16n16k16_f32': its name is not that of a wmma operation
; TYPE: error: {{.*}}its type must be '<8 x float> (float)'
; SHAPE: error: {{.*}}there is no 16x24x16 fragment of f32

;--- good.ll
target triple = "amdgcn-amd-amdhsa"
declare <4 x half> @tessera.wmma.load.a_m16n16k16_f16_row.row(ptr, i32)
declare <4 x half> @tessera.wmma.load.b_m16n16k16_f16_col.col.extent(ptr, i32, i32, i32)
declare <4 x float> @tessera.wmma.mma.acc_m16n16k16_f32.a_m16n16k16_f16_row.b_m16n16k16_f16_col.acc_m16n16k16_f32(<4 x half>, <4 x half>, <4 x float>)
declare void @tessera.wmma.store.acc_m16n16k16_f32.row(<4 x float>, ptr, i32)

define void @tile(ptr %pa, ptr %pb, ptr %pc, i32 %n) "target-cpu"="gfx942" {
  %a = call <4 x half> @tessera.wmma.load.a_m16n16k16_f16_row.row(ptr %pa, i32 16)
  %b = call <4 x half> @tessera.wmma.load.b_m16n16k16_f16_col.col.extent(ptr %pb, i32 16, i32 16, i32 %n)
  %d = call <4 x float> @tessera.wmma.mma.acc_m16n16k16_f32.a_m16n16k16_f16_row.b_m16n16k16_f16_col.acc_m16n16k16_f32(<4 x half> %a, <4 x half> %b, <4 x float> zeroinitializer)
  call void @tessera.wmma.store.acc_m16n16k16_f32.row(<4 x float> %d, ptr %pc, i32 16)
  ret void
}

;--- name.ll
declare void @tessera.wmma.load.acc_m16n16k16_f32()
define void @f() {
  call void @tessera.wmma.load.acc_m16n16k16_f32()
  ret void
}

;--- type.ll
target triple = "nvptx64-nvidia-cuda"
declare <4 x float> @tessera.wmma.fill.acc_m16n16k16_f32(float)
define <4 x float> @f() "target-cpu"="sm_80" "target-features"="+ptx80" {
  %c = call <4 x float> @tessera.wmma.fill.acc_m16n16k16_f32(float 0.0)
  ret <4 x float> %c
}

;--- shape.ll
declare <384 x float> @tessera.wmma.fill.acc_m16n24k16_f32(float)
define void @f() {
  call <384 x float> @tessera.wmma.fill.acc_m16n24k16_f32(float 0.0)
  ret void
}
