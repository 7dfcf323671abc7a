// AddressSanitizer sees the accesses that the lowering makes, and only real ones.
// RUN: %clang -O2 -march=native -fsanitize=address %s -o %t
// RUN: %t
// RUN: not %t short 2>&1 | FileCheck %s
// CHECK: heap-buffer-overflow
#include <stdlib.h>
typedef float m __attribute__((matrix_type(23, 23)));

int main(int argc, char **argv) {
  m *volatile a = calloc(1, sizeof(m) - (argc > 1) * sizeof(float));
  m *volatile c = calloc(1, sizeof(m));
  *c = __builtin_matrix_multiply_add(*a, *c, *c);
  free(a);
  free(c);
}
