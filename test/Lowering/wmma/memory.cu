// The widest accesses that layout and alignment allow.
// RUN: %cuda_device --offload-arch=sm_80 -O2 -S %s -o - | FileCheck %s --check-prefixes=CHECK,PTX
// RUN: %hip_device --offload-arch=gfx1201 -O2 -S %s -o - | FileCheck %s --check-prefixes=CHECK,AMD

#include <tessera/wmma.h>
using namespace tessera::wmma;

#define KERNEL extern "C" __attribute__((global)) void
__attribute__((shared)) shared_tile<_Float16, 16, 16> tile;

template <class F>
__attribute__((device, always_inline)) void keep(const F &f, void *out) {
  *static_cast<F *>(out) = f;
}

// CHECK-LABEL: stage{{[(:]}}
// PTX: cp.async.cg.shared.global
// PTX: cp.async.commit_group
// PTX: cp.async.wait_group 0
// PTX: ldmatrix.sync.aligned.m8n8.x4.shared.b16
// PTX: ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16
// AMD: {{global|s}}_load_b128
// AMD: ds_store_b128
// AMD: ds_load_b128
KERNEL stage(const _Float16 *in, void *x, void *y, unsigned thread) {
  copy_async<32>(tile, in, 16, thread);
  copy_commit();
  copy_wait();
  __asm__ volatile("" ::: "memory");
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  fragment<matrix_b, 16, 16, 16, _Float16, row_major> b;
  load_matrix_sync(a, tile.data, tile.stride);
  keep(a, x);
  load_matrix_sync(b, tile.data, tile.stride);
  keep(b, y);
}

// CHECK-LABEL: odd_stride{{[(:]}}
// PTX-NOT: ldmatrix
// PTX-COUNT-8: ld.shared.b16
// PTX: ret;
KERNEL odd_stride(void *out) {
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  load_matrix_sync(a, tile.data, 17);
  keep(a, out);
}

// An extent that covers the tile leaves no test of bounds.
// CHECK-LABEL: interior{{[(:]}}
// PTX-NOT: setp.{{[gl][te]}}
// PTX-COUNT-4: st.global.{{v2.[bf]32|b64}}
// PTX-NOT: setp.{{[gl][te]}}
// AMD-NOT: v_cmp
// AMD-COUNT-2: global_store_b128
// AMD-NOT: v_cmp
KERNEL interior(float *out, unsigned ld) {
  fragment<accumulator, 16, 16, 16, float> c;
  for (int i = 0; i < c.num_elements; ++i)
    c.x[i] = __builtin_bit_cast(float, ld + i);
  store_matrix_sync(out, c, ld, mem_row_major, extent{100, 16});
}
