//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for CUDA's bfloat16 type.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_BF16_H
#define TESSERA_SIM_INCLUDE_CUDA_BF16_H

#include <cuda_fp16.h>

// For the toolkit's headers that include this one by its path.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define TS_T __nv_bfloat16
#define TS_PAIR __nv_bfloat162
#define TS_DIGITS 7
#define TS_OTHER __half
// Both SDKs give these functions the same names. The first header has them.
#ifndef TESSERA_SIM_INCLUDE_HIP_HIP_BF16_H
#define TS_NAME(before, after) before##bfloat16##after
#endif
#include <tessera_sim/small_float.inc>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif // TESSERA_SIM_INCLUDE_CUDA_BF16_H
