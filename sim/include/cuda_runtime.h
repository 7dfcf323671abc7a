//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for the runtime API of CUDA 13.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H
#define TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H

#include <tessera_sim/host.h>
#if !defined(__HIP__) && __has_include(<library_types.h>)
#include <library_types.h>
#endif

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

// The toolkit's other headers include these by their paths. They must find them
// included already.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define __DEVICE_TYPES_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __HOST_DEFINES_H__
#define __TEXTURE_TYPES_H__
#define __SURFACE_TYPES_H__
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
#define CUDARTAPI
#define __device_builtin__
#define __cudart_builtin__
#define __builtin_align__(n) __align__(n)

struct cudaDeviceProp : tessera_sim::DeviceProperties {};
enum cudaDeviceAttr {
#define TS_ATTRIBUTE(cuda, number, hip, hip_number, value)                     \
  cudaDevAttr##cuda = number,
  TESSERA_SIM_ATTRIBUTES(TS_ATTRIBUTE)
#undef TS_ATTRIBUTE
};
enum cudaRoundMode {
  cudaRoundNearest,
  cudaRoundZero,
  cudaRoundPosInf,
  cudaRoundMinInf
};
enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1,
  cudaSharedmemCarveoutMaxShared = 100
};
using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

#define TS_API(name) cuda##name
#define TS_PICK(cuda, hip) cuda
#include <tessera_sim/api.inc>

enum cudaMemLocationType {
  cudaMemLocationTypeInvalid,
  cudaMemLocationTypeDevice,
  cudaMemLocationTypeHost
};
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
inline cudaError_t cudaMemPrefetchAsync(const void *p, size_t, cudaMemLocation,
                                        unsigned, cudaStream_t s = nullptr) {
  return cudaError_t(tessera_sim::prefetch(p, s));
}

#include <tessera_sim/cuda_launch.h>

#endif // TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H
