// One flat matrix read in two shapes, and matrices whose columns descend in memory.
// RUN: for n in 4 16 70; do for level in -O0 -O1 -O2; do \
// RUN:   %clang $level -DN=$n %s -o %t && %t || exit 1; done; done
#include <assert.h>
#include <string.h>

#define MATRIX(R, C) int __attribute__((matrix_type(R, C)))
typedef MATRIX(N, N) Square;

// Regrouping the chain as a * (b * v) would take the product's shape for that of `turned`.
__attribute__((noinline)) void chain(int *r, const int *a, const int *b,
                                     const int *v) {
  typedef MATRIX(N, 2) A;
  typedef MATRIX(2, N + 2) B;
  typedef MATRIX(N, 1) V;
  typedef MATRIX(N + 2, 1) R;
  typedef MATRIX(N, N + 2) Wide;
  typedef MATRIX(N + 2, N) Tall;
  Wide product = *(const A *)a * *(const B *)b;
  Tall turned;
  memcpy(&turned, &product, sizeof turned);
  *(R *)r = turned * *(const V *)v;
}

__attribute__((noinline)) void copy(int *to, long to_stride, int *from,
                                    long from_stride) {
  Square m = __builtin_matrix_column_major_load(from, N, N, from_stride);
  __builtin_matrix_column_major_store(m, to, to_stride);
}

// LLVM's alias analysis thinks that the load reads nothing below `last`.
__attribute__((noinline)) int below(int *restrict p) {
  int *last = p + (N - 1) * N;
  p[0] = 7;
  Square m = __builtin_matrix_column_major_load(last, N, N, -(long)N);
  p[0] = 8;
  return m[0][N - 1];
}

static int memory[N * N + 3 * N];

static void number(void) {
  for (int i = 0; i < N * N + 3 * N; ++i)
    memory[i] = i;
}

int main(void) {
  number();
  int *a = memory, *b = memory + 3, *v = memory + 5, r[N + 2];
  chain(r, a, b, v);
  for (int i = 0; i < N + 2; ++i) {
    int wanted = 0;
    for (int k = 0; k < N; ++k) {
      int row = (k * (N + 2) + i) % N, column = (k * (N + 2) + i) / N;
      wanted +=
          (a[row] * b[2 * column] + a[N + row] * b[2 * column + 1]) * v[k];
    }
    assert(r[i] == wanted);
  }

  for (int signs = 0; signs < 4; ++signs) {
    int from_stride = signs & 1 ? -N : N, to_stride = signs & 2 ? -N : N;
    int from = from_stride < 0 ? (N - 1) * N : 0,
        to = N + (to_stride < 0 ? (N - 1) * N : 0);
    number();
    copy(memory + to, to_stride, memory + from, from_stride);
    for (int i = 0; i < N * N; ++i)
      assert(memory[to + i / N * to_stride + i % N] ==
             from + i / N * from_stride + i % N);
  }
  assert(below(memory) == 7);
}
