//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stands in for NVIDIA's libdevice, which Clang's CUDA headers call.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_LIBDEVICE_H
#define TESSERA_SIM_INCLUDE_LIBDEVICE_H

#include <__clang_cuda_libdevice_declares.h>

#define TESSERA_SIM_F32(name) __nv_##name##f
#define TESSERA_SIM_F64(name) __nv_##name
#include <tessera_sim/math_library.h>

// clang-format off
#define TS_IS(result, name, parameters, ...) TESSERA_SIM_DEFINE(result, __nv_##name, parameters, __VA_ARGS__)
#define TS_XYZ(T) (T x, T y, T z)
#define TS_XN(T) (T x, int n)

TESSERA_SIM_UNARY(ceil) TESSERA_SIM_UNARY(fabs) TESSERA_SIM_UNARY(floor)
TESSERA_SIM_UNARY(nearbyint) TESSERA_SIM_UNARY(rint) TESSERA_SIM_UNARY(round)
TESSERA_SIM_UNARY(sqrt) TESSERA_SIM_UNARY(trunc)
TESSERA_SIM_BINARY(copysign) TESSERA_SIM_BINARY(fmax) TESSERA_SIM_BINARY(fmin)
TESSERA_SIM_LIBM(fma, TS_XYZ, x, y, z)
TESSERA_SIM_LIBM(ldexp, TS_XN, x, n)
TESSERA_SIM_LIBM(scalbn, TS_XN, x, n)
TESSERA_SIM_DERIVED(powi, TS_XN, __builtin_pow(x, n))
TESSERA_SIM_DERIVED(normcdf, TESSERA_SIM_X, __builtin_erfc(x * -M_SQRT1_2) / 2)
TESSERA_SIM_DERIVED(norm3d, TS_XYZ, __builtin_hypot(__builtin_hypot(x, y), z))

#define TS_EACH_TYPE(T, f, d) \
  TS_IS(T, frexp##f, (T x, int *p), __builtin_frexp##f(x, p)) \
  TS_IS(T, modf##f, (T x, T *p), __builtin_modf##f(x, p)) \
  TS_IS(T, nan##f, (const signed char *), __builtin_nan##f("")) \
  TS_IS(long long, llrint##f, (T x), __nvvm_d2ll_rn(x)) \
  TS_IS(long long, llround##f, (T x), __nvvm_d2ll_rz(__builtin_round(x))) \
  TS_IS(void, sincos##f, (T x, T *s, T *c), void((*s = __builtin_sin##f(x), *c = __builtin_cos##f(x)))) \
  TS_IS(void, sincospi##f, (T x, T *s, T *c), void((*s = __nv_sinpi##f(x), *c = __nv_cospi##f(x)))) \
  TS_IS(int, isinf##f##d, (T x), __builtin_isinf(x)) \
  TS_IS(int, isnan##f##d, (T x), __builtin_isnan(x)) \
  TS_IS(int, signbit##f##d, (T x), __builtin_signbit(x))
TS_EACH_TYPE(float, f, )
TS_EACH_TYPE(double, , d)
TS_IS(int, finitef, (float x), __builtin_isfinite(x))
TS_IS(int, isfinited, (double x), __builtin_isfinite(x))

// The intrinsics, as the programming guide defines them.
TS_IS(float, fast_expf, (float x), __nvvm_ex2_approx_f(x * float(M_LOG2E)))
TS_IS(float, fast_exp10f, (float x), __nvvm_ex2_approx_f(x * float(M_LN10 / M_LN2)))
TS_IS(float, fast_log2f, (float x), __nvvm_lg2_approx_f(x))
TS_IS(float, fast_logf, (float x), __nvvm_mul_rn_f(__nvvm_lg2_approx_f(x), float(M_LN2)))
TS_IS(float, fast_log10f, (float x), __nvvm_mul_rn_f(__nvvm_lg2_approx_f(x), float(M_LN2 / M_LN10)))
TS_IS(float, fast_powf, (float x, float y), __nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x)))
TS_IS(float, fast_fdividef, (float x, float y), __nvvm_div_approx_f(x, y))
TS_IS(float, fast_sinf, (float x), __nvvm_sin_approx_f(x))
TS_IS(float, fast_cosf, (float x), __nvvm_cos_approx_f(x))
TS_IS(float, fast_tanf, (float x), __nvvm_div_approx_f(__nvvm_sin_approx_f(x), __nvvm_cos_approx_f(x)))
TS_IS(void, fast_sincosf, (float x, float *s, float *c), void((*s = __nvvm_sin_approx_f(x), *c = __nvvm_cos_approx_f(x))))
TS_IS(float, saturatef, (float x), __builtin_fminf(__builtin_fmaxf(x, 0), 1) + 0)
TS_IS(float, frsqrt_rn, (float x), __nv_rsqrtf(x))

#define TS_ROUNDED(T, t, mode, ptx) \
  TS_IS(T, t##add_##mode, (T x, T y), __nvvm_add_##ptx##_##t(x, y)) \
  TS_IS(T, t##sub_##mode, (T x, T y), __nvvm_add_##ptx##_##t(x, -y)) \
  TS_IS(T, t##mul_##mode, (T x, T y), __nvvm_mul_##ptx##_##t(x, y)) \
  TS_IS(T, t##div_##mode, (T x, T y), __nvvm_div_##ptx##_##t(x, y)) \
  TS_IS(T, t##rcp_##mode, (T x), __nvvm_rcp_##ptx##_##t(x)) \
  TS_IS(T, t##sqrt_##mode, (T x), __nvvm_sqrt_##ptx##_##t(x)) \
  TS_IS(int, T##2int_##mode, (T x), __nvvm_##t##2i_##ptx(x)) \
  TS_IS(unsigned, T##2uint_##mode, (T x), __nvvm_##t##2ui_##ptx(x)) \
  TS_IS(long long, T##2ll_##mode, (T x), __nvvm_##t##2ll_##ptx(x)) \
  TS_IS(unsigned long long, T##2ull_##mode, (T x), __nvvm_##t##2ull_##ptx(x)) \
  TS_IS(T, ll2##T##_##mode, (long long x), __nvvm_ll2##t##_##ptx(x)) \
  TS_IS(T, ull2##T##_##mode, (unsigned long long x), __nvvm_ull2##t##_##ptx(x)) \
  TS_IS(T, int2##T##_##mode, (int x), __nvvm_i2##t##_##ptx(x)) \
  TS_IS(T, uint2##T##_##mode, (unsigned x), __nvvm_ui2##t##_##ptx(x))
#define TS_EACH_MODE(mode, ptx) \
  TS_ROUNDED(float, f, mode, ptx) \
  TS_ROUNDED(double, d, mode, ptx) \
  TS_IS(float, fmaf_##mode, (float x, float y, float z), __nvvm_fma_##ptx##_f(x, y, z)) \
  TS_IS(float, fmaf_ieee_##mode, (float x, float y, float z), __nvvm_fma_##ptx##_f(x, y, z)) \
  TS_IS(double, fma_##mode, (double x, double y, double z), __nvvm_fma_##ptx##_d(x, y, z)) \
  TS_IS(float, double2float_##mode, (double x), __nvvm_d2f_##ptx(x))
TS_EACH_MODE(rn, rn)
TS_EACH_MODE(rz, rz)
TS_EACH_MODE(rd, rm)
TS_EACH_MODE(ru, rp)

TS_IS(int, float_as_int, (float x), __builtin_bit_cast(int, x))
TS_IS(unsigned, float_as_uint, (float x), __builtin_bit_cast(unsigned, x))
TS_IS(float, int_as_float, (int x), __builtin_bit_cast(float, x))
TS_IS(float, uint_as_float, (unsigned x), __builtin_bit_cast(float, x))
TS_IS(unsigned long long, double_as_longlong, (double x), __builtin_bit_cast(unsigned long long, x))
TS_IS(double, longlong_as_double, (long long x), __builtin_bit_cast(double, x))
TS_IS(int, double2loint, (double x), int(__nv_double_as_longlong(x)))
TS_IS(int, double2hiint, (double x), int(__nv_double_as_longlong(x) >> 32))
TS_IS(double, hiloint2double, (int high, int low), __builtin_bit_cast(double, uint64_t(high) << 32 | unsigned(low)))

#define TS_MIN_MAX(T, prefix) \
  TS_IS(T, prefix##min, (T x, T y), __builtin_elementwise_min(x, y)) \
  TS_IS(T, prefix##max, (T x, T y), __builtin_elementwise_max(x, y))
TS_MIN_MAX(int, )
TS_MIN_MAX(unsigned, u)
TS_MIN_MAX(long long, ll)
TS_MIN_MAX(unsigned long long, ull)
TS_IS(int, abs, (int x), __builtin_elementwise_abs(x))
TS_IS(long long, llabs, (long long x), __builtin_elementwise_abs(x))
TS_IS(int, popc, (unsigned x), __builtin_popcount(x))
TS_IS(int, popcll, (unsigned long long x), __builtin_popcountll(x))
TS_IS(int, clz, (int x), __builtin_clzg(unsigned(x), 32))
TS_IS(int, clzll, (long long x), __builtin_clzg(uint64_t(x), 64))
TS_IS(int, ffs, (int x), __builtin_ffs(x))
TS_IS(int, ffsll, (long long x), __builtin_ffsll(x))
TS_IS(int, brev, (int x), __builtin_bitreverse32(x))
TS_IS(long long, brevll, (long long x), __builtin_bitreverse64(x))
TS_IS(int, byte_perm, (int x, int y, int s), __nvvm_prmt(x, y, s & 0x7777))
TS_IS(int, mul24, (int x, int y), int(int64_t(x << 8 >> 8) * (y << 8 >> 8)))
TS_IS(unsigned, umul24, (unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
TS_IS(int, mulhi, (int x, int y), int64_t(x) * y >> 32)
TS_IS(unsigned, umulhi, (unsigned x, unsigned y), uint64_t(x) * y >> 32)
TS_IS(long long, mul64hi, (long long x, long long y), __int128_t(x) * y >> 64)
TS_IS(unsigned long long, umul64hi, (unsigned long long x, unsigned long long y), __uint128_t(x) * y >> 64)
TS_IS(int, hadd, (int x, int y), (int64_t(x) + y) >> 1)
TS_IS(int, rhadd, (int x, int y), (int64_t(x) + y + 1) >> 1)
TS_IS(int, uhadd, (unsigned x, unsigned y), (uint64_t(x) + y) >> 1)
TS_IS(unsigned, urhadd, (unsigned x, unsigned y), (uint64_t(x) + y + 1) >> 1)
TS_IS(int, sad, (int x, int y, int z), __builtin_elementwise_abs(int64_t(x) - y) + z)
TS_IS(unsigned, usad, (unsigned x, unsigned y, unsigned z), __builtin_elementwise_abs(int64_t(x) - y) + z)
// clang-format on

#undef TS_MIN_MAX
#undef TS_EACH_MODE
#undef TS_ROUNDED
#undef TS_EACH_TYPE
#undef TS_XN
#undef TS_XYZ
#undef TS_IS

#endif // TESSERA_SIM_INCLUDE_LIBDEVICE_H
