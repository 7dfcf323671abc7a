// One kernel on nvcuda::wmma: unchanged, it gains address spaces; with only its
// include and its namespace changed, it is a portable one.
// REQUIRES: cuda-sdk
// DEFINE: %{device} = %clangxx %cuda_sdk --offload-arch=sm_80 --cuda-device-only -O2 -S %s -o -
// RUN: %{device} | FileCheck %s --check-prefix=UNCHANGED
// RUN: %{device} -DPORTED | FileCheck %s --check-prefix=PORTED
// RUN: %clangxx %cuda_sdk --offload-arch=sm_80 -DPORTED -c %s -o %t.o

// UNCHANGED: wmma.load.a.sync.aligned.row.m16n16k16.shared.f16
// UNCHANGED: wmma.load.b.sync.aligned.col.m16n16k16.global.f16
// UNCHANGED: wmma.store.d.sync.aligned.row.m16n16k16.global.f32

// PORTED: ldmatrix.sync.aligned.m8n8.x4.shared.b16
// PORTED: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
// PORTED: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// PORTED: mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32

#ifdef PORTED
#include <tessera/wmma.h>
using namespace tessera;
#else
#include <mma.h>
using namespace nvcuda;
#endif

__global__ void halves(const half *a, const half *b, float *c, half *d,
                       wmma::layout_t layout) {
  __shared__ half tile[256];
  for (int i = threadIdx.x; i < 256; i += 32)
    tile[i] = a[i];
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> wide;
  wmma::fragment<wmma::accumulator, 16, 16, 16, half> narrow;
  wmma::fill_fragment(wide, 0);
  wmma::fill_fragment(narrow, 0.0f);
  wmma::load_matrix_sync(left, tile, 16);
  wmma::load_matrix_sync(right, b, 16);
  wmma::mma_sync(wide, left, right, wide);
  wmma::store_matrix_sync(c, wide, 16, wmma::mem_row_major);
  for (int i = 0; i < narrow.num_elements; ++i)
    narrow.x[i] += __float2half(wide.x[i]);
  wmma::mma_sync(narrow, left, right, narrow);
  wmma::store_matrix_sync(d, narrow, 16, layout);
}

template <int K, class T, class Stored>
__global__ void others(const Stored *p, float *c) {
  wmma::fragment<wmma::matrix_a, 16, 16, K, T, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, K, T, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, K, float> sum;
  wmma::load_matrix_sync(left, p, 16);
  wmma::load_matrix_sync(right, p + 256, 16);
  wmma::load_matrix_sync(sum, c, 16, wmma::mem_col_major);
  if constexpr (K == 8)
    for (int i = 0; i < left.num_storage_elements; ++i)
      left.x[i] = wmma::__float_to_tf32(left.x[i]);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 16, wmma::mem_col_major);
}
template __global__ void others<16, __nv_bfloat16>(const __nv_bfloat16 *,
                                                   float *);
template __global__ void others<8, wmma::precision::tf32>(const float *,
                                                          float *);
