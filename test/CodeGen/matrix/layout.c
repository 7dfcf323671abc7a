// REQUIRES: clang-22+
// RUN: %clang -S -emit-llvm -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefix=COLUMNS
// RUN: %clang -S -emit-llvm -Xclang -disable-llvm-passes %s -o - -fenable-matrix \
// RUN:   -fmatrix-memory-layout=row-major | FileCheck %s --check-prefix=ROWS
typedef unsigned char a_t __attribute__((matrix_type(2, 3)));
typedef signed char b_t __attribute__((matrix_type(3, 5)));
typedef int c_t __attribute__((matrix_type(2, 5)));

// COLUMNS: call <10 x i32> @tessera.matrix.multiply_add.m2n5k3.u8.s8.i32(<6 x i8>
// COLUMNS: "tessera-matrix-layout"="column-major"
// ROWS: call <10 x i32> @tessera.matrix.multiply_add.m5n2k3.s8.u8.i32(<15 x i8>
// ROWS: "tessera-matrix-layout"="row-major"
void f(a_t *a, b_t *b, c_t *c) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}
