// Each kind of run-time product, and so each form of the operation on panels.
#include "checks.h"
#include <tessera/matrix.h>

using tessera::order, tessera::view;

constexpr int M = 19, N = 7, K = 64;

static int element_of_a(int i, int k) { return (i + k) % 7 - 3; }
/// Each 32 terms of a column have a greatest magnitude of 127.
static int element_of_b(int k, int j) { return k % 32 ? k % 5 + j : 127; }

template <class B, class C, class A>
static void product(World *w, const A &a, int n = N) {
  B b[N][K];
  C c[N][M] = {};
  for (int at = 0; at < N * K; ++at)
    b[at / K][at % K] = B(element_of_b(at % K, at / K) * w->one);
  tessera::multiply(view(c[0], M, n, order::col_major), a,
                    view(b[0], K, n, order::col_major), 2, 1);
  for (int at = 0; at < M * n; ++at) {
    int sum = 0;
    for (int k = 0; k < K; ++k)
      sum += element_of_a(at % M, k) * element_of_b(k, at / M);
    EXPECT(c[at / M][at % M] == C(2 * sum));
  }
}

template <class T> struct Numbers {
  T rows[M][K];

  Numbers() {
    for (int at = 0; at < M * K; ++at)
      rows[at / K][at % K] = T(element_of_a(at / K, at % K));
  }
};

KERNEL void checks(World *w) {
  using tessera::packed_weights;
  product<double, double>(w, Numbers<double>().rows);
  product<float, float>(w, packed_weights<__bf16>(Numbers<float>().rows));
  packed_weights bytes(tessera::quantized(Numbers<signed char>().rows, 1));
  product<unsigned char, int>(w, bytes);

  tessera::q8_0 eight[M * K / 32];
  tessera::q4_0 four[M * K / 32] = {};
  for (int at = 0; at < M * K; ++at) {
    int value = element_of_a(at / K, at % K);
    eight[at / 32].d = four[at / 32].d = 0x3c00;
    eight[at / 32].qs[at % 32] = value;
    four[at / 32].qs[at % 16] |= (value + 8) << at % 32 / 16 * 4;
  }
  for (int n : {1, N}) {
    product<float, float>(w, view(eight, M, K), n);
    product<float, float>(w, view(four, M, K), n);
  }
}
