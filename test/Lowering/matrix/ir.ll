; The library needs no Clang, and running it twice changes nothing more.
; RUN: %opt -passes=tessera-lower -S %s -o %t.once
; RUN: FileCheck %s --implicit-check-not=@tessera. --implicit-check-not=llvm.matrix \
; RUN:   --implicit-check-not='<4096 x' < %t.once
; RUN: %opt -passes=tessera-lower -S %t.once -o %t.twice
; RUN: llvm-diff %t.once %t.twice
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @product(
; CHECK: call <8 x double> @llvm.fmuladd.v8f64
define void @product(ptr %a, ptr %c) "target-cpu"="skylake-avx512" {
  %x = load <4096 x double>, ptr %a, align 8
  %z = load <4096 x double>, ptr %c, align 8
  %t = call <4096 x double> @llvm.matrix.transpose.v4096f64(<4096 x double> %x, i32 64, i32 64)
  %r = call <4096 x double> @tessera.matrix.multiply_add.m64n64k64.f64.f64.f64(<4096 x double> %x, <4096 x double> %t, <4096 x double> %z)
  store <4096 x double> %r, ptr %c, align 8
  ret void
}

; CHECK-LABEL: define void @by_value__tessera(ptr noalias %0, ptr noalias %x, i1 %c, i32 %i)
define <4096 x double> @by_value(<4096 x double> %x, i1 %c, i32 %i) {
  %e = extractelement <4096 x double> %x, i32 %i
  %y = insertelement <4096 x double> %x, double %e, i32 7
  %r = select i1 %c, <4096 x double> %y, <4096 x double> splat (double 1.0)
  ret <4096 x double> %r
}

declare <4096 x double> @tessera.matrix.multiply_add.m64n64k64.f64.f64.f64(<4096 x double>, <4096 x double>, <4096 x double>)
