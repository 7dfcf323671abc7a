//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for HIP's older bfloat16 type.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_HIP_BFLOAT16_H
#define TESSERA_SIM_INCLUDE_HIP_HIP_BFLOAT16_H

#include <tessera_sim/small_float.h>

TESSERA_SIM_SMALL_FLOAT(hip_bfloat16, data, 7, explicit);

#endif // TESSERA_SIM_INCLUDE_HIP_HIP_BFLOAT16_H
