// Every WMMA instruction that the simulator models, for -DRDNA=3 or 4 and
// -DWAVE=32 or 64.

#include "product.h"

#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#define ROWS(out, in)                                                          \
  "rdna" QUOTE(RDNA) ".v_wmma_" #out "_16x16x16_" #in ".w" QUOTE(WAVE)
#define WMMA(out, in) WMMA_(out, in, WAVE)
#define WMMA_(out, in, wave) WMMA__(out, in, wave)
#if RDNA == 3
#define WMMA__(out, in, n) __builtin_amdgcn_wmma_##out##_16x16x16_##in##_w##n
#else
#define WMMA__(out, in, n)                                                     \
  __builtin_amdgcn_wmma_##out##_16x16x16_##in##_w##n##_gfx12
#endif

// clang-format off
#define INTEGER(A, B, clamp) \
  CHECK_PRODUCT(WMMA(i32, iu8)(A == s8, a, B == s8, b, c, clamp), ROWS(i32, iu8), A, B, s32, clamp)
#define HALVES(T, form, opsel, tied) \
  CHECK_PRODUCT(WMMA(T, form)(a, b, c, opsel), ROWS(T, T), T, T, T, false, opsel, tied)

void checkAll() {
  CHECK_PRODUCT(WMMA(f32, f16)(a, b, c), ROWS(f32, f16), f16, f16, f32)
  CHECK_PRODUCT(WMMA(f32, bf16)(a, b, c), ROWS(f32, bf16), bf16, bf16, f32)
  INTEGER(s8, u8, false)
  INTEGER(u8, s8, true)
#if RDNA == 3
  HALVES(f16, f16, 0, false)
  HALVES(f16, f16_tied, 1, true)
  HALVES(bf16, bf16, 1, false)
  HALVES(bf16, bf16_tied, 0, true)
#else
  CHECK_PRODUCT(WMMA(f16, f16)(a, b, c), ROWS(f16, f16), f16, f16, f16)
  CHECK_PRODUCT(WMMA(bf16, bf16)(a, b, c), ROWS(bf16, bf16), bf16, bf16, bf16)
#endif
}
// clang-format on
