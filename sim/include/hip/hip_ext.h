//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for HIP's launches between two events.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_HIP_EXT_H
#define TESSERA_SIM_INCLUDE_HIP_HIP_EXT_H

#include <hip/hip_runtime.h>

#define hipExtAnyOrderLaunch 1

inline hipError_t hipExtLaunchKernel(const void *kernel, dim3 grid, dim3 block,
                                     void **arguments, size_t shared,
                                     hipStream_t stream, hipEvent_t start,
                                     hipEvent_t stop, int) {
  hipError_t error = start ? hipEventRecord(start, stream) : hipSuccess;
  if (!error)
    error = hipLaunchKernel(kernel, grid, block, arguments, shared, stream);
  return error || !stop ? error : hipEventRecord(stop, stream);
}

template <class... Parameters, class... Arguments>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                           uint32_t shared, hipStream_t stream,
                           hipEvent_t start, hipEvent_t stop, uint32_t flags,
                           Arguments... arguments) {
  (void)tessera_sim::withAddresses(kernel, [&](void **addresses) {
    return hipExtLaunchKernel((const void *)kernel, grid, block, addresses,
                              shared, stream, start, stop, flags);
  })(arguments...);
}

#endif // TESSERA_SIM_INCLUDE_HIP_HIP_EXT_H
