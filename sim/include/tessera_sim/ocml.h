//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's math for HIP, and a stand-in for AMD's OCML, which it calls.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_OCML_H
#define TESSERA_SIM_INCLUDE_OCML_H

#include <__clang_hip_libdevice_declares.h>

#define TESSERA_SIM_F32(name) __ocml_##name##_f32
#define TESSERA_SIM_F64(name) __ocml_##name##_f64
#include <tessera_sim/math_library.h>

// clang-format off
#define TS_XN(T) (T x, int n)
#define TS_PRIVATE __attribute__((address_space(5)))
TESSERA_SIM_DERIVED(pown, TS_XN, __builtin_pow(x, n))
TESSERA_SIM_DERIVED(ncdf, TESSERA_SIM_X, __builtin_erfc(x * -M_SQRT1_2) / 2)

#define TS_EACH_TYPE(T, f, NAME) \
  TESSERA_SIM_DEFINE(T, NAME(modf), (T x, TS_PRIVATE T *p), __builtin_modf##f(x, (T *)p)) \
  TESSERA_SIM_DEFINE(T, NAME(sincos), (T x, TS_PRIVATE T *c), *c = __builtin_cos##f(x), __builtin_sin##f(x)) \
  TESSERA_SIM_DEFINE(T, NAME(sincospi), (T x, TS_PRIVATE T *c), *c = NAME(cospi)(x), NAME(sinpi)(x))
TS_EACH_TYPE(float, f, TESSERA_SIM_F32)
TS_EACH_TYPE(double, , TESSERA_SIM_F64)

#define TS_NATIVE(name) TESSERA_SIM_DEFINE(float, __ocml_native_##name##_f32, (float x), __builtin_##name##f(x))
TS_NATIVE(sin) TS_NATIVE(cos) TS_NATIVE(sqrt)
// clang-format on

#undef TS_NATIVE
#undef TS_EACH_TYPE
#undef TS_PRIVATE
#undef TS_XN

#include <__clang_hip_math.h>

#include <__clang_cuda_math_forward_declares.h>
#include <__clang_hip_cmath.h>

#include <__clang_cuda_complex_builtins.h>

#endif // TESSERA_SIM_INCLUDE_OCML_H
