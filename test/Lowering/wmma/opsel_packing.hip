// Eight 16-bit accumulators share four sets of registers, all through the loop.
// Packed by hand on the raw builtins, this kernel takes 65 VGPRs; unpacked, 97.
// DEFINE: %{check} = %hip_device --offload-arch=gfx1100 -O3 -S %s -o -
// RUN: %{check} -DHALF=_Float16 | FileCheck %s
// RUN: %{check} -DHALF=__bf16 | FileCheck %s

// CHECK:         Inner Loop Header
// CHECK-NOT:     {{v_perm|v_pack|v_mov|v_dual_mov|v_lshrrev_b32|v_and_b32}}
// CHECK-COUNT-4: v_wmma_{{b?}}f16_16x16x16_{{.*}} op_sel:[0,0,1]
// CHECK-NOT:     {{v_perm|v_pack|v_mov|v_dual_mov|v_lshrrev_b32|v_and_b32}}
// CHECK:         s_cbranch
// CHECK:         NumVgprs: {{([1-5][0-9]|6[0-5])$}}

#include <tessera/wmma.h>
using namespace tessera::wmma;

extern "C" __attribute__((global, amdgpu_flat_work_group_size(32, 32))) void
eight(const HALF *pa, const HALF *pb, HALF *out, int n) {
  fragment<accumulator, 16, 16, 16, HALF> sums[8];
#pragma unroll
  for (auto &sum : sums)
    fill_fragment(sum, 0);
#pragma nounroll
  for (int s = 0; s < n; ++s) {
    fragment<matrix_a, 16, 16, 16, HALF, row_major> a;
    load_matrix_sync(a, pa + s * 256, 16);
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      fragment<matrix_b, 16, 16, 16, HALF, col_major> b;
      load_matrix_sync(b, pb + (s * 8 + j) * 256, 16);
      mma_sync(sums[j], a, b, sums[j]);
      // Keeps the loads of B from hiding what the accumulators cost.
      if (j % 2)
        __builtin_amdgcn_sched_barrier(0);
    }
  }
#pragma unroll
  for (int j = 0; j < 8; ++j)
    store_matrix_sync(out + j * 256, sums[j], 16, mem_row_major);
}
