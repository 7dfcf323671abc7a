// AMD's products of narrow formats, for -DGFX=942, 950, 1100, 1200 or 1250, and -DWAVE.

#include "narrow.h"

// clang-format off
#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#define JOIN_(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_(a, b, c)
#define PAIRINGS(F, shape) F(shape, fp8, fp8) F(shape, fp8, bf8) F(shape, bf8, fp8) F(shape, bf8, bf8)

constexpr Narrow fp8 = GFX == 942 ? e4m3fnuz : e4m3, bf8 = GFX == 942 ? e5m2fnuz : e5m2, fp4 = e2m1;
template <Narrow Type> constexpr int numberOf = Type == fp4 ? 4 : Type == bf8;
std::string widthOf(Narrow type) { return type == fp4 ? ".b4" : ".b8"; }

#define MFMA(shape, A, B) \
  CHECK_PLAIN(__builtin_amdgcn_mfma_f32_##shape##_##A##_##B(a, b, c, 0, 0, 0), \
              "cdna3.v_mfma_f32_" #shape "_fp8_fp8.w64", A, B, f32)
#define MFMA_ROWS(shape) "gfx950.v_mfma_scale_f32_" #shape "_f8f6f4.w64"
#define MFMA_F8F6F4(shape, A, B, ...) \
  __builtin_amdgcn_mfma_scale_f32_##shape##_f8f6f4(a, b, c, numberOf<A>, numberOf<B>, __VA_ARGS__)
#define MFMA_SCALED(shape, A, byteA, B, byteB) \
  CHECK_NARROW(MFMA_F8F6F4(shape, A, B, byteA, sa, byteB, sb), MFMA_ROWS(shape), f32, \
               {MFMA_ROWS(shape) + widthOf(A), A, MFMA_ROWS(shape), e8m0, byteA}, \
               {MFMA_ROWS(shape) + widthOf(B), B, MFMA_ROWS(shape), e8m0, byteB})
#define MFMA_UNSCALED(shape, A, B) \
  CHECK_NARROW(MFMA_F8F6F4(shape, A, B, 0, 0, 0, 0), MFMA_ROWS(shape), f32, \
               {MFMA_ROWS(shape) + widthOf(A), A}, {MFMA_ROWS(shape) + widthOf(B), B})

#if GFX == 1100
#define RDNA(name) JOIN(__builtin_amdgcn_wmma_##name##_w, WAVE, )
#define RDNA_ROWS(name) "rdna3.v_wmma_" #name ".w" QUOTE(WAVE)
#else
#define RDNA(name) JOIN(__builtin_amdgcn_wmma_##name##_w, WAVE, _gfx12)
#define RDNA_ROWS(name) "rdna4.v_wmma_" #name ".w" QUOTE(WAVE)
#endif
#define RDNA_IU4(shape, A, B) \
  CHECK_PLAIN(RDNA(i32_##shape##_iu4)(A == s4, a, B == s4, b, c, false), RDNA_ROWS(i32_##shape##_iu4), A, B, s32)
#define RDNA_FP8(shape, A, B) \
  CHECK_PLAIN(RDNA(f32_##shape##_##A##_##B)(a, b, c), RDNA_ROWS(f32_##shape##_fp8_fp8), A, B, f32)

#define WMMA_SUMS "gfx1250.v_wmma_16x16.w32"
#define WMMA_ROWS(form) "gfx1250.v_wmma_" #form "_f32_16x16x128_f8f6f4.w32"
#define WMMA_INTO(Sum, shape, A, B) \
  CHECK_NARROW(__builtin_amdgcn_wmma_##Sum##_##shape##_##A##_##B(a, b, 0, c, 0, 0), WMMA_SUMS, Sum, \
               {"gfx1250.v_wmma_" #shape "_b8.w32", A}, {"gfx1250.v_wmma_" #shape "_b8.w32", B})
#define WMMA(shape, A, B) WMMA_INTO(f32, shape, A, B)
#define WMMA_UNSCALED(form, A, B, ...) \
  CHECK_NARROW(__builtin_amdgcn_##form##_f32_16x16x128_f8f6f4(numberOf<A>, a, numberOf<B>, b, 0, __VA_ARGS__), \
               WMMA_SUMS, f32, {WMMA_ROWS(scale) + widthOf(A), A}, {WMMA_ROWS(scale) + widthOf(B), B})
#define WMMA_SCALED(form, A, SA, halfA, B, SB, halfB) \
  CHECK_NARROW(__builtin_amdgcn_wmma_##form##_f32_16x16x128_f8f6f4(numberOf<A>, a, numberOf<B>, b, 0, c, \
                   halfA, 2 * (SA == e4m3), sa, halfB, 2 * (SB == e4m3), sb, 0, 0), WMMA_SUMS, f32, \
               {WMMA_ROWS(scale) + widthOf(A), A, WMMA_ROWS(form), SA, 0, halfA}, \
               {WMMA_ROWS(scale) + widthOf(B), B, WMMA_ROWS(form), SB, 0, halfB})

void checkAll() {
#if GFX < 1000
  PAIRINGS(MFMA, 16x16x32)
  PAIRINGS(MFMA, 32x32x16)
#endif
#if GFX == 950
  MFMA_SCALED(16x16x128, fp8, 0, bf8, 3)
  MFMA_SCALED(16x16x128, fp4, 1, fp8, 2)
  MFMA_SCALED(16x16x128, fp4, 3, fp4, 0)
  MFMA_SCALED(32x32x64, bf8, 2, fp4, 1)
  MFMA_SCALED(32x32x64, fp4, 0, fp8, 0)
  MFMA_UNSCALED(16x16x128, fp8, fp4)
  MFMA_UNSCALED(32x32x64, bf8, fp8)
#elif GFX == 1100 || GFX == 1200
  RDNA_IU4(16x16x16, s4, u4)
  RDNA_IU4(16x16x16, u4, s4)
#endif
#if GFX == 1200
  RDNA_IU4(16x16x32, s4, u4)
  PAIRINGS(RDNA_FP8, 16x16x16)
#elif GFX == 1250
  PAIRINGS(WMMA, 16x16x64)
  PAIRINGS(WMMA, 16x16x128)
  WMMA_INTO(f16, 16x16x64, fp8, bf8)
  WMMA_INTO(f16, 16x16x128, bf8, fp8)
  WMMA_UNSCALED(wmma, fp4, bf8, c)
  WMMA_UNSCALED(wmma_scale, fp8, fp4, c, 0, 0, 0, 0, 0, 0, 0, 0)
  WMMA_SCALED(scale, fp8, e8m0, 0, bf8, e8m0, 1)
  WMMA_SCALED(scale, fp4, e4m3, 1, fp8, e8m0, 0)
  WMMA_SCALED(scale16, fp4, e4m3, 0, fp4, e4m3, 1)
  WMMA_SCALED(scale16, bf8, e8m0, 1, fp4, e8m0, 1)
#endif
}
// clang-format on
