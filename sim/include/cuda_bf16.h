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

TESSERA_SIM_SMALL_FLOAT(__nv_bfloat16, __x, 7, );
TESSERA_SIM_PAIR(__nv_bfloat162, __nv_bfloat16)

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

// Both SDKs give these functions the same names. The first header has them.
#ifndef TESSERA_SIM_HAS_BFLOAT16_CONVERSIONS
#define TESSERA_SIM_HAS_BFLOAT16_CONVERSIONS
TESSERA_SIM_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)
#endif

#endif // TESSERA_SIM_INCLUDE_CUDA_BF16_H
