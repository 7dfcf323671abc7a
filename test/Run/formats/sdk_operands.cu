// CUDA's own classes are elements of fragments, tiles and tensors.
// REQUIRES: cuda-sdk, ptxas
// RUN: %clangxx %cuda_sdk --offload-arch=sm_120a --offload-device-only -O1 -c %s -o %t.o

#include <cuda_fp4.h>
#include <cuda_fp8.h>
#include <tessera/block.h>
#include <tessera/wmma.h>

using namespace tessera::wmma;
namespace block = tessera::block;

__global__ void fragments(__nv_fp8_e4m3 *bytes, const __nv_fp8_e8m0 *powers,
                          const tessera::packed<tessera::e2m1> *pairs,
                          float *out) {
  fragment<matrix_a, 16, 16, 64, __nv_fp8_e4m3, row_major> a;
  fragment<matrix_b, 16, 16, 64, __nv_fp4_e2m1, col_major> b;
  fragment<scale_a<32>, 16, 16, 64, __nv_fp8_e8m0> sa;
  fragment<scale_b<32>, 16, 16, 64, __nv_fp8_e8m0> sb;
  fragment<accumulator, 16, 16, 64, float> c{};
  fill_fragment(a, __nv_fp8_e4m3(1.f));
  fill_fragment(b, __nv_fp4_e2m1(1.f));
  mma_sync(c, a, b, c);
  load_matrix_sync(a, bytes, 64);
  load_matrix_sync(b, pairs, 64);
  load_matrix_sync(sa, powers, 2, mem_row_major);
  load_matrix_sync(sb, powers, 2, mem_col_major);
  a.x[0] = __nv_fp8_e4m3(float(b.x[0]));
  b.x[1] = __nv_fp4_e2m1(float(a.x[1]));
  b.x[2] = b.x[3];
  mma_sync(c, a, sa, b, sb, c);
  store_matrix_sync(bytes, a, 64);
  store_matrix_sync(out, c, 16, mem_row_major);
}

struct square {
  block::tensor<const __nv_fp8_e4m3, 64, 128> a;
  block::tensor<const __nv_fp8_e8m0, 64, 4> scales;
  block::tensor<__nv_fp8_e5m2, 64, 64> c;
  using team = block::team<128>;
  struct stage {
    block::tile<__nv_fp8_e4m3, 64, 128> a;
    block::scales<__nv_fp8_e8m0, 64, 4> scales;
  };
  __device__ int steps(block::job) const { return 1; }
  __device__ void load(block::loader in, block::job, int, stage &s) const {
    in.copy(s.a, a, 0, 0);
    in.copy(s.scales, scales, 0, 0);
  }
  __device__ void compute(block::job, block::steps<stage> in) const {
    team::accumulator<float, 64, 64> sum{};
    for (const stage &s : in)
      mma(sum, s.a, s.scales, transposed(s.a), s.scales);
    store(c, sum, 0, 0);
  }
};

block::status start(__nv_fp8_e4m3 *a, __nv_fp8_e8m0 *scales, __nv_fp8_e5m2 *c) {
  return block::launch<square>({1}, nullptr, block::view(a, 64, 128, 128),
                               block::view(scales, 64, 4, 4),
                               block::view(c, 64, 64, 64));
}
