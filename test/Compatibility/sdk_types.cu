// The SDKs' classes stand for the built-in types, and tessera-sim takes its
// documented arguments.
// RUN: tessera-sim --arch=sm_80 -DELEMENTS=256 %s -- 7
// RUN: tessera-sim --arch=gfx1100 -DELEMENTS=256 -Xarch_host -O0 %s -- 7
//
// Its exit status is 70 after a report, and 1 after a compile error.
// RUN: status=0; tessera-sim --arch=sm_80 -DELEMENTS=16 %s -- 7 || status=$?; test $status = 70
// RUN: status=0; tessera-sim --arch=sm_80 %s || status=$?; test $status = 1

#include <tessera/bf16.h>
#include <tessera/wmma.h>
#ifdef __HIP__
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
using Brain = __hip_bfloat16;
using OtherBrain = hip_bfloat16;
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#define GPU(name) cuda##name
using Brain = __nv_bfloat16;
using OtherBrain = __bf16;
#endif

#ifndef __TESSERA_SIM__
#error "the simulator must announce itself"
#endif

using namespace tessera::wmma;

template <class A, class B>
__global__ void product(const A *a, const B *b, float *c) {
  fragment<matrix_a, 16, 16, 16, A, row_major> left;
  fragment<matrix_b, 16, 16, 16, B, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  static_assert(__is_same(typename decltype(left)::element_type, A));
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  fill_fragment(sum, 0.0f);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 16, mem_row_major);
}

template <class T> T *filled(int value) {
  T *p;
  (void)GPU(MallocManaged)(&p, ELEMENTS * sizeof(T));
  for (int i = 0; i < ELEMENTS; ++i)
    p[i] = tessera::convert<T>(value);
  return p;
}

template <class A, class B> bool multiplies(int value) {
  float *c = filled<float>(0);
  product<<<1, 32>>>(filled<A>(value), filled<B>(2), c);
  return !GPU(DeviceSynchronize)() && c[255] == 16 * 7 * 2;
}

int main(int, char **argv) {
  int value = argv[1][0] - '0';
  return !multiplies<__half, _Float16>(value) ||
         !multiplies<Brain, OtherBrain>(value);
}
