// In streaming mode, the back end cannot narrow an odd vector of widened bf16 to half.
// RUN: for length in 1 3 19; do for level in -O0 -O2; do \
// RUN:   %clang --target=aarch64-linux-gnu -march=armv9-a+sme+bf16 -DN=$length $level -S %s -o - \
// RUN:   | FileCheck %s || exit 1; done; done
typedef __bf16 From __attribute__((ext_vector_type(N)));
typedef _Float16 To __attribute__((ext_vector_type(N)));
typedef __bf16 FromMatrix __attribute__((matrix_type(N, 1)));
typedef _Float16 ToMatrix __attribute__((matrix_type(N, 1)));

// CHECK-LABEL: vectors:
// CHECK: fcvt
void vectors(To *to, const From *from) __arm_streaming_compatible {
  *to = __builtin_convertvector(from[0] + from[1], To);
}

// CHECK-LABEL: scalars:
// CHECK: fcvt
void scalars(_Float16 *to, const From *from) __arm_streaming {
  *to = (from[0] + from[1])[0];
}

// CHECK-LABEL: matrices:
// CHECK: fcvt
void matrices(ToMatrix *to, const FromMatrix *from) __arm_streaming {
  *to = (ToMatrix)(from[0] + from[1]);
}
