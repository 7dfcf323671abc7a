// A transposed A is read along its rows, and is not copied unless many columns share the copy.
// DEFINE: %{cc} = %clang -O2 -S -Rpass=tessera %s -o - 2>&1
// DEFINE: %{zen} = %{cc} --target=x86_64-linux-gnu -march=znver3
// RUN: %{zen} -DN=1 | FileCheck %s --check-prefix=DOT -DWIDTH=8 --implicit-check-not=rsp \
// RUN:   --implicit-check-not=vhadd
// RUN: %{cc} --target=x86_64-linux-gnu -march=icelake-server -DN=1 \
// RUN:   | FileCheck %s --check-prefix=DOT -DWIDTH=16 --implicit-check-not=rsp
// RUN: %{cc} --target=aarch64-linux-gnu -DN=1 | FileCheck %s --check-prefixes=DOT,PAIRS -DWIDTH=4
// RUN: %{zen} -DN=64 | FileCheck %s --check-prefix=TURNED --implicit-check-not=vinsertf128 \
// RUN:   --implicit-check-not=vperm --implicit-check-not=Spill
typedef float a_t __attribute__((matrix_type(64, 64)));
typedef float b_t __attribute__((matrix_type(64, N)));

// DOT: remark: {{.*}}x1 tiles (vectors of [[WIDTH]], [[WIDTH]] to an element)
// PAIRS: faddp
// TURNED: remark: {{.*}} A packed)
// TURNED: vbroadcastf128
// TURNED: vunpck
void product(b_t *restrict c, const a_t *a, const b_t *b) {
  *c = __builtin_matrix_multiply_add(__builtin_matrix_transpose(*a), *b, *c);
}
