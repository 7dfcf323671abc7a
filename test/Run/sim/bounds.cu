// An access must stay in its own object.
// RUN: %cases --arch=sm_80
// RUN: %cases --arch=gfx1100 -O0

#include "Inputs/cases.h"

__device__ float first[64], second[64];
__constant__ int table[4];

__device__ __attribute__((noinline)) void put(float *p, int i) { p[i] = 7; }

CASE(next_variable, 1,
     65) {       // reports: offset 256 of the 256-byte global variable 'first'
  put(first, T); // here
}

CASE(far_past_a_variable, 1, 1) {   // reports: variable 'first'
  first[g[0] + 192] = second[g[1]]; // here
}

CASE(far_past_shared_memory, 1, 1) { // reports: ::a'
  __shared__ float a[64], b[12000];
  b[g[1]] = 1;
  a[g[0] + 20000] = 1; // here
  __syncthreads();
  fresh[0] = a[g[0]] + b[g[0]];
}

CASE(local_through_a_pointer, 1,
     1) { // reports: offset 16 of a 16-byte local variable
  float a[4], b[4];
  put(b, g[0]);
  put(a, g[0] + 4); // here
  fresh[0] = a[0] + b[0];
}

CASE(local_of_another_thread, 1, 2) { // reports: another thread
  __shared__ float *shown[2];
  float own = T;
  shown[T] = &own;
  __syncthreads();
  fresh[T] = *shown[1 - T]; // here
  __syncthreads();
}

CASE(constant_memory, 1, 1) { // reports: write to constant memory
  put((float *)table, g[0]);  // here
}

__device__ __attribute__((noinline)) int descend(volatile int *above) {
  volatile int own[64] = {above[0]};
  return own[0] ? 0 : descend(own) + own[1];
}

CASE(endless_recursion, 1, 1) { // reports: stack overflow
  g[1] = descend(g);
}

CASE(heap_overrun, 1, 1) { // reports: offset 8 of the 8-byte global allocation
  put((float *)malloc(8), 2); // here
}

CASE(heap, 2, 8) {
  float *p = (float *)malloc(8);
  put(p, 1);
  EXPECT(p[1] == 7);
  free(p);
}
