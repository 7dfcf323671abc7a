// Runs one wave on a GPU, in the simulator or, as plain C++, on the CPU.
// Inputs are small whole numbers without symmetry, so results are exact in the
// simulator. RDNA3's hardware may still round them.
#pragma once

#if defined(__CUDA__)
#include <cuda_runtime.h>
#define GPU(name) cuda##name
using DeviceProperties = cudaDeviceProp;
#elif defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
using DeviceProperties = hipDeviceProp_t;
#else
#define __global__
#define __device__
#define __shared__ static
#define __syncthreads()
#endif

#include <stdio.h>
#include <stdlib.h>
#include <tessera/wmma.h>

using namespace tessera::wmma;
using f16 = _Float16;
using bf16 = __bf16;
using s8 = signed char;
using u8 = unsigned char;
using tf32 = precision::tf32;

inline int failures;

#ifdef GPU
inline void require(GPU(Error_t) status) {
  if (status != GPU(Success)) {
    printf("no usable GPU, or a kernel failed: %s\n",
           GPU(GetErrorString)(status));
    exit(2);
  }
}

inline int lanes() {
  DeviceProperties properties;
  require(GPU(GetDeviceProperties)(&properties, 0));
  return properties.warpSize;
}

__device__ inline int lane() { return threadIdx.x; }

#define RUN(kernel, ...)                                                       \
  (kernel<<<1, lanes()>>>(__VA_ARGS__), require(GPU(DeviceSynchronize)()))
#else
inline int lanes() { return 1; }
inline int lane() { return 0; }
#define RUN(kernel, ...) kernel(__VA_ARGS__)
#endif

// Exactly `count` elements, so that any access beyond them is seen.
template <class T> T *allocate(int count) {
  void *memory = nullptr;
#ifdef GPU
  require(GPU(MallocManaged)(&memory, count * sizeof(T)));
#else
  if (posix_memalign(&memory, 32, count * sizeof(T)))
    exit(2);
#endif
  return static_cast<T *>(memory);
}

template <class T> T *filled(int count, int low, int high) {
  static unsigned seed = 1;
  T *values = allocate<T>(count);
  for (int i = 0; i < count; ++i) {
    seed = seed * 1664525 + 1013904223;
    values[i] = static_cast<T>(low + int((seed >> 8) % (high - low + 1)));
  }
  return values;
}

// Reports the first difference that each check finds.
template <class Got, class Wanted>
void expect(const char *what, int rows, int cols, Got got, Wanted wanted) {
  for (int i = 0; i < rows * cols; ++i) {
    double actual = got(i / cols, i % cols),
           expected = wanted(i / cols, i % cols);
    if (actual != expected) {
      printf("%s: (%d, %d) is %g, not %g\n", what, i / cols, i % cols, actual,
             expected);
      ++failures;
      return;
    }
  }
}

template <class F> struct traits;
template <class Use, int M, int N, int K, class T, class Layout>
struct traits<fragment<Use, M, N, K, T, Layout>> {
  static constexpr int rows = __is_same(Use, matrix_b) ? K : M;
  static constexpr int cols = __is_same(Use, per_row)    ? 1
                              : __is_same(Use, matrix_a) ? K
                                                         : N;
  static constexpr bool is_accumulator = __is_same(Use, accumulator);
  static constexpr bool has_layout = !__is_same(Layout, void);
  static constexpr bool by_rows = !__is_same(Layout, col_major);
  // The stride of a tile with no gaps.
  static constexpr int line = by_rows ? cols : rows;
  static int index(int row, int col, int ld) {
    return by_rows ? row * ld + col : col * ld + row;
  }
};

template <class F> using element = typename F::storage_element_type;

// Loads any fragment; an accumulator by rows.
template <class F, class... Extent>
__device__ void load(F &f, const element<F> *p, unsigned ld, Extent... e) {
  if constexpr (!traits<F>::has_layout)
    load_matrix_sync(f, p, ld, mem_row_major, e...);
  else
    load_matrix_sync(f, p, ld, e...);
}

inline int verdict() {
  puts(failures ? "FAILED" : "passed");
  return failures != 0;
}
