// REQUIRES: clang-22+
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -S -emit-llvm \
// RUN:   -Xclang -disable-llvm-passes %s -o - | FileCheck %s

typedef _Float16 h3 __attribute__((ext_vector_type(3)));
typedef __bf16 b4 __attribute__((ext_vector_type(4)));
typedef int i4 __attribute__((ext_vector_type(4)));
typedef unsigned u8 __attribute__((ext_vector_type(8)));
struct __hip_texture;
h3 unevaluated(void);

void f(__amdgpu_texture_t t, u8 words, i4 s, struct __hip_texture *object) {
  // CHECK-NOT: @unevaluated
  // CHECK: call <3 x half> @tessera.image.load.2d.v3f16.pointer(ptr %{{.*}}, i32 noundef 1, i32 noundef 2)
  __builtin_image_load(unevaluated(), "2d", t, 1, 2L);
  // CHECK: call void @tessera.image.store_level.1d.f32.value(float noundef 5.0{{.*}}, <8 x i32> {{.*}}, i32 noundef 1, i32 noundef 2)
  __builtin_image_store_level(5.f, "1d", words, 1, 2);
  // CHECK: call half @tessera.image.sample.1darray.f16.object.object(ptr {{.*}}, float noundef 1.0{{.*}}, i32 noundef 2)
  __builtin_image_sample((_Float16)0, "1darray", object, 1, 2);
  // CHECK: call <4 x bfloat> @tessera.image.gather4.2d.v4bf16.pointer.value.c3(ptr {{.*}}, <4 x i32> {{.*}}, float {{.*}}, float
  __builtin_image_gather4((b4)0, "2d", 3, t, s, 1, 2);
}
