//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for HIP's bfloat16 type.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_HIP_BF16_H
#define TESSERA_SIM_INCLUDE_HIP_HIP_BF16_H

#include <tessera_sim/small_float.h>

#define TS_T __hip_bfloat16
#define TS_PAIR __hip_bfloat162
#define TS_DIGITS 7
#define TS_OTHER __half
#ifndef TESSERA_SIM_INCLUDE_CUDA_BF16_H
#define TS_NAME(before, after) before##bfloat16##after
#endif
#include <tessera_sim/small_float.inc>

#endif // TESSERA_SIM_INCLUDE_HIP_HIP_BF16_H
