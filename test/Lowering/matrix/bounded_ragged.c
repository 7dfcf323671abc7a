// Ragged shapes need several kinds of tile, which shrink to keep the code under 12 KB.
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -O3 -c %s -o %t.o
// DEFINE: %{small} = test $(llvm-size %t.o | awk 'NR == 2 { print $1 }') -lt 12288
// RUN: %{cc} -march=sapphirerapids -DA=char -DC=int -DM=17 -DN=117 -DK=91 && %{small}
// RUN: %{cc} -march=sapphirerapids -DA=short -DC=int -DM=118 -DN=63 -DK=62 && %{small}
// RUN: %{cc} -march=znver5 -DA=_Float16 -DC=_Float16 -DM=132 -DN=32 -DK=29 && %{small}
// RUN: %{cc} -march=x86-64 -DA=short -DC=int -DM=39 -DN=230 -DK=119 && %{small}
// RUN: %{cc} -march=x86-64 -DA=long -DC=long -DM=42 -DN=23 -DK=55 && %{small}
//
// The last three terms of a column of B come in one load, like all the others.
// RUN: %clang --target=x86_64-linux-gnu -O3 -march=znver5 -DA=char -DC=int -DM=32 -DN=48 -DK=91 \
// RUN:   -DPLAIN -S %s -o - | FileCheck %s --implicit-check-not=vpinsrb
// CHECK: vpdpbusd
#ifdef PLAIN
typedef A left __attribute__((matrix_type(M, K)));
typedef unsigned A right __attribute__((matrix_type(K, N)));
#define TURN(m) (m)
#else
typedef A left __attribute__((matrix_type(K, M)));
typedef A right __attribute__((matrix_type(N, K)));
#define TURN(m) __builtin_matrix_transpose(m)
#endif
typedef C result __attribute__((matrix_type(M, N)));

void product(result *d, C alpha, left *a, right *b, C beta, result *c) {
  *d = alpha * __builtin_matrix_multiply_add(TURN(*a), TURN(*b), beta * *c);
}
