// Code on row-major data, however its transpositions are moved, gives what scalar loops give. With
// the operator that is so bit for bit, on numbers that round.
// RUN: for flags in "-O2 -DM=4 -DN=4 -DK=4" "-O3 -g -march=native -DM=5 -DN=19 -DK=7" \
// RUN:     "-O2 -march=native -DM=24 -DN=1 -DK=9" "-O1 -march=native -DM=65 -DN=66 -DK=3"; do \
// RUN:   %clangxx -ffp-contract=off $flags %s -o %t && %t || exit 1; done
//
// No shuffle is left, where the columns fill whole vectors.
// RUN: %clangxx --target=x86_64-linux-gnu -march=haswell -O2 -DM=16 -DN=16 -DK=16 -S %s -o - \
// RUN:   | FileCheck %s
template <class T, int R, int C>
using matrix = T __attribute__((matrix_type(R, C)));

template <int R, int C, class T> matrix<T, R, C> load(const T *p) {
  return __builtin_matrix_transpose(*(const matrix<T, C, R> *)p);
}
#define STORE(p, stride, ...)                                                  \
  __builtin_matrix_column_major_store(__builtin_matrix_transpose(__VA_ARGS__), \
                                      p, stride)
#define KERNEL extern "C" [[gnu::noinline]]

// CHECK-LABEL: {{^}}scaled:
// CHECK-NOT: {{unpck|vshuf|vperm}}
KERNEL void scaled(float *c, const float *a, const float *b) {
  STORE(c, N, 3 * (load<M, K>(a) * load<K, N>(b)) - load<M, N>(c));
}

// CHECK-LABEL: {{^}}summed:
// CHECK-NOT: {{unpck|vshuf|vperm}}
KERNEL float summed(float *c, const float *a, const float *b, int steps) {
  auto sum = matrix<float, M, N>();
  for (int i = 0; i < steps; ++i)
    sum += load<M, K>(a + i) * load<K, N>(b + i);
  STORE(c, N, sum);
  return sum[M - 1][0];
}

// CHECK-LABEL: {{^}}sandwich:
// CHECK-NOT: {{unpck|vshuf|vperm}}
KERNEL void sandwich(float *c, const float *a, const float *b) {
  STORE(c, N, load<M, K>(a) * load<K, K>(b) * load<K, N>(a));
}

// CHECK-LABEL: {{^}}symmetric:
KERNEL void symmetric(float *c, const float *a, const float *b, int which) {
  matrix<float, M, M> p = load<M, K>(a) * load<K, M>(b);
  switch (which) {
  case 1:
  case 5:
    p[0][M - 1] = 7;
    break;
  case 2:
    p = p + __builtin_matrix_transpose(p);
  }
  STORE(c, M, p);
}

KERNEL void bytes(int *c, const unsigned char *a, const signed char *b) {
  STORE(c, N,
        __builtin_matrix_multiply_add(load<M, K>(a), load<K, N>(b),
                                      load<M, N>(c)));
}

// Without the builtin, bytes get its instruction too.
// CHECK-LABEL: {{^}}widened:
// CHECK: vpmaddwd
KERNEL void widened(int *c, const unsigned char *a, const signed char *b) {
  STORE(c, N,
        load<M, N>(c) - matrix<int, M, K>(load<M, K>(a)) *
                            matrix<int, K, N>(load<K, N>(b)));
}

// B is widened in the order in which it lies.
// CHECK-LABEL: {{^}}halves:
// CHECK-NOT: {{unpck|vshuf|vperm}}
KERNEL void halves(float *c, const _Float16 *a, const _Float16 *b) {
  *(matrix<float, M, N> *)c = __builtin_matrix_multiply_add(
      *(const matrix<_Float16, M, K> *)a, load<K, N>(b), matrix<float, M, N>());
}

// One row fills no vector, and the order of its terms must stay.
// CHECK-LABEL: {{^}}row:
// CHECK-NOT: mulss
// CHECK: .cfi_endproc
KERNEL void row(float *c, const float *a, const float *b) {
  *(matrix<float, 1, N> *)c =
      *(const matrix<float, 1, K> *)a * *(const matrix<float, K, N> *)b;
}

constexpr int size = 70 * 70;
float a[size], b[size], c[size], d[size];

float dot(const float *x, const float *y, int stride) {
  float sum = x[0] * y[0];
  for (int k = 1; k < K; ++k)
    sum += x[k] * y[k * stride];
  return sum;
}

#define EXPECT_EACH(rows, columns, result, wanted)                             \
  for (int i = 0; i < rows; ++i)                                               \
    for (int j = 0; j < columns; ++j)                                          \
      if (result[i * columns + j] != (wanted))                                 \
  return __LINE__

int main() {
  static unsigned char u[size];
  static signed char s[size];
  static int w[size];
  for (int i = 0; i < size; ++i) {
    a[i] = 1.f / (1 + i % 97), b[i] = 1.f / (3 + i % 89), c[i] = i;
    u[i] = i * 37, s[i] = i * 59, w[i] = i;
  }
  scaled(c, a, b);
  EXPECT_EACH(M, N, c, 3 * dot(a + i * K, b + j, N) - (i * N + j));
  if (summed(c, a, b, 2) != c[(M - 1) * N])
    return __LINE__;
  EXPECT_EACH(M, N, c,
              dot(a + i * K, b + j, N) + dot(a + 1 + i * K, b + 1 + j, N));
  summed(c, a, b, 0);
  EXPECT_EACH(M, N, c, 0);

  for (int i = 0; i < M * K; ++i)
    d[i] = dot(a + i / K * K, b + i % K, K);
  sandwich(c, a, b);
  EXPECT_EACH(M, N, c, dot(d + i * K, a + j, N));

  for (int which = 0; which < 3; ++which) {
    symmetric(c, a, b, which);
    EXPECT_EACH(M, M, c,
                which == 1 && i == 0 && j == M - 1
                    ? 7
                    : dot(a + i * K, b + j, M) +
                          (which == 2 ? dot(a + j * K, b + i, M) : 0));
  }

  bytes(w, u, s);
  auto exact = [](int i, int j) {
    int sum = i * N + j;
    for (int k = 0; k < K; ++k)
      sum += u[i * K + k] * s[k * N + j];
    return sum;
  };
  EXPECT_EACH(M, N, w, exact(i, j));
  widened(w, u, s);
  EXPECT_EACH(M, N, w, i * N + j);

  static _Float16 h[size];
  for (int i = 0; i < size; ++i)
    d[i] = h[i] = i % 13;
  halves(c, h, h);
  EXPECT_EACH(N, M, c, [&] {
    float sum = 0;
    for (int k = 0; k < K; ++k)
      sum += d[k * M + j] * d[k * N + i];
    return sum;
  }());

  row(c, a, b);
  EXPECT_EACH(1, N, c, dot(a, b + j * K, 1));
}
