// A transposed A is loaded several terms at a time, and the last load repeats some. Each term must
// still count once, even an infinite one, and the operator must still add them in order.
// RUN: %clangxx -O2 %s -o %t && %t
// RUN: %if cpu-avx2 && cpu-fma %{ %clangxx -O2 -mavx2 -mfma -mtune=znver3 %s -o %t && %t %}
// RUN: %if aarch64 %{ %clangxx -O2 --target=aarch64-linux-gnu %s -o %t && %run_aarch64 %t %}
#include <assert.h>
#include <fenv.h>
#include <math.h>

template <class T, int Rows, int Columns>
using matrix = T __attribute__((matrix_type(Rows, Columns)));

template <class T, int M, int N, int K> struct product {
  static inline union {
    matrix<T, K, M> whole;
    T at[M][K];
  } a;
  static inline union {
    matrix<T, K, N> whole;
    T at[N][K];
  } b;
  static inline union {
    matrix<T, M, N> whole;
    T at[N][M];
  } c;

  [[gnu::noinline]] static void in_any_order() {
    c.whole = __builtin_matrix_multiply_add(__builtin_matrix_transpose(a.whole),
                                            b.whole, matrix<T, M, N>());
  }
  [[gnu::noinline]] static void in_order() {
    c.whole = __builtin_matrix_transpose(a.whole) * b.whole;
  }
  [[gnu::noinline]] static void strictly() {
#pragma STDC FENV_ACCESS ON
    c.whole = __builtin_matrix_transpose(a.whole) * b.whole;
  }

  static void fill(T unit) {
    for (int k = 0; k < K; ++k) {
      for (int i = 0; i < M; ++i)
        a.at[i][k] = unit * T(1 + (i * 5 + k * 3) % 11);
      for (int j = 0; j < N; ++j)
        b.at[j][k] = unit * T(1 + (j * 3 + k) % 7);
    }
  }

  static void compare() {
    for (int j = 0; j < N; ++j)
      for (int i = 0; i < M; ++i) {
        volatile T sum = 0, term;
        for (int k = 0; k < K; ++k) {
          term = a.at[i][k] * b.at[j][k];
          sum = sum + term;
        }
        assert(c.at[j][i] == sum);
      }
  }

  static void check() {
    for (int k = 0; k < K; ++k) {
      fill(1);
      a.at[k % M][k] = b.at[0][K - 1 - k] = INFINITY;
      in_any_order();
      compare();
      feclearexcept(FE_ALL_EXCEPT);
      strictly();
      assert(!fetestexcept(FE_INVALID));
      compare();
    }
    fill(T(0.1));
    in_order();
    compare();
  }
};

int main() {
  product<float, 8, 1, 61>::check();  // Sums along k.
  product<float, 13, 2, 23>::check(); // Several rows to a vector.
  product<float, 23, 19, 7>::check(); // Packed, with rows that reach back.
  product<float, 19, 1, 3>::check();  // Less than one load.
  product<float, 21, 3, 2>::check();  // Several rows to a load.
  product<double, 7, 3, 13>::check();
}
