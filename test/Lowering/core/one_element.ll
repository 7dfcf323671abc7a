; Older back ends crash on these vectors of one element.
; RUN: split-file %s %t
; RUN: %opt -passes=tessera-lower %t/x86.ll | llc -mcpu=skylake-avx512 | FileCheck %t/x86.ll
; RUN: %opt -passes=tessera-lower %t/aarch64.ll | llc -O0 | FileCheck %t/aarch64.ll

;--- x86.ll
target triple = "x86_64-linux-gnu"

; CHECK: {{vucomiss|vcmpunord}}
define <1 x i32> @compare(<1 x float> %x, <1 x i32> %a, <1 x i32> %b) strictfp {
  %nan = call <1 x i1> @llvm.experimental.constrained.fcmp.v1f32(
      <1 x float> %x, <1 x float> %x, metadata !"uno", metadata !"fpexcept.ignore") strictfp
  %chosen = select <1 x i1> %nan, <1 x i32> %a, <1 x i32> %b
  ret <1 x i32> %chosen
}

;--- aarch64.ll
target triple = "aarch64-linux-gnu"

; CHECK: fcvt s{{[0-9]+}}, h
define <4 x float> @widen(<1 x i16> %bits) {
  %half = bitcast <1 x i16> %bits to <1 x half>
  %only = extractelement <1 x half> %half, i64 0
  %wide = fpext half %only to float
  %all = insertelement <4 x float> zeroinitializer, float %wide, i64 0
  %kept = call <4 x float> @llvm.arithmetic.fence.v4f32(<4 x float> %all)
  ret <4 x float> %kept
}
