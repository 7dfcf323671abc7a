// Every form of mma.sync that the simulator models.

#include "product.h"

typedef _Float16 h2 __attribute__((ext_vector_type(2)));

template <class T, int N> struct Result;
template <class T> struct Result<T, 2> {
  T x, y;
};
template <class T> struct Result<T, 4> {
  T x, y, z, w;
};

// Clang has no builtins for these, so they are declared by their IR names.
#define LIST1(F, T, r) F(T, r, 0)
#define LIST2(F, T, r) F(T, r, 0), F(T, r, 1)
#define LIST4(F, T, r) LIST2(F, T, r), F(T, r, 2), F(T, r, 3)
#define LIST8(F, T, r)                                                         \
  LIST4(F, T, r), F(T, r, 4), F(T, r, 5), F(T, r, 6), F(T, r, 7)
#define TYPE(T, r, i) T
#define VALUE(T, r, i) r.at<T>(i)
#define OPERANDS(F, In, NA, NB, Out, NC)                                       \
  LIST##NA(F, In, a), LIST##NB(F, In, b), LIST##NC(F, Out, c)
#define MMA(shape, types, In, NA, NB, Out, NC, ...)                            \
  __device__ Result<Out, NC> JOIN(mma, __LINE__)(                              \
      OPERANDS(TYPE, In, NA, NB, Out, NC)) asm("llvm.nvvm.mma." #shape         \
                                               ".row.col." types);             \
  CHECK_PRODUCT(JOIN(mma, __LINE__)(OPERANDS(VALUE, In, NA, NB, Out, NC)),     \
                __VA_ARGS__)
#define JOIN(a, b) JOIN_(a, b)
#define JOIN_(a, b) a##b

void checkAll() {
  // clang-format off
  MMA(m16n8k8, "f16.f16", h2, 2, 1, h2, 2, "SM75_16x8x8_F16F16F16F16_TN", f16, f16, f16)
  MMA(m16n8k8, "f32.f32", h2, 2, 1, float, 4, "SM75_16x8x8_F32F16F16F32_TN", f16, f16, f32)
  MMA(m16n8k8, "bf16", int, 2, 1, float, 4, "SM80_16x8x8_F32BF16BF16F32_TN", bf16, bf16, f32)
  MMA(m16n8k8, "tf32", int, 4, 2, float, 4, "SM80_16x8x8_F32TF32TF32F32_TN", tf32, tf32, f32)
  MMA(m16n8k16, "f16.f16", h2, 4, 2, h2, 2, "SM80_16x8x16_F16F16F16F16_TN", f16, f16, f16)
  MMA(m16n8k16, "f32.f32", h2, 4, 2, float, 4, "SM80_16x8x16_F32F16F16F32_TN", f16, f16, f32)
  MMA(m16n8k16, "bf16", int, 4, 2, float, 4, "SM80_16x8x16_F32BF16BF16F32_TN", bf16, bf16, f32)
  MMA(m8n8k16, "s8", int, 1, 1, int, 2, "SM75_8x8x16_S32S8S8S32_TN", s8, s8, s32)
  MMA(m8n8k16, "satfinite.u8.s8", int, 1, 1, int, 2, "SM80_8x8x16_S32U8S8S32_TN", u8, s8, s32, true)
  MMA(m16n8k16, "s8.u8", int, 2, 1, int, 4, "SM80_16x8x16_S32S8U8S32_TN", s8, u8, s32)
  MMA(m16n8k16, "satfinite.u8", int, 2, 1, int, 4, "SM80_16x8x16_S32U8U8S32_TN", u8, u8, s32, true)
  MMA(m16n8k32, "u8.s8", int, 4, 2, int, 4, "SM80_16x8x32_S32U8S8S32_TN", u8, s8, s32)
  MMA(m16n8k32, "satfinite.s8", int, 4, 2, int, 4, "SM80_16x8x32_S32S8S8S32_TN", s8, s8, s32, true)
  MMA(m8n8k4, "f64", double, 1, 1, double, 2, "SM80_8x8x4_F64F64F64F64_TN", f64, f64, f64)
  MMA(m16n8k4, "tf32", int, 2, 1, float, 4, "SM80_16x8x4_F32TF32TF32F32_TN", tf32, tf32, f32)
  MMA(m16n8k4, "f64", double, 2, 1, double, 4, "SM90_16x8x4_F64F64F64F64_TN", f64, f64, f64)
  MMA(m16n8k8, "f64", double, 4, 2, double, 4, "SM90_16x8x8_F64F64F64F64_TN", f64, f64, f64)
  MMA(m16n8k16, "f64", double, 8, 4, double, 4, "SM90_16x8x16_F64F64F64F64_TN", f64, f64, f64)
  // clang-format on
}
