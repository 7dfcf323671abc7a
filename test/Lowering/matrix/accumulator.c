// An accumulator that fits stays in registers across the user's loop, at any height.
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -O2 -S %s -o -
// DEFINE: %{check} = FileCheck %s --implicit-check-not=rsp
// RUN: %{cc} -march=x86-64-v4 -DMR=24 | %{check}
// RUN: %{cc} -march=x86-64-v4 -DMR=48 | %{check}
// RUN: %{cc} -march=x86-64-v4 -DMR=48 -ffp-contract=fast | %{check}
// RUN: %{cc} -march=x86-64-v4 -DMR=23 -ffp-contract=fast | %{check}
// RUN: %{cc} -march=x86-64-v3 -DMR=7 | %{check}
typedef float tile __attribute__((matrix_type(MR, 8)));

// CHECK: Inner Loop Header
// CHECK-NOT: {{vperm|vshuf|valign|vextract}}
// CHECK: jne
void kernel(const float *a, const float *b, float *c, long depth) {
  tile sum = __builtin_matrix_column_major_load(c, MR, 8, MR);
#pragma nounroll
  for (long k = 0; k < depth; k++)
    sum += __builtin_matrix_column_major_load(a + k * MR, MR, 1, MR) *
           __builtin_matrix_column_major_load(b + k * 8, 1, 8, 1);
  __builtin_matrix_column_major_store(sum, c, MR);
}
