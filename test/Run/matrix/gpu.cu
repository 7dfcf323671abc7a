// In GPU code the builtin is a product of each thread's own matrices.
// RUN: tessera-sim --arch=gfx1100 %s
// RUN: tessera-sim --arch=gfx90a -O0 %s
// RUN: tessera-sim --arch=sm_80 %s
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif
#include <stdio.h>
#include <stdlib.h>

template <class T, int Rows, int Columns>
using matrix = T __attribute__((matrix_type(Rows, Columns)));

template <class A, class B, class C, int M, int N, int K> struct Problem {
  A a[K][M];
  B b[N][K];
  C c[N][M];

  __device__ void solve() {
    auto &sum = *reinterpret_cast<matrix<C, M, N> *>(c);
    sum = __builtin_matrix_multiply_add(*reinterpret_cast<matrix<A, M, K> *>(a),
                                        *reinterpret_cast<matrix<B, K, N> *>(b),
                                        sum);
  }
};

template <class P> __global__ void kernel(P *problems) {
  problems[threadIdx.x].solve();
}

template <class A, class B, class C, int M, int N, int K> void check() {
  Problem<A, B, C, M, N, K> *p;
  (void)GPU(MallocManaged)(&p, 2 * sizeof *p);
  for (int i = 0; i < 2 * M * K; ++i)
    p[i % 2].a[i / 2 / M][i / 2 % M] = A(rand() % 15 - 7);
  for (int i = 0; i < 2 * K * N; ++i)
    p[i % 2].b[i / 2 / K][i / 2 % K] = B(rand() % 15 - 7);
  for (int i = 0; i < 2 * M * N; ++i)
    p[i % 2].c[i / 2 / M][i / 2 % M] = C(i);
  kernel<<<1, 2>>>(p);
  (void)GPU(DeviceSynchronize)();
  for (int i = 0; i < 2 * M * N; ++i) {
    int row = i / 2 % M, column = i / 2 / M;
    C sum = C(i);
    for (int k = 0; k < K; ++k)
      sum += C(p[i % 2].a[k][row]) * C(p[i % 2].b[column][k]);
    if (p[i % 2].c[column][row] != sum) {
      printf("%s is wrong\n", __PRETTY_FUNCTION__);
      exit(1);
    }
  }
}

int main() {
  check<float, float, float, 4, 4, 4>();
  check<double, double, double, 11, 9, 7>();
  check<__bf16, __bf16, float, 16, 16, 16>();
  check<_Float16, _Float16, float, 3, 5, 7>();
  check<signed char, signed char, int, 4, 3, 9>();
  check<signed char, unsigned char, int, 4, 3, 10>();
  check<unsigned char, unsigned char, int, 4, 3, 11>();
  check<short, short, int, 4, 3, 5>();
  check<unsigned short, unsigned short, unsigned, 4, 3, 5>();
}
