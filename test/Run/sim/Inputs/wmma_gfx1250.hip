// The WMMA instructions of gfx1250 that the simulator models.

#include "product.h"

// clang-format off
#define FLOATS(name, In, Out) \
  CHECK_PRODUCT(__builtin_amdgcn_wmma_##name(0, a, 0, b, 0, c, 0, 0), "gfx1250.v_wmma_" #name ".w32", In, In, Out)
#define INTEGER(A, B, clamp) \
  CHECK_PRODUCT(__builtin_amdgcn_wmma_i32_16x16x64_iu8(A == s8, a, B == s8, b, c, 0, 0, clamp), \
                "gfx1250.v_wmma_i32_16x16x64_iu8.w32", A, B, s32, clamp)

void checkAll() {
  FLOATS(f32_16x16x32_f16, f16, f32)
  FLOATS(f16_16x16x32_f16, f16, f16)
  FLOATS(f32_16x16x32_bf16, bf16, f32)
  FLOATS(bf16_16x16x32_bf16, bf16, bf16)
  FLOATS(f32_16x16x4_f32, f32, f32)
  INTEGER(s8, u8, false)
  INTEGER(u8, s8, true)
}
// clang-format on
