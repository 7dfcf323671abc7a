// REQUIRES: clang-22+
// RUN: %clang --target=x86_64-linux-gnu -march=x86-64-v4 -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clang --target=x86_64-linux-gnu -march=x86-64-v4 -O2 -S -emit-llvm %s -o /dev/null \
// RUN:   -Rpass=tessera 2>&1 | FileCheck %s --check-prefix=REMARK
typedef float square __attribute__((matrix_type(64, 64)));
typedef float vector __attribute__((matrix_type(64, 1)));

// CHECK-LABEL: @gemm(
// CHECK-NOT: {{alloca|memcpy|<4096 x}}
// CHECK: ret void
void gemm(float *restrict c, const square *restrict a, const square *restrict b,
          float alpha, float beta, long ldc) {
  square product = __builtin_matrix_multiply_add(
      *a, __builtin_matrix_transpose(*b), (square){});
  square old = __builtin_matrix_column_major_load(c, 64, 64, ldc);
  __builtin_matrix_column_major_store(alpha * product + beta * old, c, ldc);
}

// A large accumulator has one temporary, which is updated in place.
// CHECK-LABEL: @accumulate(
// CHECK-COUNT-1: alloca [16384 x i8]
// CHECK-NOT: alloca
// CHECK: ret void
void accumulate(square *restrict c, const square *a, const square *b,
                unsigned n) {
  square sum = {};
  do
    sum = __builtin_matrix_multiply_add(a[n], b[n], sum);
  while (n--);
  *c = sum + *c;
}

// CHECK-LABEL: @as_written(
// CHECK-NOT: fmuladd
// CHECK: ret void
// REMARK: [[@LINE+2]]:{{.*}} 64x64x64 product of float uses multiply and add
void as_written(vector *y, square *a, square *b, vector *x) {
  *y = *a * *b * *x;
}

// REMARK-COUNT-2: [[@LINE+4]]:{{.*}} 64x1x64 product of float uses fused multiply-add
// REMARK-NOT: remark
void reordered(vector *y, square *a, square *b, vector *x) {
#pragma clang fp reassociate(on) contract(fast)
  *y = *a * *b * *x;
}
