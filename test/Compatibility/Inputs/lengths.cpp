// The length of each kind of fragment, as a constant named for it.
#include <tessera/wmma.h>
using namespace tessera::wmma;

// clang-format off
#define LENGTH(name, ...)                                                      \
  extern "C" __attribute__((device)) const int length_##name =                 \
      fragment<__VA_ARGS__>::num_elements;
#define OPERANDS(M, N, K, name, T)                                             \
  LENGTH(a_##M##x##N##x##K##_##name, matrix_a, M, N, K, T, row_major)          \
  LENGTH(b_##M##x##N##x##K##_##name, matrix_b, M, N, K, T, col_major)
#define SUMS(M, N, K, name, T)                                                 \
  LENGTH(acc_##M##x##N##x##K##_##name, accumulator, M, N, K, T)                \
  LENGTH(rows_##M##x##N##x##K##_##name, per_row, M, N, K, T)
#define ALL(M, N, K)                                                           \
  OPERANDS(M, N, K, f16, _Float16)                                             \
  OPERANDS(M, N, K, bf16, __bf16)                                              \
  OPERANDS(M, N, K, s8, signed char)                                           \
  OPERANDS(M, N, K, f32, float)                                                \
  SUMS(M, N, K, f16, _Float16) SUMS(M, N, K, f32, float)                       \
      SUMS(M, N, K, i32, int)

ALL(16, 16, 16)
ALL(48, 32, 64)
ALL(32, 8, 16)
ALL(8, 32, 16)
OPERANDS(16, 16, 8, tf32, precision::tf32) SUMS(16, 16, 8, f32, float)
OPERANDS(8, 8, 4, f64, double) SUMS(8, 8, 4, f64, double)
OPERANDS(16, 16, 16, f64, double) SUMS(16, 16, 16, f64, double)
