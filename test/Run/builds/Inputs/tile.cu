// One 16x16x16 product, as C++, CUDA or HIP. Exits with 0 if it is right, and
// with 77 if there is no GPU.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#elif defined(__CUDA__)
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#else
#define __global__
#endif
#include <tessera/wmma.h>

namespace wmma = tessera::wmma;

struct alignas(32) Tiles {
  __bf16 a[256], b[256];
  float c[256];
};

__global__ void product(const __bf16 *a, const __bf16 *b, float *c) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __bf16, wmma::row_major> x;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __bf16, wmma::row_major> y;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> z;
  wmma::load_matrix_sync(x, a, 16);
  wmma::load_matrix_sync(y, b, 16);
  wmma::fill_fragment(z, 1.0f);
  wmma::mma_sync(z, x, y, z);
  wmma::store_matrix_sync(c, z, 16, wmma::mem_row_major);
}

int main() {
#ifdef GPU
  Tiles *t;
  int lanes;
  if (GPU(MallocManaged)(&t, sizeof *t) != GPU(Success))
    return 77;
#ifdef __HIP__
  hipDeviceProp_t device;
#else
  cudaDeviceProp device;
#endif
  (void)GPU(GetDeviceProperties)(&device, 0);
  lanes = device.warpSize;
#else
  Tiles tiles, *t = &tiles;
#endif
  for (int i = 0; i < 256; ++i) {
    t->a[i] = static_cast<__bf16>(i % 7);
    t->b[i] = static_cast<__bf16>(i % 5);
  }
#ifdef GPU
  product<<<1, lanes>>>(t->a, t->b, t->c);
  (void)GPU(DeviceSynchronize)();
#else
  product(t->a, t->b, t->c);
#endif
  for (int i = 0; i < 256; ++i) {
    int sum = 1;
    for (int k = 0; k < 16; ++k)
      sum += (i / 16 * 16 + k) % 7 * ((k * 16 + i % 16) % 5);
    if (t->c[i] != static_cast<float>(sum))
      return 1;
  }
}
