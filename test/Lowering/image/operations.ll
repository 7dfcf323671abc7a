; REQUIRES: clang-20+
; RUN: split-file %s %t
; RUN: %opt -passes=tessera-lower,tessera-lower,verify -S %t/good.ll | FileCheck %t/good.ll
; RUN: not %opt -passes=tessera-lower -S %t/name.ll 2>&1 | FileCheck %t/name.ll
; RUN: not %opt -passes=tessera-lower -S %t/type.ll 2>&1 | FileCheck %t/type.ll
; RUN: not %opt -passes=tessera-lower -S %t/target.ll 2>&1 | FileCheck %t/target.ll

;--- good.ll
target triple = "amdgcn-amd-amdhsa"
declare half @tessera.image.sample_level.1d.f16.object.object(ptr, float, float)

; CHECK: [[OBJECT:%.*]] = addrspacecast ptr %t to ptr addrspace(4)
; CHECK: getelementptr i8, ptr addrspace(4) {{.*}}, i32 48
; CHECK: call half @llvm.amdgcn.image.sample.l.1d.f16.f32.v8i32.v4i32(i32 1, float %u, float %level,
define half @f(ptr %t, float %u, float %level) "target-cpu"="gfx900" {
  %r = call half @tessera.image.sample_level.1d.f16.object.object(ptr %t, float %u, float %level)
  ret half %r
}

;--- name.ll
; CHECK: malformed operation 'tessera.image.load.1d.f16.handle': its name must end in
declare half @tessera.image.load.1d.f16.handle(ptr, i32)
define half @f(ptr %t) {
  %r = call half @tessera.image.load.1d.f16.handle(ptr %t, i32 0)
  ret half %r
}

;--- type.ll
; CHECK: its type must be 'half (ptr, i32, i32)'
declare half @tessera.image.load.2d.f16.pointer(ptr, i32)
define half @f(ptr %t) {
  %r = call half @tessera.image.load.2d.f16.pointer(ptr %t, i32 0)
  ret half %r
}

;--- target.ll
; CHECK: gfx942 has none of AMD's image instructions
target triple = "amdgcn-amd-amdhsa"
declare half @tessera.image.load.1d.f16.pointer(ptr, i32)
define half @f(ptr %t) "target-cpu"="gfx942" {
  %r = call half @tessera.image.load.1d.f16.pointer(ptr %t, i32 0)
  ret half %r
}
