// REQUIRES: clang-22+
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -fsyntax-only -ferror-limit=0 -Wno-unused-value -Xclang -verify %s
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -fsyntax-only -ferror-limit=0 -Wno-unused-value -Xclang -verify -x c++ %s

typedef _Float16 h2 __attribute__((ext_vector_type(2)));
typedef _Float16 h4 __attribute__((ext_vector_type(4)));
typedef _Float16 h8 __attribute__((ext_vector_type(8)));
typedef float f4 __attribute__((vector_size(16)));
typedef int i4 __attribute__((ext_vector_type(4)));
struct __hip_texture;
struct __hip_surface;

// clang-format off
void generic(__amdgpu_texture_t t, i4 s, struct __hip_texture *object, struct __hip_surface *surface,
             h2 two, h4 four, h8 eight, f4 floats, int n, const char *name) {
  floats = __builtin_image_load(floats, "2d", t, 1L, 'a');
  four = __builtin_image_sample_level(four, "2darray", object, 1.0, n, n, 2);
  __builtin_image_store(two, "cube", surface, n, n, n);

  __builtin_image_load(four, "1d"); // expected-error {{too few arguments to function call, expected at least 4, have 2}}
  __builtin_image_store(); // expected-error {{too few arguments}}
  __builtin_image_load(1.0, "1d", t, n); // expected-error {{image data must be one to four '_Float16', '__bf16' or 'float' (was 'double')}}
  __builtin_image_load(eight, "1d", t, n); // expected-error {{image data must be one to four}}
  __builtin_image_store(s, "1d", t, n); // expected-error {{image data must be one to four}}
  __builtin_image_gather4(two, "2d", 0, t, s, 0, 0); // expected-error {{the result of a gather must be a vector of four}}

  __builtin_image_load(four, "4d", t, n); // expected-error {{the image's shape must be one of the constant strings}}
  __builtin_image_load(four, name, t, n); // expected-error {{the image's shape must be one of}}
  __builtin_image_load(four, 2, t, n); // expected-error {{the image's shape must be one of}}
  __builtin_image_gather4(four, "3d", 0, t, s, 0, 0, 0); // expected-error {{a gather needs a 2d, 2darray or cube image (was 3d)}}
  __builtin_image_gather4(four, "2d", 4, t, s, 0, 0); // expected-error {{the channel must be from 0 to 3 (was 4)}}
  __builtin_image_gather4(four, "2d", n, t, s, 0, 0); // expected-error {{3rd argument to '__builtin_image_gather4' must be a constant integer}}

  __builtin_image_load(four, "1d", &t, n); // expected-error {{the texture must be an '__amdgpu_texture_t'}}
  __builtin_image_store(four, "1d", object, n); // expected-error {{a texture object cannot be written; use a surface object}}
  __builtin_image_sample(four, "1d", t, 0.5); // expected-error {{a sampler, a vector of four 'int', must follow the texture}}
  __builtin_image_sample(four, "1d", surface); // expected-error {{a sampler, a vector of four 'int', must follow the texture}}
  __builtin_image_sample(four, "1d", object, floats, 0.5); // expected-error {{a sampler, a vector of four 'int', must follow the texture}}

  __builtin_image_load(four, "2d", t, n); // expected-error {{'load' on a 2d image takes 2 coordinates, but 1 was given}}
  __builtin_image_store_level(four, "1d", t, n, n, n); // expected-error {{'store_level' on a 1d image takes 1 coordinate and a level, but 3 were given}}
  __builtin_image_sample_grad(four, "2darray", t, s, 0, 0, 0); // expected-error {{takes 3 coordinates and 4 derivatives, but 3 were given}}
  __builtin_image_load(four, "1d", t, 0.5f); // expected-error {{a texel's coordinate, layer or level must be an integer (was 'float')}}
  __builtin_image_sample(four, "1darray", t, s, 0.5f, 1.5); // expected-error {{must be an integer (was 'double')}}
  __builtin_image_sample(four, "1d", t, s, name); // expected-error {{a sample's coordinate, level or derivative must be a number}}
}

__attribute__((target("extended-image-insts")))
void clangs(__amdgpu_texture_t t, i4 s, h4 four, int n) {
  four = __builtin_amdgcn_image_load_2d_v4f16_i32(5, n, n, t, 0, 7);

  __builtin_amdgcn_image_load_2d_v4f16_i32(31, n, n, t, 0, 0); // expected-error {{the channel mask must be from 1 to 15 (was 31)}}
  __builtin_amdgcn_image_store_mip_1d_v4f16_i32(four, 0, n, n, t, 0, 0); // expected-error {{the channel mask must be from 1 to 15 (was 0)}}
  __builtin_amdgcn_image_load_2d_f32_i32(3, n, n, t, 0, 0); // expected-error {{the channel mask selects 2 channels, but 'float' holds one}}
  __builtin_amdgcn_image_store_2d_f32_i32(1, 15, n, n, t, 0, 0); // expected-error {{selects 4 channels}}
  __builtin_amdgcn_image_gather4_lz_2d_v4f32_f32(3, 0, 0, t, s, 0, 0, 0); // expected-error {{the channel mask of a gather must be 1, 2, 4 or 8 (was 3)}}
  __builtin_amdgcn_image_sample_2d_v4f16_f32(15, 0, 0, t, s, n, 0, 0); // expected-error {{the unorm flag must be a constant integer}}
  __builtin_amdgcn_image_load_2d_v4f16_i32(15, n, n, t, 1, 0); // expected-error {{the fail control must be 0}}
  __builtin_amdgcn_image_load_2d_v4f16_i32(15, n, n, t, 0, 8); // expected-error {{the cache policy may have only the bits 0x7 on gfx1100}}
}
