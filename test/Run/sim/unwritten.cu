// A result that depends on unwritten data is reported, and no other use of it.
// RUN: %cases --arch=sm_80
// RUN: %cases --arch=sm_80 -O0
// RUN: %cases --arch=gfx942 -O3
// RUN: %cases --arch=gfx1030 -O1
// RUN: %cases --arch=gfx1100
//
// RUN: tessera-sim --arch=sm_80 --no-unwritten %s -- device_memory

#include <tessera/wmma.h>

#include "Inputs/cases.h"
using namespace tessera::wmma;

CASE(device_memory, 1,
     1) {             // reports: offset 8 of the 1048576-byte global allocation
  float x = fresh[2]; // here
  fresh[0] = x + 1;   // here
}

CASE(managed_memory, 1, 1) { // reports: unwritten
  fresh[0] = untouched[2];   // here
}

CASE(shared_memory, 2, W) { // reports: block (1,0,0)
  __shared__ int s[W];
  if (B == 0)
    s[T] = T;
  __syncthreads();
  g[B * W + T] = s[T ^ 1] * 3; // here
}

CASE(counter_never_zeroed, 1, 1) { // reports: unwritten
  atomicAdd((int *)fresh, 1);      // here
}

CASE(local_sum, 1, 1) { // reports: unwritten
  float sum;
  for (int i = 0; i < 4 + g[0]; ++i)
    sum += g[i];
  fresh[0] = sum; // here
}

CASE(local_array, 1, 1) { // reports: unwritten
  int a[8];
  a[g[0]] = 1;
  g[1] = a[g[2] + 1]; // here
}

CASE(through_a_maximum, 1, 1) { // reports: unwritten
  g[0] = fmaxf(fresh[1], 0);    // here
}

CASE(as_an_index, 1, 1) {         // reports: unwritten
  g[((int *)fresh)[0] & 255] = 1; // here
}

CASE(as_a_condition, 1, 1) { // reports: a branch
  if (fresh[0] > 0)          // here
    g[0] = 1;
}

CASE(through_a_shuffle, 1, W) { // reports: thread (3,0,0)
  float x = T == 2 ? fresh[W] : 1;
  x = __shfl_xor_sync(everyone, x, 1);
  if (T != 2)
    fresh[T] = x; // here
}

CASE(printed, 1, 1) {       // reports: printf
  printf("%f\n", fresh[0]); // here
}

CASE(whole_vector_copied, 1, 1) { // reports: copied
  __shared__ float4 s[2];
  s[g[0]] = {};
  ((float4 *)fresh)[0] = s[1]; // here
}

struct Padded {
  char tag;
  double value;
  int unused[3];
};

CASE(padding, 1, 2) {
  __shared__ Padded s[2];
  Padded p;
  p.tag = T, p.value = g[0];
  s[T] = p;
  __syncthreads();
  ((Padded *)fresh)[T] = s[1 - T];
  ((Padded *)fresh)[2 + T] = p;
  EXPECT(((Padded *)fresh)[T].tag == 1 - T);
}

CASE(broadcast_from_one_lane, 1, W) {
  int value;
  if (T == 0)
    value = g[W] + 7;
  g[T] = __shfl_sync(everyone, value, 0);
}

CASE(read_but_not_used, 1, W) {
  float x = fresh[T] * 2;
  g[T] = T < g[W] ? int(x) : 0;
}

CASE(bit_fields, 1, 1) {
  struct {
    unsigned low : 3, high : 9;
  } bits;
  bits.low = g[0] + 5;
  g[1] = bits.low;
}

template <class In, class Sum>
__device__ void product(const In *in, Sum *out, bool fills, int edge) {
  fragment<matrix_a, 16, 16, 16, In, row_major> a;
  fragment<matrix_b, 16, 16, 16, In, col_major> b;
  fragment<accumulator, 16, 16, 16, Sum> c;
  if (fills)
    fill_fragment(c, 0);
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major, extent{edge, edge});
}

CASE(unfilled_accumulator, 1, W) {          // reports: unwritten
  product((_Float16 *)g, fresh, false, 16); // here
}

CASE(unfilled_integers, 1, W) {                       // reports: unwritten
  product((signed char *)g, (int *)fresh, false, 16); // here
}

// Only five rows of A and columns of B exist.
template <class In> __device__ void ragged(float *out, int edge) {
  __shared__ In tile[256];
  for (int i = T; i < 5 * 16; i += W)
    tile[i] = 1;
  __syncthreads();
  product(tile, out, true, edge);
}

CASE(garbage_outside_the_extent, 1, W) {
  ragged<_Float16>(fresh, 5 + g[0]);
  ragged<__bf16>(fresh, 5 + g[0]);
  EXPECT(fresh[4 * 16 + 4] == 16);
}

CASE(garbage_inside_the_extent, 1, W) { // reports: shared variable
  ragged<_Float16>(fresh, 6 + g[0]);    // here
}
