/* Products in registers and in loops, and their check. C89 or C++. */
#ifndef PRODUCT_H
#define PRODUCT_H

#if !__has_builtin(__builtin_matrix_multiply_add)
#error "the builtin is missing"
#endif

/* `int name(void)` counts the wrong elements of one product. */
#define DEFINE_CHECK(name, In, Out, M, N, K)                                   \
  int name(void) {                                                             \
    typedef In A __attribute__((matrix_type(M, K)));                           \
    typedef In B __attribute__((matrix_type(K, N)));                           \
    typedef Out C __attribute__((matrix_type(M, N)));                          \
    volatile int one = 1;                                                      \
    int i, j, k, wrong = 0;                                                    \
    A a;                                                                       \
    B b;                                                                       \
    C c;                                                                       \
    for (i = 0; i < M * K; ++i)                                                \
      a[i % M][i / M] = (In)(i % 7 - one);                                     \
    for (i = 0; i < K * N; ++i)                                                \
      b[i % K][i / K] = (In)(i % 5 - one);                                     \
    for (i = 0; i < M * N; ++i)                                                \
      c[i % M][i / M] = (Out)i;                                                \
    c = __builtin_matrix_multiply_add(a, b, c);                                \
    for (i = 0; i < M; ++i)                                                    \
      for (j = 0; j < N; ++j) {                                                \
        int sum = i + j * M;                                                   \
        for (k = 0; k < K; ++k)                                                \
          sum += ((i + k * M) % 7 - 1) * ((k + j * K) % 5 - 1);                \
        wrong += c[i][j] != (Out)sum;                                          \
      }                                                                        \
    return wrong;                                                              \
  }

#endif
