// REQUIRES: clang-22+
// DEFINE: %{amd} = %clang --target=amdgcn-amd-amdhsa -nogpulib -fsyntax-only %s
// RUN: %{amd} -mcpu=gfx942 -Xclang -verify=none
// RUN: %{amd} -mcpu=gfx950 -Xclang -verify=none
// RUN: %{amd} -mcpu=gfx1250 -Xclang -verify=none
// RUN: %{amd} -Xclang -verify=none
// RUN: %{amd} -mcpu=gfx90a -Xclang -verify=basic
// RUN: %{amd} -mcpu=gfx90c -Xclang -verify=all
// RUN: %clang -fsyntax-only %s -Xclang -verify=none
// RUN: %clang --target=nvptx64 -march=sm_80 -nogpulib -fsyntax-only %s -Xclang -verify=none
// all-no-diagnostics

typedef _Float16 h4 __attribute__((ext_vector_type(4)));
typedef int i4 __attribute__((ext_vector_type(4)));
typedef int i8 __attribute__((ext_vector_type(8)));

// clang-format off
void f(i8 *t, i4 s, h4 v) {
  v = __builtin_image_sample(v, "2d", *t, s, 0, 0); // none-error {{has none of AMD's image instructions}}
  __builtin_image_store(v, "2d", *t, 0, 0); // none-error {{has none of AMD's image instructions}}
  v = __builtin_image_gather4(v, "2d", 0, *t, s, 0, 0); // none-error {{has none}} basic-error {{gfx90a has no gather4 instruction}}
  v = __builtin_image_load_level(v, "1d", *t, 0, 1); // none-error {{has none}} basic-error {{gfx90a has no image instructions with a level or gradients}}
  v = __builtin_image_sample_grad(v, "1d", *t, s, 0, 1, 1); // none-error {{has none}} basic-error {{with a level or gradients}}
}

#ifdef __gfx90a__
h4 clangs(__amdgpu_texture_t t) {
  return __builtin_amdgcn_image_load_mip_1d_v4f16_i32(15, 0, 1, t, 0, 0); // basic-error {{with a level or gradients}}
}
#endif
