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

#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION 70000000

struct hipDeviceProp_t : tessera_sim::DeviceProperties {
  char gcnArchName[256];
  int clockRate, memoryClockRate;
  size_t maxSharedMemoryPerMultiProcessor;
};
enum hipDeviceAttribute_t {
#define TS_ATTRIBUTE(cuda, number, hip, hip_number, value)                     \
  hipDeviceAttribute##hip = hip_number,
  TESSERA_SIM_ATTRIBUTES(TS_ATTRIBUTE)
#undef TS_ATTRIBUTE
};
using hipStream_t = struct ihipStream_t *;
using hipEvent_t = struct ihipEvent_t *;
#define hipStreamPerThread ((hipStream_t)2)

namespace tessera_sim {
inline hipDeviceProp_t hipProperties() {
  hipDeviceProp_t p = {deviceProperties(), "", clockKilohertz, clockKilohertz,
                       properties().MaxShared};
  snprintf(p.gcnArchName, sizeof p.gcnArchName, "%s", properties().Arch);
  return p;
}
} // namespace tessera_sim

#define TS_API(name) hip##name
#define TS_PICK(cuda, hip) hip
#include <tessera_sim/api.inc>

#include <tessera_sim/hip_textures.h>

constexpr hipError_t hipErrorMemoryAllocation = hipErrorOutOfMemory,
                     hipErrorInitializationError = hipErrorNotInitialized,
                     hipErrorInvalidResourceHandle = hipErrorInvalidHandle;
enum : unsigned {
  hipHostMallocDefault,
  hipHostMallocPortable,
  hipHostMallocMapped
};

template <class T>
hipError_t hipHostMalloc(T **p, size_t n, unsigned flags = 0) {
  return hipHostAlloc(p, n, flags);
}
inline hipError_t hipHostFree(void *p) { return hipFreeHost(p); }
inline hipError_t hipMemPrefetchAsync(const void *p, size_t, int,
                                      hipStream_t s = nullptr) {
  return hipError_t(tessera_sim::prefetch(p, s));
}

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
