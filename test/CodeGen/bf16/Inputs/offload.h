// As much of CUDA and HIP as a kernel's definition needs.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((managed))
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long,
                               void *);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **,
                                unsigned long, void *);
