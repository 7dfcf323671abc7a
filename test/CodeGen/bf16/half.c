// bf16 operands must not be narrowed to half, whose range is smaller, even if
// the result is.
// RUN: %clang --target=aarch64-linux-gnu -O1 -S -emit-llvm -o - %s | FileCheck %s

// CHECK: [[SUM:%.*]] = fadd float
// CHECK-NEXT: fptrunc float [[SUM]] to half
_Float16 sum(__bf16 A, __bf16 B) { return (double)((float)A + (float)B); }
