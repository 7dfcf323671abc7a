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

#define CUDART_VERSION 13000

struct cudaDeviceProp : tessera_sim::DeviceProperties {};
enum cudaDeviceAttr {
#define TS_ATTRIBUTE(cuda, number, hip, hip_number, value)                     \
  cudaDevAttr##cuda = number,
  TESSERA_SIM_ATTRIBUTES(TS_ATTRIBUTE)
#undef TS_ATTRIBUTE
};
using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

#define TS_API(name) cuda##name
#define TS_PICK(cuda, hip) cuda
#include <tessera_sim/api.inc>

using cudaError = cudaError_t;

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

#endif // TESSERA_SIM_INCLUDE_CUDA_RUNTIME_H
