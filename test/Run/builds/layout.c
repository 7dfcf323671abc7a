// Without -fenable-matrix, Clang's driver drops the choice of a layout.
// REQUIRES: clang-22+
// DEFINE: %{refused} = 2>&1 | FileCheck %s
// RUN: not %clang -fmatrix-memory-layout=row-major -fsyntax-only %s %{refused}
// RUN: not %clang -fmatrix-memory-layout=row-major -fno-integrated-cc1 -fsyntax-only %s %{refused}
// RUN: echo -fmatrix-memory-layout=row-major > %t.flags
// RUN: not %clang @%t.flags -fsyntax-only %s %{refused}
// RUN: not %clang --config=%t.flags -fsyntax-only %s %{refused}
// RUN: clang %config -fmatrix-memory-layout=row-major %s -o %t && %t

// CHECK: layout.c:[[@LINE+1]]:1: error: Clang drops -fmatrix-memory-layout=row-major unless -fenable-matrix
typedef float Matrix __attribute__((matrix_type(2, 3)));

int main(void) {
  static union {
    Matrix whole;
    float flat[6];
  } u;
  u.whole[0][1] = 7;
  return u.flat[1] != 7;
}
