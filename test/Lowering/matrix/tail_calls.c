// A musttail call stays one, whether its matrix returns in registers or in memory.
// RUN: for target in x86_64 aarch64; do for element in char float; do for rows in 3 6 8 9; do \
// RUN:   %clang --target=$target-linux-gnu -DT=$element -DR=$rows -O1 -S %s -o - | FileCheck %s \
// RUN:   || exit 1; done; done; done
typedef T Matrix __attribute__((matrix_type(R, 1)));
Matrix next(Matrix *, int);

// CHECK: {{jmp|b}} next
Matrix step(Matrix *p, int n) {
  __attribute__((musttail)) return next(p, n - 1);
}
