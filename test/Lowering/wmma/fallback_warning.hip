// One warning however many products fall back, and none where a unit serves.
// RUN: %hip_device --offload-arch=gfx1030 -O2 -S %s -o %t.s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %hip_device --offload-arch=gfx1030 -O0 -S %s -o %t.s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %hip_device --offload-arch=gfx1030 -O2 -S %s -o %t.s -Wno-pass-failed -Werror
// RUN: %hip_device --offload-arch=gfx1100 -O2 -S %s -o %t.s -Werror
// CHECK: fallback_warning.hip:{{.*}} warning: gfx1030 has no matrix instruction for f16; mma_sync falls back to {{.*}} [-Wpass-failed

#include <tessera/wmma.h>
using namespace tessera::wmma;

template <int N>
__attribute__((global)) void square(const _Float16 *p, float *out) {
  fragment<matrix_a, 16, N, 16, _Float16, row_major> a;
  fragment<matrix_b, 16, N, 16, _Float16, col_major> b;
  fragment<accumulator, 16, N, 16, float> c;
  load_matrix_sync(a, p, 16);
  load_matrix_sync(b, p, 16);
  fill_fragment(c, 0);
  mma_sync(c, a, b, c);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, N, mem_row_major);
}
template __attribute__((global)) void square<16>(const _Float16 *, float *);
template __attribute__((global)) void square<32>(const _Float16 *, float *);
