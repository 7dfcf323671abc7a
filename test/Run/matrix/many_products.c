// Past a few products, a function's later ones become loops, or calls of shared code.
// RUN: for n in 4 8 16 33; do for flags in -O0 -O2 "-O2 -g -march=native" "-O1 -ffp-model=strict"; do \
// RUN:   %clang $flags -DN=$n %s -o %t && %t || exit 1; done; done
// RUN: %clang -O2 -DN=33 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-COUNT-100: call {{.*}}@products.product
#include <assert.h>

enum { Count = 128 };
typedef unsigned M __attribute__((matrix_type(N, N)));
static unsigned a[Count + 1][N * N], got[N * N], wanted[N * N];

#define TWICE(X) X X
__attribute__((noinline)) void products(M *c, const M *a) {
  M sum = *c;
  TWICE(TWICE(TWICE(
      TWICE(TWICE(TWICE(sum += a[0] * a[1]; sum = sum * a[1]; a += 2;))))))
  *c = sum;
}

static void add_product(unsigned *c, const unsigned *a, const unsigned *b) {
  for (int i = 0; i < N * N; ++i)
    for (int k = 0; k < N; ++k)
      c[i] += a[k * N + i % N] * b[i / N * N + k];
}

int main(void) {
  unsigned state = 1;
  for (int i = 0; i < Count * N * N; ++i)
    a[i / (N * N)][i % (N * N)] = (state = state * 1664525 + 1013904223) >> 8;
  products((M *)got, (M *)a);
  for (int i = 0; i < Count; i += 2) {
    unsigned next[N * N] = {0};
    add_product(wanted, a[i], a[i + 1]);
    add_product(next, wanted, a[i + 1]);
    __builtin_memcpy(wanted, next, sizeof next);
  }
  assert(!__builtin_memcmp(got, wanted, sizeof got));
}
