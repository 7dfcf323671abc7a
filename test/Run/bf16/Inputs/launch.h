//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets one test program run as C++, CUDA or HIP.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TEST_BF16_LAUNCH_H
#define TESSERA_TEST_BF16_LAUNCH_H

#include <stdio.h>
#include <stdlib.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(NAME) hip##NAME
#elif defined(__CUDA__)
#include <cuda_runtime.h>
#define GPU(NAME) cuda##NAME
#endif

#ifdef GPU
#define ANYWHERE __host__ __device__

inline void require(GPU(Error_t) Status) {
  if (Status != GPU(Success)) {
    printf("%s\n", GPU(GetErrorString)(Status));
    exit(2);
  }
}

template <class Body> __global__ void kernel(unsigned Count, Body Step) {
  for (unsigned I = threadIdx.x; I < Count; I += blockDim.x)
    Step(I);
}
#else
#define ANYWHERE
#endif

/// Calls Step(0) to Step(Count - 1): on the GPU, if the language has one.
template <class Body> void forEach(unsigned Count, Body Step) {
#ifdef GPU
  kernel<<<1, 64>>>(Count, Step);
  require(GPU(GetLastError)());
  require(GPU(DeviceSynchronize)());
#else
  for (unsigned I = 0; I < Count; ++I)
    Step(I);
#endif
}

/// An array that both the host and forEach can use.
template <class T> class Shared {
public:
#ifdef GPU
  explicit Shared(size_t Count) {
    require(GPU(MallocManaged)(&Data, Count * sizeof(T)));
  }
  ~Shared() { require(GPU(Free)(Data)); }
#else
  explicit Shared(size_t Count) : Data(new T[Count]) {}
  ~Shared() { delete[] Data; }
#endif
  Shared(const Shared &) = delete;
  operator T *() const { return Data; }

private:
  T *Data;
};

#endif // TESSERA_TEST_BF16_LAUNCH_H
