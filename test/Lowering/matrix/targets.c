// Whatever a triple, a mode or an address space changes, the code compiles and no operation is left.
// DEFINE: %{check} = -S %s -o - | FileCheck %s --implicit-check-not='{{tessera\.|dot[[:space:]]+v|memcpy|memmove}}'
// RUN: for target in arm64-apple-macos14 i686-pc-windows-msvc s390x-linux-gnu sparcv9-linux wasm32; do \
// RUN:   for level in -O0 -O2; do %clang --target=$target $level -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=tessera. || exit 1; done; done
// RUN: %clang --target=x86_64-linux-gnu -O2 -Xclang -target-feature -Xclang +soft-float %{check}
// RUN: %clang --target=x86_64-linux-gnu -O2 -DSPACE=__seg_gs %{check}
// RUN: %clang --target=aarch64-linux-gnu -march=armv9-a+sme+bf16 -O2 -DMODE=__arm_streaming %{check}
// CHECK: step
#ifndef SPACE
#define SPACE
#endif
#ifndef MODE
#define MODE
#endif

typedef signed char Bytes __attribute__((matrix_type(16, 16)));
typedef int Ints __attribute__((matrix_type(16, 16)));
Ints next(void) MODE;

void step(Ints SPACE *c, const Bytes *a, const Bytes *b) MODE {
  c[0] = __builtin_matrix_multiply_add(*a, *b, c[0]) + c[1];
}

#ifndef __x86_64__
#ifndef __aarch64__
// Clang reads a result that comes back in memory as an array.
int use(void) { return __builtin_matrix_transpose(next())[1][2]; }
#endif
#elif !defined __SOFTFP__
void copy(Ints __seg_gs *to, Ints *from) { *to = *from; }
#endif

#ifdef __ARM_FEATURE_SME
typedef __bf16 Halves __attribute__((matrix_type(16, 16)));
typedef float Floats __attribute__((matrix_type(16, 16)));
void real(Halves *d, Floats *c, const Halves *a) MODE {
  *d = (Halves)__builtin_matrix_multiply_add(*a, *a, *c);
}
#endif
