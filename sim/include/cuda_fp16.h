//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for the SDKs' half type.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_FP16_H
#define TESSERA_SIM_INCLUDE_CUDA_FP16_H

#include <tessera_sim/small_float.h>

// For the toolkit's headers that include this one by its path.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define TS_T __half
#define TS_PAIR __half2
#define TS_DIGITS 10
#define TS_OTHER __nv_bfloat16
#define TS_NAME(before, after) before##half##after
#include <tessera_sim/small_float.inc>

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#endif // TESSERA_SIM_INCLUDE_CUDA_FP16_H
