// A lane's own memory that the compiler cannot trace stops the kernel.
// RUN: not %simulate --arch=sm_80 %s 2>&1 | FileCheck %s
// RUN: not %simulate --arch=gfx942 -O0 %s 2>&1 | FileCheck %s

#include "Inputs/harness.h"

__global__ void store_to(int which, float *out) {
  alignas(32) float own[256];
  float *volatile tiles[] = {out, own};
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 7);
  store_matrix_sync(tiles[which], c, 16, mem_row_major);
}

int main() {
  float *out = allocate<float>(256);
  RUN(store_to, 0, out);
  // CHECK: global memory holds 7
  fprintf(stderr, "global memory holds %g\n", out[255]);
  // CHECK-NEXT: error: {{.*}}trap
  RUN(store_to, 1, out);
}
