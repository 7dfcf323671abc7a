// A builtin can only be called.
// RUN: for language in c c++; do for use in '(void)&B' '(void)B' 'void *p = B' 'sizeof(B)' \
// RUN:     '(0, B)(x, x, x)' '(&B)(x, x, x)' '(*B)(x, x, x)' '(1 ? B : B)(x, x, x)' \
// RUN:     '__typeof__(B) *p' 'm (*p)(m, m, m) = B' 'm (*p)(m, m, m) = &B' 'take(B)' 'take(&B)' \
// RUN:     '((m (*)(m, m, m))B)(x, x, x)' 'B = 0' 'B(x, x, B)' 'if (B) {}' 'variadic(0, B)' \
// RUN:     'void (*p)(void) = __builtin_wmma_copy_commit' '(void)__builtin_wmma_copy_commit' \
// RUN:     'int y __attribute__((cleanup(B)))' 'asm("" : : "r"(B))'; do \
// RUN:   not %clang -x $language -c -o %t "-DUSE=$use" %s 2>&1 | FileCheck %s || exit 1; done; done
// CHECK: address.c:[[@LINE+6]]:{{[0-9]+}}: error:

#define B __builtin_matrix_multiply_add
typedef float m __attribute__((matrix_type(2, 2)));
void take(m (*)(m, m, m)), variadic(int, ...);

void f(m x) { USE; }
