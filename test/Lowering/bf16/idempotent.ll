; Operations that only the optimiser makes, and a second run that adds nothing.
; RUN: %opt -passes='tessera-lower,instsimplify' -S %s | FileCheck %s
; RUN: %opt -passes=tessera-lower -S -mtriple=nvptx64 -mcpu=sm_80 %s | tee %t | sed -n '/^define/,/^}/p' > %t.once
; RUN: %opt -passes=tessera-lower -S %t | sed -n '/^define/,/^}/p' | diff - %t.once

@Operands = constant <2 x bfloat> <bfloat 1.0, bfloat 1.0>

; An ordered sum rounds after each element: 256 + 1 + 1 is 256.
; CHECK-LABEL: @ordered(
; CHECK-NEXT: ret bfloat 0xR4380
define bfloat @ordered() {
  %v = load <2 x bfloat>, ptr @Operands
  %r = call bfloat @llvm.vector.reduce.fadd(bfloat 256.0, <2 x bfloat> %v)
  ret bfloat %r
}

; CHECK-LABEL: @unordered(
; CHECK: call reassoc float @llvm.vector.reduce.fadd.v2f32
define bfloat @unordered(<2 x bfloat> %v) {
  %r = call reassoc bfloat @llvm.vector.reduce.fadd(bfloat 256.0, <2 x bfloat> %v)
  ret bfloat %r
}

; CHECK-LABEL: @two_results(
; CHECK: call { float, i32 } @llvm.frexp.f32.i32
define { bfloat, i32 } @two_results(bfloat %x) {
  %r = call { bfloat, i32 } @llvm.frexp(bfloat %x)
  ret { bfloat, i32 } %r
}

; CHECK-LABEL: @scalable(
; CHECK: fmul <vscale x 4 x float>
; CHECK: fadd <vscale x 4 x float>
define <vscale x 4 x bfloat> @scalable(<vscale x 4 x bfloat> %x) {
  %r = call contract <vscale x 4 x bfloat> @llvm.fmuladd(<vscale x 4 x bfloat> %x, <vscale x 4 x bfloat> %x, <vscale x 4 x bfloat> %x)
  ret <vscale x 4 x bfloat> %r
}
