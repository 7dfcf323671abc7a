// Each vendor's conversions to and from narrow floats: every code, and the
// floats round every boundary between two.
// REQUIRES: clang-21+
// RUN: tessera-sim --arch=sm_89 %s
// RUN: tessera-sim --arch=sm_100a -DBLACKWELL %s
// RUN: tessera-sim --arch=gfx942 -DGFX=942 %s
// RUN: tessera-sim --arch=gfx950 -DGFX=950 %s
// RUN: tessera-sim --arch=gfx1201 -DGFX=1200 %s
// RUN: tessera-sim --arch=gfx1250 -DGFX=1250 %s

#include "Inputs/expect.h"
#include "Inputs/narrow_formats.h"

template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));
template <class T> __device__ Vector<T, 2> pair(float low, float high) {
  return {T(low), T(high)};
}

template <class F> __global__ void apply(float *x, F f) { *x = f(*x); }
template <class F> float on_device(float x, F f) {
  static float *cell = managed<float>(1);
  *cell = x;
  apply<<<1, 1>>>(cell, f);
  return *cell;
}

template <class F> void check_widening(Narrow type, double scale, F f) {
  for (int code = 0; code < codesOf(type); ++code) {
    float got = on_device(code, f), wanted = valueOf(type, code) * scale;
    EXPECT(wanted != wanted ? got != got : !memcmp(&got, &wanted, 4));
  }
}

struct Limits {
  // The codes for a positive number that is too large, and for a NaN.
  int overflow, nan;
};

// The steps are exact in f16 and bf16.
template <class F>
void check_narrowing(Narrow type, double scale, Limits limits, F f) {
  int sign = codesOf(type) / 2, code = 0;
  bool has_negative_zero = valueOf(type, sign) == 0;
  auto expect = [&](double x, int wanted) {
    EXPECT(on_device(x * scale, f) == wanted);
    EXPECT(on_device(-x * scale, f) ==
           (wanted || has_negative_zero ? wanted | sign : 0));
  };
  for (; code + 1 < sign && __builtin_isfinite(valueOf(type, code + 1));
       ++code) {
    double low = valueOf(type, code), step = valueOf(type, code + 1) - low;
    expect(low, code);
    expect(low + step * 7 / 16, code);
    expect(low + step / 2, code + code % 2);
    expect(low + step * 9 / 16, code + 1);
  }
  double largest = valueOf(type, code),
         step = largest - valueOf(type, code - 1);
  expect(largest + step * 7 / 16, code);
  expect(largest + step / 2, code % 2 ? limits.overflow : code);
  expect(largest + step * 9 / 16, limits.overflow);
  expect(INFINITY, limits.overflow);
  EXPECT(on_device(NAN, f) == limits.nan);
}

// In `expression`, x is a float or a code.
#define FUNCTION(T, expression)                                                \
  [] __device__(float in) -> float {                                           \
    T x = in;                                                                  \
    return expression;                                                         \
  }
#define WIDENS(type, scale, ...)                                               \
  check_widening(type, scale, FUNCTION(unsigned, (__VA_ARGS__)));
#define NARROWS(type, scale, ...)                                              \
  check_narrowing(type, scale, limits[type], FUNCTION(float, (__VA_ARGS__)));

// clang-format off
#ifndef GFX
const Limits limits[] = {{0x7e, 0x7f}, {0x7b, 0x7f}, {}, {}, {}, {}, {7, 7}};

#define PTX(To, to, text, ...) ({ To d; asm(text : "=" to(d) : __VA_ARGS__); d; })
#define AS_INT(...) __builtin_bit_cast(int, __VA_ARGS__)
#define HALVES(...) __builtin_bit_cast(Vector<_Float16, 2>, __VA_ARGS__)
#define FP8(type) \
  NARROWS(type, 1, PTX(uint16_t, "h", "cvt.rn.satfinite." #type "x2.f32 %0, %1, 0f3f800000;", "f"(x)) >> 8) \
  NARROWS(type, 1, PTX(uint16_t, "h", "cvt.rn.satfinite." #type "x2.f16x2 %0, %1;", "r"(AS_INT(pair<_Float16>(x, 0))))) \
  WIDENS(type, 1, HALVES(PTX(int, "r", "cvt.rn.f16x2." #type "x2 %0, %1;", "h"(uint16_t(x << 8))))[1])

// These have builtins only where the host's compiler knows the GPU.
__device__ uint16_t to_e4m3(float, float) asm("llvm.nvvm.ff.to.e4m3x2.rn");
__device__ uint16_t to_e5m2_relu(float, float) asm("llvm.nvvm.ff.to.e5m2x2.rn.relu");
__device__ uint16_t to_e2m1(float, float) asm("llvm.nvvm.ff.to.e2m1x2.rn.satfinite");
__device__ Vector<_Float16, 2> from_e2m1(uint16_t) asm("llvm.nvvm.e2m1x2.to.f16x2.rn");
__device__ uint16_t to_scale_rz(float, float) asm("llvm.nvvm.ff.to.ue8m0x2.rz.satfinite");
__device__ uint16_t to_scale_rp(Vector<__bf16, 2>) asm("llvm.nvvm.bf16x2.to.ue8m0x2.rp");
__device__ Vector<__bf16, 2> from_scale(uint16_t) asm("llvm.nvvm.ue8m0x2.to.bf16x2");

int main() {
  FP8(e4m3)
  FP8(e5m2)
  NARROWS(e4m3, 1, to_e4m3(0, x))
  EXPECT(on_device(2, FUNCTION(float, to_e5m2_relu(x, -x))) == 0x4000);
#ifdef BLACKWELL
  NARROWS(e2m1, 1, to_e2m1(0, x))
  NARROWS(e2m1, 1, to_e2m1(x, 6) >> 4)
  WIDENS(e2m1, 1, from_e2m1(x << 4 | 3)[1])
  WIDENS(e8m0, 1, from_scale(x)[0])
  struct { float x; int down, up; } scales[] = {
      {0, 0, 0}, {0x1p-127f, 0, 0}, {0x1.8p-127f, 0, 1}, {0.25f, 0x7d, 0x7d}, {-5, 0x81, 0x82},
      {0x1.8p127f, 0xfe, 0xff}, {INFINITY, 0xfe, 0xff}, {NAN, 0xff, 0xff}};
  for (auto s : scales) {
    EXPECT(on_device(s.x, FUNCTION(float, to_scale_rz(x, 1))) == (s.down << 8 | 0x7f));
    EXPECT(on_device(s.x, FUNCTION(float, to_scale_rp(pair<__bf16>(x, 0)))) == s.up);
  }
#endif
}
#else
const Limits limits[] = {{0x7f, 0xff}, {0x7c, 0xfe}, {0x80, 0x80}, {0x80, 0x80}, {}, {}, {7, 7}};
constexpr Narrow fp8 = GFX == 942 ? e4m3fnuz : e4m3, bf8 = GFX == 942 ? e5m2fnuz : e5m2, fp4 = e2m1;
using Words = Vector<short, 2>;

#define CVT(name) __builtin_amdgcn_cvt_##name
#define AS_WORD(...) __builtin_bit_cast(unsigned, __VA_ARGS__)
// The part of the old register that is not replaced must stay.
#define PLAIN(T) \
  NARROWS(T, 1, CVT(pk_##T##_f32)(x, 0, 0x12345678, false) ^ 0x12340000) \
  NARROWS(T, 1, unsigned(CVT(pk_##T##_f32)(0, x, 0x12345678, true) - 0x5678) >> 24) \
  WIDENS(T, 1, CVT(f32_##T)(x << 16 | 0x11001111, 2)) \
  WIDENS(T, 1, CVT(pk_f32_##T)(x << 24 | 0x111111, true)[1])
// Only the exponent of a scale counts.
#define SCALED(T) \
  NARROWS(T, 4, AS_WORD(CVT(scalef32_pk_##T##_f32)(Words{5, 6}, x, 0, 7, true)) - 5 >> 16) \
  NARROWS(T, 0.5, AS_WORD(CVT(scalef32_pk_##T##_f16)(Words{}, pair<_Float16>(x, 0), 0.5f, false))) \
  NARROWS(T, 4, AS_WORD(CVT(scalef32_pk_##T##_bf16)(Words{}, pair<__bf16>(0, x), 4, false)) >> 8) \
  WIDENS(T, 4, CVT(scalef32_f32_##T)(x << 24, 5, 3)) \
  WIDENS(T, 4, CVT(scalef32_pk_f32_##T)(x << 16, 4, true)[0]) \
  WIDENS(T, 0.5, CVT(scalef32_pk_f16_##T)(x << 8, 0.5f, false)[1]) \
  WIDENS(T, 4, CVT(scalef32_pk_bf16_##T)(x << 24, 4, true)[1])
#define HALVES(T) \
  NARROWS(T, 1, uint16_t(CVT(pk_##T##_f16)(pair<_Float16>(0, x))) >> 8) \
  NARROWS(T, 2, CVT(scalef32_pk8_##T##_f32)(Vector<float, 8>{1, 1, 1, 1, x}, 2)[1]) \
  WIDENS(T, 1, CVT(pk_f16_##T)(x << 8)[1]) \
  WIDENS(T, 1, CVT(f16_##T)(x << 8, 1))

int main() {
  PLAIN(fp8)
  PLAIN(bf8)
#if GFX == 950
  SCALED(fp8)
  SCALED(bf8)
  NARROWS(fp4, 4, CVT(scalef32_pk_fp4_f32)(0x12345678, 0, x, 4, 2) - 0x12005678 >> 20)
  NARROWS(fp4, 2, CVT(scalef32_pk_fp4_f16)(0, pair<_Float16>(x, 0), 2, 0))
  NARROWS(fp4, 2, CVT(scalef32_pk_fp4_bf16)(0, pair<__bf16>(x, 0), 2, 3) >> 24)
  WIDENS(fp4, 4, CVT(scalef32_pk_f32_fp4)(x << 12, 4, 1)[1])
  WIDENS(fp4, 2, CVT(scalef32_pk_f16_fp4)(x << 16, 2, 2)[0])
  WIDENS(fp4, 2, CVT(scalef32_pk_bf16_fp4)(x << 28, 2, 3)[1])
#elif GFX == 1250
  HALVES(fp8)
  HALVES(bf8)
  NARROWS(fp4, 2, CVT(scalef32_pk8_fp4_f32)(Vector<float, 8>{0, 0, 0, x}, 2) >> 12)
#endif
}
#endif
// clang-format on
