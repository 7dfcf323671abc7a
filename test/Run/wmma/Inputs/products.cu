// mma_sync for every type and kind of shape, against a plain product.
#include "harness.h"

template <class A, class B, class C, class D, bool Saturate>
__global__ void multiply(const element<A> *pa, const element<B> *pb,
                         const element<C> *pc, element<D> *pd, unsigned lda,
                         unsigned ldb) {
  A a;
  B b;
  C c;
  D d;
  load_matrix_sync(a, pa, lda);
  load_matrix_sync(b, pb, ldb);
  load_matrix_sync(c, pc, traits<C>::cols, mem_row_major);
  mma_sync(d, a, b, c, Saturate);
  store_matrix_sync(pd, d, traits<D>::rows, mem_col_major);
}

template <class T> T *operand(int count) {
  if constexpr (__is_same(T, s8))
    return filled<T>(count, -128, 127);
  else if constexpr (__is_same(T, u8))
    return filled<T>(count, 0, 255);
  else
    return filled<T>(count, -2, 3);
}

template <int M, int N, int K, class TA, class TC, class LA = row_major,
          class LB = col_major, class TB = TA, class TD = TC,
          bool Saturate = false>
void test() {
  using A = fragment<matrix_a, M, N, K, TA, LA>;
  using B = fragment<matrix_b, M, N, K, TB, LB>;
  using C = fragment<accumulator, M, N, K, TC>;
  using D = fragment<accumulator, M, N, K, TD>;
  int lda = (traits<A>::line + 31) / 16 * 16,
      ldb = (traits<B>::line + 15) / 16 * 16;
  auto *a = operand<element<A>>(traits<A>::index(M - 1, K - 1, lda) + 1);
  auto *b = operand<element<B>>(traits<B>::index(K - 1, N - 1, ldb) + 1);
  TC *c = filled<TC>(M * N, -9, 9);
  TD *d = filled<TD>(M * N, 99, 99);
  double limit = __is_same(TD, int) ? 2147483647 : 65504;
  if (Saturate)
    for (int i = 0; i < M * N; i += 3)
      c[i] = static_cast<TC>(i % 2 ? limit : -limit);
  if (Saturate && !__is_same(TD, int))
    for (int k = 0; k < K; ++k)
      for (int row = 0; row < M; ++row)
        a[traits<A>::index(row, k, lda)] *= 32;

  RUN((multiply<A, B, C, D, Saturate>), a, b, c, d, lda, ldb);
  expect(
      __PRETTY_FUNCTION__, M, N,
      [&](int row, int col) { return d[col * M + row]; },
      [&](int row, int col) {
        double sum = c[row * N + col];
        for (int k = 0; k < K; ++k)
          sum += double(a[traits<A>::index(row, k, lda)]) *
                 double(b[traits<B>::index(k, col, ldb)]);
        double lowest = -limit - __is_same(TD, int);
        return Saturate ? (sum > limit    ? limit
                           : sum < lowest ? lowest
                                          : sum)
                        : sum;
      });
}

int main() {
  test<16, 16, 16, f16, float>();
  test<16, 16, 16, f16, f16, col_major, row_major>();
  test<16, 16, 16, f16, f16, row_major, row_major, f16, float>();
  test<16, 16, 16, f16, f16, row_major, col_major, f16, f16, true>();
  test<16, 16, 16, bf16, float, col_major, col_major>();
  test<16, 16, 16, bf16, bf16>();
  test<16, 16, 16, s8, int, row_major, col_major, s8, int, true>();
  test<16, 16, 16, u8, int, col_major, row_major>();
  test<16, 16, 32, s8, int, row_major, col_major, u8, int, true>();
  test<16, 16, 8, tf32, float>();
  test<16, 16, 16, float, float>();
  test<8, 8, 4, double, double>();
  test<32, 8, 16, f16, float>();
  test<8, 32, 16, f16, f16>();
#ifndef BRIEF
  test<16, 16, 16, double, double, col_major, row_major>();
  test<16, 16, 16, tf32, float, col_major, row_major>();
  test<8, 32, 16, bf16, float, col_major, row_major>();
  test<32, 8, 16, u8, int, row_major, col_major, s8>();
  test<16, 16, 64, s8, int>();
  test<16, 32, 32, bf16, float>();
  test<48, 32, 48, f16, float, row_major, row_major>();
#endif
  return verdict();
}
