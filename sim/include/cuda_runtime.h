//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for the CUDA runtime API.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H
#define TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H

#include <tessera_sim/host.h>

#define CUDART_VERSION 12090

#define TS_API(name) cuda##name
#define TESSERA_SIM_PREFIX "cuda"
#include <tessera_sim/api.inc>

using cudaError = cudaError_t;
using cudaDeviceProp = tessera_sim::DeviceProperties;
using cudaDeviceAttr = tessera_sim::Attribute;
#define TESSERA_SIM_ATTRIBUTE(cuda, hip, property)                             \
  constexpr auto cudaDevAttr##cuda = cudaDeviceAttr::property;
TESSERA_SIM_ATTRIBUTES(TESSERA_SIM_ATTRIBUTE)
#undef TESSERA_SIM_ATTRIBUTE

#endif // TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H
