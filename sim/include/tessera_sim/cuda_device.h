//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUDA's device functions: Clang's, and those that it takes from the toolkit.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_DEVICE_H
#define TESSERA_SIM_INCLUDE_CUDA_DEVICE_H

#define CUDA_VERSION 13000
using cuuint32_t = uint32_t;
using cuuint64_t = uint64_t;

#include <__clang_cuda_builtin_vars.h>
#include <tessera_sim/libdevice.h>

TESSERA_SIM_DEVICE unsigned __isShared(const void *);
TESSERA_SIM_DEVICE size_t __cvta_generic_to_shared(const void *);

// These came before independent thread scheduling, and went with sm_70.
#define __all __tessera_sim_all
#define __any __tessera_sim_any
#define __ballot __tessera_sim_ballot
#define __shfl __tessera_sim_shfl
#define __shfl_up __tessera_sim_shfl_up
#define __shfl_down __tessera_sim_shfl_down
#define __shfl_xor __tessera_sim_shfl_xor

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>

#undef __all
#undef __any
#undef __ballot
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor

// clang-format off
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define TS_OLD TESSERA_SIM_DEVICE __attribute__((unavailable("from sm_70 on, use the function whose name ends in _sync")))
#else
#define TS_OLD TESSERA_SIM_DEVICE
#endif
#define TS_VOTE(name) TS_OLD auto name(int p) { return name##_sync(__activemask(), p); }
#define TS_SHUFFLE(name) \
  template <class T> TS_OLD T name(T value, int n, int width = warpSize) { \
    return name##_sync(__activemask(), value, n, width); \
  }
TS_VOTE(__all) TS_VOTE(__any) TS_VOTE(__ballot)
TS_SHUFFLE(__shfl) TS_SHUFFLE(__shfl_up) TS_SHUFFLE(__shfl_down) TS_SHUFFLE(__shfl_xor)

#define TS_INDEX(name) \
  TESSERA_SIM_DEVICE __cuda_builtin_##name##_t::operator dim3() const { return {x, y, z}; } \
  TESSERA_SIM_DEVICE __cuda_builtin_##name##_t::operator uint3() const { return {x, y, z}; }
TS_INDEX(threadIdx) TS_INDEX(blockIdx) TS_INDEX(blockDim) TS_INDEX(gridDim)

#define TS_SPACE(name, Name, ptx) \
  TESSERA_SIM_DEVICE unsigned __is##Name(const void *p) { return __nvvm_isspacep_##ptx(p); } \
  TESSERA_SIM_DEVICE size_t __cvta_generic_to_##name(const void *p) { return __nv_cvta_generic_to_##name##_impl(p); } \
  TESSERA_SIM_DEVICE void *__cvta_##name##_to_generic(size_t p) { return __nv_cvta_##name##_to_generic_impl(p); }
TS_SPACE(global, Global, global) TS_SPACE(shared, Shared, shared)
TS_SPACE(constant, Constant, const) TS_SPACE(local, Local, local)

#define TS_FLOAT(R, name, parameters, ...) TESSERA_SIM_DEVICE R name parameters { return name##f(__VA_ARGS__); }
#define TS_UNARY(name) TS_FLOAT(float, name, (float x), x)
#define TS_BINARY(name) TS_FLOAT(float, name, (float x, float y), x, y)
TS_UNARY(acosh) TS_UNARY(asinh) TS_UNARY(atanh) TS_UNARY(cbrt) TS_UNARY(cospi) TS_UNARY(erf) TS_UNARY(erfc)
TS_UNARY(exp10) TS_UNARY(exp2) TS_UNARY(expm1) TS_UNARY(lgamma) TS_UNARY(log1p) TS_UNARY(log2) TS_UNARY(logb)
TS_UNARY(nearbyint) TS_UNARY(normcdf) TS_UNARY(rcbrt) TS_UNARY(rint) TS_UNARY(round) TS_UNARY(rsqrt)
TS_UNARY(sinpi) TS_UNARY(tgamma) TS_UNARY(trunc)
TS_BINARY(copysign) TS_BINARY(fdim) TS_BINARY(fmax) TS_BINARY(fmin) TS_BINARY(hypot) TS_BINARY(nextafter)
TS_BINARY(remainder)
TS_FLOAT(int, ilogb, (float x), x)
TS_FLOAT(long, lrint, (float x), x) TS_FLOAT(long long, llrint, (float x), x)
TS_FLOAT(long, lround, (float x), x) TS_FLOAT(long long, llround, (float x), x)
TS_FLOAT(float, fma, (float x, float y, float z), x, y, z)
TS_FLOAT(float, remquo, (float x, float y, int *quotient), x, y, quotient)
TS_FLOAT(float, scalbn, (float x, int n), x, n) TS_FLOAT(float, scalbln, (float x, long n), x, n)
TS_FLOAT(void, sincos, (float x, float *s, float *c), x, s, c)
TS_FLOAT(void, sincospi, (float x, float *s, float *c), x, s, c)
TESSERA_SIM_DEVICE double nan(const char *) { return __builtin_nan(""); }
TESSERA_SIM_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
#if !__GLIBC_PREREQ(2, 42)
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return rsqrt(double(x)); }
#endif

// Under Clang, unlike nvcc, the host has none of these.
#define TS_MIN_MAX(R, X, Y, prefix) \
  TESSERA_SIM_DEVICE R min(X x, Y y) { return __builtin_##prefix##min(R(x), R(y)); } \
  TESSERA_SIM_DEVICE R max(X x, Y y) { return __builtin_##prefix##max(R(x), R(y)); }
#define TS_MIXED(T, Other, prefix) \
  TS_MIN_MAX(T, T, T, prefix) TS_MIN_MAX(T, T, Other, prefix) TS_MIN_MAX(T, Other, T, prefix)
TS_MIXED(unsigned, int, elementwise_)
TS_MIXED(size_t, long, elementwise_)
TS_MIXED(tessera_sim::ullong, long long, elementwise_)
TS_MIXED(double, float, f)
TS_MIN_MAX(long, long, long, elementwise_)
TS_MIN_MAX(tessera_sim::llong, long long, long long, elementwise_)
TS_MIN_MAX(float, float, float, f)
// clang-format on

TESSERA_SIM_DEVICE void __nanosleep(unsigned) {}

#include <__clang_cuda_complex_builtins.h>
#include <tessera_sim/dot_products.h>

#undef TS_MIXED
#undef TS_MIN_MAX
#undef TS_BINARY
#undef TS_UNARY
#undef TS_FLOAT
#undef TS_SPACE
#undef TS_INDEX
#undef TS_SHUFFLE
#undef TS_VOTE
#undef TS_OLD

#endif // TESSERA_SIM_INCLUDE_CUDA_DEVICE_H
