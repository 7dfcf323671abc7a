// Exact products of small whole numbers, in memory of just the right size.

#include <cstdio>
#include <cstdlib>
#include <cutlass/layout/matrix.h>
#include <cutlass/numeric_types.h>
#include <cutlass/subbyte_reference.h>

using Row = cutlass::layout::RowMajor;
using Col = cutlass::layout::ColumnMajor;
using f16 = cutlass::half_t;
using bf16 = cutlass::bfloat16_t;
using tf32 = cutlass::tfloat32_t;
using e4m3 = cutlass::float_e4m3_t;
using e5m2 = cutlass::float_e5m2_t;
using e2m1 = cutlass::float_e2m1_t;
using ue8m0 = cutlass::float_ue8m0_t;
using ue4m3 = cutlass::float_ue4m3_t;
using s4 = cutlass::int4b_t;

// A configuration is a list of macros. These are the defaults.
#ifndef IN
#define IN f16
#endif
#ifndef IN_B
#define IN_B IN
#endif
#ifndef SUM
#define SUM float
#endif
#ifndef OUT
#define OUT SUM
#endif
#ifndef ORDER_A
#define ORDER_A Row
#endif
#ifndef ORDER_B
#define ORDER_B Col
#endif
#ifndef ORDER_C
#define ORDER_C Row
#endif

constexpr int alpha = 1, beta = 2;

template <class T>
constexpr int per_chunk = 128 / cutlass::sizeof_bits<T>::value;

template <class T, class Order> struct Matrix {
  static constexpr bool by_rows = std::is_same_v<Order, Row>;
  int rows, cols, seed, line = by_rows ? cols : rows;
  T *data = nullptr;

  Matrix(int rows, int cols, int seed) : rows(rows), cols(cols), seed(seed) {
    cudaMallocManaged(&data, size_t(rows) * cols * 16 / per_chunk<T>);
    for (int i = 0; i < rows && seed; ++i)
      for (int j = 0; j < cols; ++j)
        at(i, j) = T(value(i, j));
  }
  int value(int i, int j) const {
    unsigned hash = (i * 1009 + j * 17 + seed) * 2654435761u;
    return int((hash ^ hash >> 15) * 2246822519u >> 16) % 5 - 2;
  }
  // That of term `k` of a row of A or a column of B. Only ue4m3 has 3.
  int scale(int index, int k) const {
#ifdef SCALE
    int n = value(index, -1 - k / BLOCK) + 2;
    return std::is_same_v<SCALE, ue4m3> ? n + 1 : 1 << n % 3;
#endif
    return 1;
  }
  decltype(auto) at(int i, int j) const {
    return cutlass::ReferenceFactory<T>::get(data, by_rows ? i * line + j
                                                           : j * line + i);
  }
};

struct Problem {
  int m, n, k;
  Matrix<IN, ORDER_A> a{m, k, 1};
  Matrix<IN_B, ORDER_B> b{k, n, 2};
  Matrix<OUT, ORDER_C> c{m, n, 3}, d{m, n, 0};
};

template <class Gemm> bool run(const typename Gemm::Arguments &arguments) {
  void *workspace = nullptr;
  cudaMalloc(&workspace, Gemm::get_workspace_size(arguments));
  Gemm gemm;
  return Gemm::can_implement(arguments) == cutlass::Status::kSuccess &&
         gemm.initialize(arguments, workspace) == cutlass::Status::kSuccess &&
         gemm.run() == cutlass::Status::kSuccess && !cudaDeviceSynchronize();
}

bool multiply(const Problem &p);

// The arguments are M, N and K.
int main(int, char **argv) {
  Problem p{atoi(argv[1]), atoi(argv[2]), atoi(argv[3])};
  if (!multiply(p))
    return puts("CUTLASS refused the problem");
  int wrong = 0;
  for (int i = 0; i < p.m; ++i)
    for (int j = 0; j < p.n; ++j) {
      int sum = 0;
      for (int k = 0; k < p.k; ++k)
        sum += p.a.value(i, k) * p.a.scale(i, k) * p.b.value(k, j) *
               p.b.scale(j, k);
      wrong += p.d.at(i, j) != OUT(alpha * sum + beta * p.c.value(i, j));
    }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
