//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The GPUs' conversion instructions, wrapped to give the bits of
/// format_codes.h, and the choice between them and that software.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_DETAIL_FORMAT_NATIVE_H
#define TESSERA_DETAIL_FORMAT_NATIVE_H

#include "format_codes.h"

namespace tessera::detail {

/// Specialised where the target converts between float and `Format`. `narrow`
/// saturates. It handles NaN only if `narrows_nan`, and `widen` need not.
template <class Format> struct native_conversion {
  static constexpr bool exists = false;
};

#if defined(__NVPTX__) && defined(__CUDA_ARCH__)

#define TESSERA_DETAIL_NATIVE(Format, narrow_pair, widen_pair)                 \
  template <> struct native_conversion<Format> {                               \
    static constexpr bool exists = true, narrows_nan = true;                   \
    TESSERA_DETAIL_FORMAT_INLINE static unsigned narrow(float x) {             \
      return static_cast<unsigned short>(narrow_pair(0, x));                   \
    }                                                                          \
    TESSERA_DETAIL_FORMAT_INLINE static float widen(unsigned code) {           \
      return widen_pair(static_cast<short>(code))[0];                          \
    }                                                                          \
  };

// A builtin exists if both the GPU and the version of PTX have it.
#if __has_builtin(__nvvm_ff_to_e4m3x2_rn)
TESSERA_DETAIL_NATIVE(e4m3, __nvvm_ff_to_e4m3x2_rn, __nvvm_e4m3x2_to_f16x2_rn)
TESSERA_DETAIL_NATIVE(e5m2, __nvvm_ff_to_e5m2x2_rn, __nvvm_e5m2x2_to_f16x2_rn)
#endif

#if __has_builtin(__nvvm_ff_to_e2m1x2_rn_satfinite)
TESSERA_DETAIL_NATIVE(e2m1, __nvvm_ff_to_e2m1x2_rn_satfinite,
                      __nvvm_e2m1x2_to_f16x2_rn)
#elif defined(__CUDA_ARCH_FEAT_SM103_ALL) ||                                   \
    defined(__CUDA_ARCH_FEAT_SM110_ALL) || defined(__CUDA_ARCH_FEAT_SM121_ALL)
// These have the instructions, but Clang 22 refuses them the builtins.
TESSERA_DETAIL_FORMAT_INLINE inline short narrow_e2m1x2(float high, float low) {
  short codes;
  asm("{ .reg .b8 t; cvt.rn.satfinite.e2m1x2.f32 t, %1, %2; cvt.u16.u8 %0, t; }"
      : "=h"(codes)
      : "f"(high), "f"(low));
  return codes;
}
TESSERA_DETAIL_FORMAT_INLINE inline auto widen_e2m1x2(short codes) {
  using half2 = _Float16 __attribute__((vector_size(4)));
  unsigned halves;
  asm("{ .reg .b8 t; cvt.u8.u16 t, %1; cvt.rn.f16x2.e2m1x2 %0, t; }"
      : "=r"(halves)
      : "h"(codes));
  return __builtin_bit_cast(half2, halves);
}
TESSERA_DETAIL_NATIVE(e2m1, narrow_e2m1x2, widen_e2m1x2)
#endif

#elif defined(__AMDGCN__)

// Overflow saturates only in a mode of the whole wave, so clamp first.
#define TESSERA_DETAIL_NATIVE(Format, name)                                    \
  template <> struct native_conversion<Format> {                               \
    static constexpr bool exists = true, narrows_nan = false;                  \
    TESSERA_DETAIL_FORMAT_INLINE static unsigned narrow(float x) {             \
      constexpr float max = __builtin_bit_cast(                                \
          float, decode<Format>(format_traits<Format>::max_code));             \
      x = __builtin_fminf(__builtin_fmaxf(x, -max), max);                      \
      return __builtin_amdgcn_cvt_pk_##name##_f32(x, x, 0, false) & 0xff;      \
    }                                                                          \
    TESSERA_DETAIL_FORMAT_INLINE static float widen(unsigned code) {           \
      return __builtin_amdgcn_cvt_f32_##name(static_cast<int>(code), 0);       \
    }                                                                          \
  };

// The same instructions mean other formats on gfx942.
#if defined(__gfx942__)
TESSERA_DETAIL_NATIVE(e4m3fnuz, fp8)
TESSERA_DETAIL_NATIVE(e5m2fnuz, bf8)
#elif defined(__gfx950__) || defined(__GFX12__)
TESSERA_DETAIL_NATIVE(e4m3, fp8)
TESSERA_DETAIL_NATIVE(e5m2, bf8)
#endif

#endif
#undef TESSERA_DETAIL_NATIVE

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
// A GPU has no rounding mode to disturb this.
template <class Format> struct native_integer_conversion {
  static constexpr bool exists = true, narrows_nan = false;
  static constexpr int max = format_traits<Format>::max_code,
                       sign = format_traits<Format>::sign_bit;
  TESSERA_DETAIL_FORMAT_INLINE static unsigned narrow(float x) {
    x = __builtin_fminf(__builtin_fmaxf(x, -sign), max);
    return static_cast<int>(__builtin_rintf(x)) & (max | sign);
  }
  TESSERA_DETAIL_FORMAT_INLINE static float widen(unsigned code) {
    return static_cast<float>(rank_of<Format>(code));
  }
};
template <> struct native_conversion<s4> : native_integer_conversion<s4> {};
template <> struct native_conversion<u4> : native_integer_conversion<u4> {};
#endif

/// The compiler folds the software, but not every instruction.
TESSERA_DETAIL_FORMAT_INLINE constexpr bool is_constant(unsigned x) {
  return __builtin_is_constant_evaluated() || __builtin_constant_p(x);
}

/// As `encode`, by the target's instruction if it has one.
template <class Format, int Exponent>
TESSERA_DETAIL_FORMAT_INLINE constexpr unsigned
narrow(leading_bits<Exponent> x) {
  using native = native_conversion<Format>;
  if constexpr (native::exists && __is_same(decltype(x), float_bits)) {
    if (!is_constant(x.word)) {
      unsigned code = native::narrow(__builtin_bit_cast(float, x));
      return !native::narrows_nan && x.is_nan()
                 ? format_traits<Format>::nan_code
                 : code;
    }
  }
  return detail::encode<Format>(x);
}

/// As `decode`, by the target's instruction if it has one.
template <class Format>
TESSERA_DETAIL_FORMAT_INLINE constexpr float_bits widen(unsigned code) {
  using native = native_conversion<Format>;
  if constexpr (native::exists) {
    if (!is_constant(code)) {
      unsigned word = __builtin_bit_cast(unsigned, native::widen(code));
      return {is_nan_code<Format>(code) ? float_nan : word};
    }
  }
  return decode<Format>(code);
}

} // namespace tessera::detail

#endif // TESSERA_DETAIL_FORMAT_NATIVE_H
