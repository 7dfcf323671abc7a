// The product runs before lanes are masked off, though only some use it. The
// simulator runs IR and cannot see this, so the assembly is checked.
// DEFINE: %{check} = %hip_device -O3 -S %s -o -
// RUN: %{check} --offload-arch=gfx1100 | FileCheck %s
// RUN: %{check} --offload-arch=gfx1100 -DSUM=_Float16 | FileCheck %s
// RUN: %{check} --offload-arch=gfx1100 -mwavefrontsize64 | FileCheck %s
// RUN: %{check} --offload-arch=gfx1201 | FileCheck %s
// RUN: %{check} --offload-arch=gfx1201 -mwavefrontsize64 | FileCheck %s
// RUN: %{check} --offload-arch=gfx1250 | FileCheck %s
// RUN: %{check} --offload-arch=gfx942 | FileCheck %s

#include <tessera/wmma.h>
using namespace tessera::wmma;

#ifndef SUM
#define SUM float
#endif

// CHECK-LABEL:   some_lanes_store:
// CHECK-NOT:     {{saveexec|v_cmpx}}
// CHECK-COUNT-2: {{v_wmma|v_mfma}}
// CHECK:         {{saveexec|v_cmpx}}
// CHECK-NOT:     {{v_wmma|v_mfma}}
// CHECK:         .Lfunc_end
extern "C" __attribute__((global)) void some_lanes_store(const _Float16 *pa,
                                                         const _Float16 *pb,
                                                         SUM *out,
                                                         unsigned live) {
  fragment<matrix_a, 16, 16, 64, _Float16, row_major> a;
  fragment<matrix_b, 16, 16, 64, _Float16, col_major> b;
  fragment<accumulator, 16, 16, 64, SUM> c;
  load_matrix_sync(a, pa, 64);
  load_matrix_sync(b, pb, 64);
  fill_fragment(c, 0);
  mma_sync(c, a, b, c);
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  if (lane < live)
    for (int i = 0; i < c.num_elements; ++i)
      out[lane * c.num_elements + i] = c.x[i];
}

// So does each exchange between lanes.
// CHECK-LABEL: some_lanes_read_a_total:
// CHECK:       {{v_permlane|ds_bpermute}}
// CHECK:       {{saveexec|v_cmpx}}
// CHECK-NOT:   {{v_permlane|ds_bpermute|ds_swizzle|_dpp}}
// CHECK:       .Lfunc_end
extern "C" __attribute__((global)) void
some_lanes_read_a_total(const SUM *in, SUM *out, unsigned live) {
  fragment<accumulator, 16, 16, 16, SUM> c;
  fragment<per_row, 16, 16, 16, SUM> totals;
  load_matrix_sync(c, in, 16, mem_row_major);
  reduce_rows(totals, c, reduce_op::sum);
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  if (lane < live)
    out[lane] = totals.x[0];
}

// CHECK-LABEL: some_lanes_read_a_column:
// CHECK:       {{saveexec|v_cmpx}}
// CHECK-NOT:   {{v_permlane|ds_bpermute|ds_swizzle|_dpp}}
// CHECK:       .Lfunc_end
extern "C" __attribute__((global)) void
some_lanes_read_a_column(const SUM *in, SUM *out, unsigned live) {
  fragment<accumulator, 16, 16, 16, SUM> c;
  fragment<per_col, 16, 16, 16, SUM> totals;
  load_matrix_sync(c, in, 16, mem_row_major);
  reduce_cols(totals, c, reduce_op::sum);
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  if (lane < live)
    out[lane] = totals.x[0];
}
