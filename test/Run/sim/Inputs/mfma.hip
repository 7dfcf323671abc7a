// The MFMA instructions that the simulator models, for -DCDNA=2, 3 or 4.

#include "product.h"

#define MFMA(builtin, rows, In, Out)                                           \
  CHECK_PRODUCT(__builtin_amdgcn_mfma_##builtin(a, b, c, 0, 0, 0),             \
                rows ".w64", In, In, Out)

void checkAll() {
  // clang-format off
#if CDNA == 2
  MFMA(f32_16x16x4f32, "cdna1.v_mfma_f32_16x16x4f32", f32, f32)
  MFMA(f32_16x16x8bf16, "cdna1.v_mfma_f32_16x16x8bf16", bf16, f32)
  MFMA(f32_16x16x16f16, "cdna1.v_mfma_f32_16x16x16f16", f16, f32)
  MFMA(f32_16x16x16bf16_1k, "cdna2.v_mfma_f32_16x16x16bf16_1k", bf16, f32)
  MFMA(i32_16x16x16i8, "cdna2.v_mfma_i32_16x16x16i8", s8, s32)
  MFMA(f32_32x32x8f16, "cdna1.v_mfma_f32_32x32x8f16", f16, f32)
  MFMA(f64_16x16x4f64, "cdna2.v_mfma_f64_16x16x4f64", f64, f64)
#elif CDNA == 3
  MFMA(f32_16x16x8_xf32, "cdna3.v_mfma_f32_16x16x8_xf32", tf32, f32)
  MFMA(f32_16x16x16f16, "cdna3.v_mfma_f32_16x16x16_f16", f16, f32)
  MFMA(i32_16x16x32_i8, "cdna3.v_mfma_i32_16x16x32_i8", s8, s32)
  MFMA(f64_16x16x4f64, "cdna3.v_mfma_f64_16x16x4_f64", f64, f64)
#else
  MFMA(f32_16x16x32_f16, "cdna4.v_mfma_f32_16x16x32_f16", f16, f32)
  MFMA(f32_16x16x32_bf16, "cdna4.v_mfma_f32_16x16x32_bf16", bf16, f32)
  MFMA(i32_16x16x64_i8, "cdna4.v_mfma_i32_16x16x64_i8", s8, s32)
#endif
  // clang-format on
}
