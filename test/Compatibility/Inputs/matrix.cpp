// The multiply-add in each combination of types, and Clang's own operations.
#include "checks.h"

template <class T, int Rows, int Cols>
using Matrix = T __attribute__((matrix_type(Rows, Cols)));

template <class T, int Rows, int Cols>
DEVICE static void fill(Matrix<T, Rows, Cols> &m, int period, int first) {
  for (int i = 0; i < Rows * Cols; ++i)
    m[i / Cols][i % Cols] = T(i % period + first);
}

/// An element of the product of `fill(a, 3, a_first)` and `fill(b, 5, 1)`.
DEVICE static int dot(int i, int j, int n, int depth, int a_first) {
  int sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += ((i * depth + k) % 3 + a_first) * ((k * n + j) % 5 + 1);
  return sum;
}

template <class A, class B, class C, int M = 3, int N = 2, int K = 4>
DEVICE static void multiply_add(World *w) {
  int first = A(-1) < 0 ? -w->one : 129 * w->one;
  Matrix<A, M, K> a;
  Matrix<B, K, N> b;
  Matrix<C, M, N> c;
  fill<A, M, K>(a, 3, first);
  fill<B, K, N>(b, 5, w->one);
  fill<C, M, N>(c, 7, w->one);
  c = __builtin_matrix_multiply_add(a, b, c);
  for (int i = 0; i < M * N; ++i)
    EXPECT(c[i / N][i % N] == C(dot(i / N, i % N, N, K, first) + i % 7 + 1));
}

DEVICE static void operators(World *w) {
  Matrix<float, 3, 4> a;
  Matrix<float, 4, 2> b;
  fill<float, 3, 4>(a, 3, -w->one);
  fill<float, 4, 2>(b, 5, w->one);
  Matrix<float, 2, 3> c = __builtin_matrix_transpose(a * b) * 2.0f + 1.0f;
  Matrix<int, 2, 3> whole = (Matrix<int, 2, 3>)c;
  for (int i = 0; i < 6; ++i)
    EXPECT(whole[i % 2][i / 2] == 2 * dot(i / 2, i % 2, 2, 4, -1) + 1);

  float *flat = reinterpret_cast<float *>(&a);
#ifdef ROW_MAJOR
  EXPECT(flat[1] == a[0][1]);
#else
  EXPECT(flat[1] == a[1][0]);
  float *out = reinterpret_cast<float *>(w->memory);
  __builtin_matrix_column_major_store(
      __builtin_matrix_column_major_load(flat, 2, 3, 3 * w->one), out, 5);
  for (int i = 0; i < 6; ++i)
    EXPECT(out[i / 2 * 5 + i % 2] == a[i % 2][i / 2]);
#endif
}

#if !defined(__CUDA__) && !defined(__HIP__)
using Large = Matrix<float, 33, 33>;

/// Too large to be passed in registers.
__attribute__((noinline)) Large square_plus(Large a, float addend) {
  return a * a + addend;
}

static void by_value(World *w) {
  Large a;
  fill<float, 33, 33>(a, 3, w->one);
  Large (*volatile through_pointer)(Large, float) = square_plus;
  Large c = square_plus(a, 1) + through_pointer(a, 2);
  for (int i = 0; i < 33 * 33; ++i) {
    float sum = 0;
    for (int k = 0; k < 33; ++k)
      sum += a[i / 33][k] * a[k][i % 33];
    EXPECT(c[i / 33][i % 33] == 2 * sum + 3);
  }
}
#endif

KERNEL void checks(World *w) {
  if (lane() != 0)
    return;
  multiply_add<float, float, float>(w);
  multiply_add<double, double, double>(w);
  multiply_add<__bf16, __bf16, float>(w);
  multiply_add<__bf16, __bf16, __bf16>(w);
  multiply_add<_Float16, _Float16, float>(w);
  multiply_add<_Float16, _Float16, _Float16>(w);
  multiply_add<unsigned char, signed char, int>(w);
  multiply_add<short, unsigned short, int>(w);
  multiply_add<int, int, int>(w);
  multiply_add<long, long, long>(w);
  operators(w);
#if !defined(__CUDA__) && !defined(__HIP__)
  multiply_add<__int128, __int128, __int128>(w);
#ifdef __x86_64__
  multiply_add<__float128, __float128, __float128>(w);
#endif
  multiply_add<float, float, float, 19, 21, 17>(w);
  by_value(w);
#endif
}
