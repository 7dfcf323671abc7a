// Element types that Clang takes, though the builtin may not.
// RUN: for n in 2 13; do for level in -O0 -O2; do \
// RUN:   %clangxx $level -DN=$n %s -o %t && %t || exit 1; done; done
#include <cassert>

template <class T> using Matrix = T __attribute__((matrix_type(N, N)));
enum Colour { Red, Green, Blue };

template <class T>
[[gnu::noinline]] void copy(Matrix<T> *to, const Matrix<T> *from) {
  *to = __builtin_matrix_transpose(*from);
}

template <class T> void checkCopy(T value) {
  static Matrix<T> a, b;
  a[0][N - 1] = value;
  copy<T>(&b, &a);
  assert(b[N - 1][0] == value && b[0][N - 1] == T());
}

template <class T> void checkProduct() {
  static Matrix<T> a, b;
  for (int i = 0; i < N; ++i)
    a[i][N - 1 - i] = i + 1;
  copy<T>(&b, &a);
  b = a * b + a;
  assert(b[N - 1][N - 1] == N * N + (N == 1) && b[N - 1][0] == N);
}

int main() {
  checkCopy(Blue);
  checkCopy(1.5L);
  checkProduct<long double>();
  static Matrix<__fp16> a, b;
  a[1][0] = 1.5f;
  copy<__fp16>(&b, &a);
  assert(b[0][1] == 1.5f);
}
