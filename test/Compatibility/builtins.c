// The builtins and macros, which need no header.
// REQUIRES: clang-22+
// RUN: clang %config -Wall -Werror %s -o %t && %t
// RUN: clang %config -E %s -o %t.i
// RUN: %clang -include tessera/version.h %s -o %t && %t
// RUN: clang %config -Wall -Werror --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O1 \
// RUN:   -S %s -o - | FileCheck %s

#if TESSERA_VERSION < 100 ||                                                   \
    TESSERA_VERSION != TESSERA_VERSION_MAJOR * 10000 +                         \
                           TESSERA_VERSION_MINOR * 100 + TESSERA_VERSION_PATCH
#error "the version macros disagree"
#endif

#define WMMA(name) __has_builtin(__builtin_wmma_##name)
#define IMAGE(name) __has_builtin(__builtin_image_##name)
#if !(__has_builtin(__builtin_matrix_multiply_add) && WMMA(fill) &&            \
      WMMA(load) && WMMA(store) && WMMA(mma) && WMMA(row) && WMMA(col) &&      \
      WMMA(convert) && WMMA(transpose) && WMMA(reduce_rows) &&                 \
      WMMA(reduce_cols) && WMMA(copy_async) && WMMA(copy_commit) &&            \
      WMMA(copy_wait) && IMAGE(load) && IMAGE(load_level) && IMAGE(store) &&   \
      IMAGE(store_level) && IMAGE(sample) && IMAGE(sample_level) &&            \
      IMAGE(sample_grad) && IMAGE(gather4))
#error "a builtin is missing"
#endif

#ifdef __AMDGCN__
typedef _Float16 half4 __attribute__((ext_vector_type(4)));
typedef int sampler __attribute__((ext_vector_type(4)));

// CHECK-DAG: image_load {{.*}}_1D{{.*}} d16
// CHECK-DAG: image_load_mip {{.*}}_2D{{.*}} d16
// CHECK-DAG: image_sample_lz {{.*}}_3D{{.*}} d16
// CHECK-DAG: image_sample_l {{.*}}_1D_ARRAY{{.*}} d16
// CHECK-DAG: image_sample_d {{.*}}_1D{{.*}} d16
// CHECK-DAG: image_gather4_lz {{.*}}_2D_ARRAY{{.*}} d16
// CHECK-DAG: image_store {{.*}}_CUBE{{.*}} d16
// CHECK-DAG: image_store_mip {{.*}}_2D{{.*}} d16
void images(__amdgpu_texture_t t, sampler s, int i, float u) {
  half4 h = __builtin_image_load((half4)0, "1d", t, i);
  h += __builtin_image_load_level(h, "2d", t, i, i, i);
  h += __builtin_image_sample(h, "3d", t, s, u, u, u);
  h += __builtin_image_sample_level(h, "1darray", t, s, u, i, u);
  h += __builtin_image_sample_grad(h, "1d", t, s, u, u, u);
  h += __builtin_image_gather4(h, "2darray", 2, t, s, u, u, i);
  __builtin_image_store(h, "cube", t, i, i, i);
  __builtin_image_store_level(h, "2d", t, i, i, i);
}
#else
typedef float matrix __attribute__((matrix_type(2, 2)));

int main(void) {
  static matrix zeros;
  matrix twos = zeros + 2.0f;
  return __builtin_matrix_multiply_add(twos, twos, twos)[1][0] != 10;
}
#endif
