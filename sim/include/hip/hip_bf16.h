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

TESSERA_SIM_SMALL_FLOAT(__hip_bfloat16, __x, 7, );
TESSERA_SIM_PAIR(__hip_bfloat162, __hip_bfloat16)

#ifndef TESSERA_SIM_HAS_BFLOAT16_CONVERSIONS
#define TESSERA_SIM_HAS_BFLOAT16_CONVERSIONS
TESSERA_SIM_CONVERSIONS(bfloat16, __hip_bfloat16, __hip_bfloat162)
#endif

#endif // TESSERA_SIM_INCLUDE_HIP_HIP_BF16_H
