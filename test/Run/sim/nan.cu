// --stop-at-nan reports the operation that makes a NaN, and none that passes one on.
// RUN: %cases --arch=sm_80 --stop-at-nan
// RUN: %cases --arch=gfx942 --stop-at-nan -O0
// RUN: %cases --arch=gfx1030 --stop-at-nan -w
// RUN: tessera-sim --arch=sm_80 %s -- difference

#include <tessera/wmma.h>

#include "Inputs/cases.h"
using namespace tessera::wmma;

CASE(difference, 1, 8) {            // reports: NaN
  float x = 1.0f / (g[0] + T - 5);  // reports: thread (5,0,0)
  fresh[T] = x - 1 / (g[1] + 0.0f); // here
}

CASE(root, 1, 1) {            // reports: NaN
  fresh[0] = sqrtf(g[0] - 1); // here
}

CASE(in_half, 1, 1) {                                       // reports: NaN
  ((_Float16 *)fresh)[0] = _Float16(g[0]) / _Float16(g[1]); // here
}

CASE(in_a_product, 1, W) { // reports: NaN
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  fragment<matrix_b, 16, 16, 16, _Float16, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(a, INFINITY + g[0]), fill_fragment(b, g[0]),
      fill_fragment(c, 0);
  mma_sync(c, a, b, c); // here
  store_matrix_sync(fresh, c, 16, mem_row_major);
}

CASE(passed_on, 1, W) {
  float x = __int_as_float(g[0] + (T ? 0 : 0x7fc00000));
  fresh[T] = expf(__shfl_xor_sync(everyone, x, 1)) * 2 + INFINITY;
}
