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

TESSERA_SIM_SMALL_FLOAT(__half, __x, 10, );
TESSERA_SIM_PAIR(__half2, __half)
TESSERA_SIM_CONVERSIONS(half, __half, __half2)

using half = __half;
using half2 = __half2;

#endif // TESSERA_SIM_INCLUDE_CUDA_FP16_H
