//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for the HIP runtime API.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_HIP_RUNTIME_H
#define TESSERA_SIM_INCLUDE_HIP_HIP_RUNTIME_H

#include <tessera_sim/host.h>

#define TS_API(name) hip##name
#define TESSERA_SIM_PREFIX "hip"
#include <tessera_sim/api.inc>

#include <tessera_sim/hip_textures.h>

using hipDeviceProp_t = tessera_sim::DeviceProperties;
using hipDeviceAttribute_t = tessera_sim::Attribute;
#define TESSERA_SIM_ATTRIBUTE(cuda, hip, property)                             \
  constexpr auto hipDeviceAttribute##hip = hipDeviceAttribute_t::property;
TESSERA_SIM_ATTRIBUTES(TESSERA_SIM_ATTRIBUTE)
#undef TESSERA_SIM_ATTRIBUTE

#define HIP_SYMBOL(variable) variable
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
// clang-format off
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)           \
  do { kernel<<<grid, block, shared, stream>>>(__VA_ARGS__); } while (0)
// clang-format on

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#endif // TESSERA_SIM_INCLUDE_HIP_HIP_RUNTIME_H
