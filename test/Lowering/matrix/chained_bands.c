// Two bands with no loops, whose result only feeds another product, keep their broadcasts apart.
// REQUIRES: clang-22+
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=haswell -S %s -o - | FileCheck %s
#define MATRIX(R, C) double __attribute__((matrix_type(R, C)))
typedef MATRIX(15, 15) Square;
typedef MATRIX(15, 6) Tall;
typedef MATRIX(6, 6) Small;

// Merged, the 36 broadcasts of `r` would be spilled before the first band is done.
// CHECK:     vbroadcastsd
// CHECK-NOT: 32-byte Spill
// CHECK:     vmov{{[au]}}pd %ymm{{[0-9]+}}, {{[0-9]*}}(%rsp){{$}}
void sandwich(Square *out, const Tall *k, const Small *r) {
  Tall kr = __builtin_matrix_multiply_add(*k, *r, (Tall){});
  *out = __builtin_matrix_multiply_add(kr, __builtin_matrix_transpose(*k),
                                       (Square){});
}
