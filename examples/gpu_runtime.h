//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The little that the GPU examples need of the CUDA or the HIP runtime.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_GPU_RUNTIME_H
#define TESSERA_EXAMPLES_GPU_RUNTIME_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
using device_properties = hipDeviceProp_t;
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
using device_properties = cudaDeviceProp;
#endif

#include <stdio.h>
#include <stdlib.h>

/// The exit status of a program that finds no GPU.
constexpr int no_device_status = 77;

inline void require(GPU(Error_t) status) {
  if (status != GPU(Success)) {
    fprintf(stderr, "GPU error: %s\n", GPU(GetErrorString)(status));
    exit(2);
  }
}

/// The status of a block::launch says more than its code.
template <class Status, class = decltype(&Status::message)>
void require(const Status &status) {
  if (!status.ok()) {
    fprintf(stderr, "GPU error: %s\n", status.message());
    exit(2);
  }
}

inline const device_properties &device() {
  static const device_properties found = [] {
    device_properties properties;
    if (GPU(Error_t) status = GPU(GetDeviceProperties)(&properties, 0)) {
      fprintf(stderr, "no GPU device is available: %s\n",
              GPU(GetErrorString)(status));
      exit(no_device_status);
    }
    return properties;
  }();
  return found;
}

/// Waits for the kernels launched so far, and stops if one failed.
inline void finish() {
  require(GPU(GetLastError)());
  require(GPU(DeviceSynchronize)());
}

/// Memory for both host and device. It lasts until the program ends.
template <class T> T *allocate(size_t count) {
  device();
  void *memory = nullptr;
  require(GPU(MallocManaged)(&memory, count * sizeof(T)));
  return static_cast<T *>(memory);
}

/// Pseudo-random values between -1 and 1.
template <class T> T *random_values(size_t count) {
  static unsigned state = 1;
  T *values = allocate<T>(count);
  for (size_t i = 0; i < count; ++i) {
    state = state * 1664525 + 1013904223;
    values[i] = static_cast<T>(static_cast<float>(state >> 8) / (1 << 23) - 1);
  }
  return values;
}

/// How far apart the elements lie that the host checks, of a result that takes
/// so many \p products: all of them, unless that would take many seconds.
inline size_t sampling(double products) { return size_t(products / 2e9) | 1; }

constexpr unsigned blocks_for(int size, int block) {
  return (size + block - 1) / block;
}

#endif // TESSERA_EXAMPLES_GPU_RUNTIME_H
