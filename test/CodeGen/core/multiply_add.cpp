// The operation is the same in every language and on every target.
// DEFINE: %{ir} = -S -emit-llvm -Xclang -disable-llvm-passes -o - %s | FileCheck %s
// RUN: %clang -x c %{ir}
// RUN: %clangxx %{ir}
// RUN: %clangxx --target=aarch64-linux-gnu %{ir}
// RUN: %cuda_device --offload-arch=sm_80 %{ir}
// RUN: %hip_device --offload-arch=gfx1100 %{ir}

typedef __bf16 a __attribute__((matrix_type(2, 3)));
typedef __bf16 b __attribute__((matrix_type(3, 4)));
typedef float c __attribute__((matrix_type(2, 4)));

#if defined(__CUDA__) || defined(__HIP__)
__attribute__((device))
#endif
void product(c *z, const a *x, const b *y) {
  // CHECK: call {{.*}}<8 x float> @tessera.matrix.multiply_add.m2n4k3.bf16.bf16.f32(<6 x bfloat> {{[^,]*}}, <12 x bfloat> {{[^,]*}}, <8 x float>
  *z = __builtin_matrix_multiply_add(*x, *y, *z);
}
