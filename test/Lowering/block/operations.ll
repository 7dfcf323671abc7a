; Operations that cannot be lowered get a diagnostic.
; RUN: split-file %s %t
; RUN: for name in name shape type target; do \
; RUN:   not %opt -passes=tessera-lower -disable-output %t/$name.ll 2>&1 | FileCheck %t/$name.ll || exit 1; done

;--- name.ll
; CHECK: its name is not that of a block operation
target triple = "nvptx64-nvidia-cuda"
declare i32 @tessera.block.row.acc_064x64_f32_t128(i32)
define i32 @f() "target-cpu"="sm_80" "target-features"="+ptx80" {
  %r = call i32 @tessera.block.row.acc_064x64_f32_t128(i32 0)
  ret i32 %r
}

;--- shape.ll
; CHECK: a team has 128, 256, 384 or 512 threads, not 0
target triple = "amdgcn-amd-amdhsa"
declare i32 @tessera.block.row.acc_64x64_f32_t0(i32)
define i32 @f() "target-cpu"="gfx942" {
  %r = call i32 @tessera.block.row.acc_64x64_f32_t0(i32 0)
  ret i32 %r
}

;--- type.ll
; CHECK: its type must be '<32 x float> (ptr, i32, i32, i32)'
target triple = "amdgcn-amd-amdhsa"
declare <8 x float> @tessera.block.load.acc_64x64_f32_t128(ptr, i32, i32, i32)
define <8 x float> @f(ptr %p) "target-cpu"="gfx942" {
  %r = call <8 x float> @tessera.block.load.acc_64x64_f32_t128(ptr %p, i32 1, i32 1, i32 1)
  ret <8 x float> %r
}

;--- target.ll
; CHECK: sm_90 has no 'wait_barrier'
target triple = "nvptx64-nvidia-cuda"
declare void @tessera.block.wait_barrier(ptr, i32)
define void @f(ptr %p) "target-cpu"="sm_90" "target-features"="+ptx80" {
  call void @tessera.block.wait_barrier(ptr %p, i32 0)
  ret void
}
