//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a CUDA or HIP compiler provides before a program's first line. Clang's
/// own headers are used where it has them; the rest stands in for the SDK's.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_PRELUDE_H
#define TESSERA_SIM_INCLUDE_PRELUDE_H

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))

#if __has_attribute(cluster_dims)
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#else
#define __cluster_dims__(...)                                                  \
  _Pragma("GCC error \"__cluster_dims__ needs Clang 22\"")
#endif

#ifdef __HIP__
#define __managed__ __attribute__((managed))
#define __grid_constant__
#define TESSERA_SIM_FIRST(first, ...) first
#define __launch_bounds__(...)                                                 \
  __attribute__((                                                              \
      amdgpu_flat_work_group_size(1, TESSERA_SIM_FIRST(__VA_ARGS__, 0))))
#else
#define __managed__                                                            \
  __attribute__((unavailable("Clang has no __managed__ variables in CUDA: "    \
                             "use cudaMallocManaged")))
#if __has_attribute(grid_constant)
#define __grid_constant__ __attribute__((grid_constant))
#else
#define __grid_constant__                                                      \
  _Pragma("GCC error \"__grid_constant__ needs Clang 20\"")
#endif
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __CUDACC__ 1
#endif

// No debug information, so that a debugger stays in the caller.
#define TESSERA_SIM_DEVICE __device__ __forceinline__ __attribute__((nodebug))
#define TESSERA_SIM_BOTH __host__ TESSERA_SIM_DEVICE

#include <tessera_sim/libc.h>
#include <tessera_sim/vector_types.h>

#ifdef __HIP__
#include <tessera_sim/hip_device.h>
#else
#include <tessera_sim/cuda_device.h>
#endif
#include <tessera_sim/atomics.h>

// The simulator also runs each language's files as the other, so the CUDA API
// is always declared, as it is in a .cu file.
#include <cuda_runtime.h>

// The call that Clang makes for <<<...>>>.
#ifdef __HIP__
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0,
                                          void * = nullptr);
#include <hip/hip_runtime.h>
#else
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0,
                                           void * = nullptr);
#endif

#endif // TESSERA_SIM_INCLUDE_PRELUDE_H
