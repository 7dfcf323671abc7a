// What a loop does not change is hoisted only as far as it fits the registers.
// REQUIRES: clang-22+
// DEFINE: %{cc} = %clangxx -O3 -S %s -o -
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{(16|32|64)-byte (Folded )?Spill}}'
// RUN: for cpu in skylake-avx512 haswell znver4; do for n in 5 8 10; do \
// RUN:   %{cc} --target=x86_64-linux-gnu -march=$cpu -DN=$n | %{check} || exit 1; done; done
template <class T, int Edge>
using square = T __attribute__((matrix_type(Edge, Edge)));
using matrix = square<double, N>;
using tall = double __attribute__((matrix_type(8, 2)));

extern "C" {
// CHECK-LABEL: transposed:
// CHECK: vfmadd
void transposed(matrix *__restrict out, const matrix *in, const matrix &d,
                int planes) {
  for (int plane = 0; plane < planes; ++plane)
    out[plane] = __builtin_matrix_multiply_add(
        in[plane], __builtin_matrix_transpose(d), matrix());
}

// CHECK-LABEL: left:
// CHECK: vfmadd
void left(matrix *__restrict out, const matrix *in, const matrix &d,
          int planes) {
  for (int plane = 0; plane < planes; ++plane)
    out[plane] = __builtin_matrix_multiply_add(d, in[plane], out[plane]);
}

// CHECK-LABEL: computed:
// CHECK: vfmadd
void computed(square<float, 8> *out, const square<float, 8> *in, float scale,
              int planes) {
  square<float, 8> d = scale * *in;
  for (int plane = 0; plane < planes; ++plane)
    out[plane] = __builtin_matrix_multiply_add(in[plane], d, out[plane]);
}

// CHECK-LABEL: fits:
// CHECK: vbroadcastsd {{.*}}(%rdx)
// CHECK: Inner Loop Header
// CHECK-NOT: (%rdx)
// CHECK: .cfi_endproc
void fits(tall *__restrict out, const tall *in, const square<double, 2> &d,
          long planes) {
#pragma nounroll
  for (long plane = 0; plane < planes; ++plane)
    out[plane] = __builtin_matrix_multiply_add(in[plane], d, out[plane]);
}
}
