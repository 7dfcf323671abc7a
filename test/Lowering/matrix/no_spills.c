// Products without loops keep their operands in registers too.
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -O3 -S %s -o -
// DEFINE: %{check} = FileCheck %s --implicit-check-not=Spill
//
// A half-empty last vector:
// RUN: %{cc} -march=znver5 -DM=12 -DN=7 -DK=15 | %{check}
// RUN: %{cc} -march=x86-64-v4 -DM=10 -DN=10 -DK=10 | %{check}
// Two bands that read the same B:
// RUN: %{cc} -march=x86-64-v3 -DM=14 -DN=6 -DK=7 | %{check}
typedef double a_t __attribute__((matrix_type(M, K)));
typedef double b_t __attribute__((matrix_type(K, N)));
typedef double c_t __attribute__((matrix_type(M, N)));

// CHECK: vfmadd
void product(const a_t *a, const b_t *b, c_t *c) {
  *c = __builtin_matrix_multiply_add(*a, *b, *c);
}
