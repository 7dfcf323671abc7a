// The extents of a load may depend on a template's parameters, wherever the template has them.
// UNSUPPORTED: conda
// RUN: %clangxx -std=c++20 -O1 -Wall -Wextra -Werror %s -o %t && %t
// RUN: %clangxx -std=c++11 -Wall -Wextra -Werror %s -o %t && %t
// RUN: %clangxx -std=c++20 -x c++-header -DHEADER %s -o %t.pch
// RUN: %clangxx -std=c++20 -include-pch %t.pch %s -o %t && %t
// RUN: %clangxx -std=c++20 -fsyntax-only -DBAD -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#ifndef TEMPLATES
#define TEMPLATES
template <int M, int N> using matrix = float __attribute__((matrix_type(M, N)));

template <int M, int N> void twice(float *p, unsigned long stride) {
  matrix<M, N> m = __builtin_matrix_column_major_load(p, M, N, stride);
  __builtin_matrix_column_major_store(m + m, p, stride);
}

template <int M> struct Tile {
  static constexpr int columns = M - 1;
  enum { stride = M + 1 };
  const float *data;
  matrix<M, columns> copy =
      __builtin_matrix_column_major_load(data, M, columns, stride);

  explicit Tile(const float *data) : data(data) {}
  template <int N> float last() const {
    auto m = __builtin_matrix_column_major_load(data, M, N, stride);
    static_assert(__is_same(decltype(m), matrix<M, N>), "");
    return m[M - 1][N - 1];
  }
};
#endif

#ifdef HEADER
#undef HEADER
#else
template <class T, class... Rest> float sized(const float (&p)[20]) {
  return __builtin_matrix_column_major_load(p, sizeof(T), sizeof...(Rest),
                                            5)[1][1];
}

#if __cplusplus >= 202002L
// The outer instantiation leaves the second extent open.
template <int M, class T> float nested(T *p) {
  auto load = [&]<int N>() {
    return __builtin_matrix_column_major_load(p, M, N, 5);
  };
  return load.template operator()<3>()[M - 1][2];
}
#endif

int main() {
  float p[20];
  for (int i = 0; i < 20; ++i)
    p[i] = i;
  int wrong = Tile<4>(p).last<2>() != 8 || Tile<4>(p).copy[3][2] != 13 ||
              sized<int, int, int>(p) != 6;
#if __cplusplus >= 202002L
  wrong += nested<2>(p) != 11;
#endif
  twice<4, 3>(p, 5);
  for (int i = 0; i < 20; ++i)
    wrong += p[i] != (i % 5 < 4 && i < 15 ? 2 * i : i);
  return wrong;
}

#ifdef BAD
void variable(float *p, int n) {
  // expected-error@+1 {{row argument must be a constant unsigned integer}}
  __builtin_matrix_column_major_load(p, n, 2, 8);
  // expected-error@+1 {{too few arguments}}
  __builtin_matrix_column_major_load(p, 2, 2);
}

template <int M> void late(float *p, int n) {
  // expected-error@+1 {{column argument must be a constant unsigned integer}}
  __builtin_matrix_column_major_load(p, M, n, 8);
  // expected-error@+1 {{row dimension is outside the allowed range}}
  __builtin_matrix_column_major_load(p, M - 4, 2, 8);
  // expected-error@+1 {{stride must be greater or equal to the number of rows}}
  __builtin_matrix_column_major_load(p, M, 2, 3);
}
template void late<4>(float *, int);
#endif
#endif
