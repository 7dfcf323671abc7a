// wmma.load and wmma.store take the form of the memory that they point into.
// RUN: %cuda_device --offload-arch=sm_70 -O2 -S %s -o - | FileCheck %s
// RUN: %cuda_device --offload-arch=sm_90 -fplugin-arg-tessera-nvptx=wmma -O2 -S %s -o - | FileCheck %s

#include <tessera/wmma.h>
using namespace tessera::wmma;

#define KERNEL extern "C" __attribute__((global)) void
using Sum = fragment<accumulator, 16, 16, 16, float>;
__attribute__((shared)) float tile[1024];

// CHECK-LABEL: .entry walk(
// CHECK: wmma.load.c.sync.aligned.row.m16n16k16.shared.f32
// CHECK: wmma.store.d.sync.aligned.col.m16n16k16.global.f32
KERNEL walk(float *out, int n) {
#pragma nounroll
  for (float *p = tile; n--; p += 256, out += 256) {
    Sum c;
    load_matrix_sync(c, p, 16, mem_row_major);
    store_matrix_sync(out, c, 16, mem_col_major);
  }
}

// CHECK-LABEL: .entry fields(
// CHECK: wmma.load.c.sync.aligned.row.m16n16k16.global.f32
// CHECK: wmma.store.d.sync.aligned.row.m16n16k16.f32
struct Arguments {
  float *in, *out;
};
KERNEL fields(Arguments arguments, bool either) {
  Sum c;
  load_matrix_sync(c, arguments.in, 16, mem_row_major);
  store_matrix_sync(either ? tile : arguments.out, c, 16, mem_row_major);
}
