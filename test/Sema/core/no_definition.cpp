// A builtin is a template with no body, which must not show in warnings.
// RUN: %clang -fsyntax-only -Xclang -verify -Wundefined-func-template -Wall -Wextra %s
// RUN: %clang -fsyntax-only -Xclang -verify -Wundefined-func-template -Wall -Wextra -x c %s
// expected-no-diagnostics

typedef float m __attribute__((matrix_type(2, 2)));
m f(m x) { return __builtin_matrix_multiply_add(x, x, x); }

void local_type(void) {
  enum Groups { none };
  __builtin_wmma_copy_wait(none);
}
