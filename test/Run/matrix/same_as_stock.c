// Without contraction, operators give the very bits that they give without the plugin.
// RUN: clang -fenable-matrix -O1 %s -o %t.stock && %t.stock > %t.expected
// RUN: %clang -O0 %s -o %t && %t | diff %t.expected -
// RUN: %clang -O2 %s -o %t && %t | diff %t.expected -
// RUN: clang -fenable-matrix -O1 -march=native %s -o %t.stock && %t.stock > %t.expected
// RUN: %clang -O3 -march=native %s -o %t && %t | diff %t.expected -
#include <stdio.h>
#include <stdlib.h>

#define CHECK(T, M, N, K)                                                      \
  {                                                                            \
    typedef T a_t __attribute__((matrix_type(M, K)));                          \
    typedef T b_t __attribute__((matrix_type(K, N)));                          \
    typedef T c_t __attribute__((matrix_type(M, N)));                          \
    static T data[M * K + K * N + 3 * M * N];                                  \
    for (size_t i = 0; i < sizeof data / sizeof(T); ++i)                       \
      data[i] = rand() % 8 ? rand() / (double)RAND_MAX - 0.5 : -0.0;           \
    a_t *a = (a_t *)data;                                                      \
    b_t *b = (b_t *)(a + 1);                                                   \
    c_t *c = (c_t *)(b + 1);                                                   \
    c[0] = *a * *b;                                                            \
    c[1] += *a * *b;                                                           \
    c[2] = (T)0.3 * *a * *b + (T)0.7 * c[2];                                   \
    for (int i = 0; i < 3 * M * N; ++i)                                        \
      printf("%a\n", (double)((T *)c)[i]);                                     \
  }

int main(void) {
  CHECK(float, 4, 4, 4)
  CHECK(float, 5, 7, 1)
  CHECK(float, 1, 1, 33)
  CHECK(float, 19, 9, 6)
  CHECK(double, 3, 3, 3)
  CHECK(double, 8, 2, 21)
  CHECK(_Float16, 3, 2, 5)
}
