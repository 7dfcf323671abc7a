// Threads may wait for each other, and a deadlock says who waits for what.
// RUN: %cases --arch=sm_80 -DPATIENT
// RUN: %cases --arch=sm_70 -O0 --seed=3
// RUN: %cases --arch=gfx942

#include "Inputs/cases.h"

__device__ int peek(int *p) { return *(volatile int *)p; }

CASE(for_a_later_block, 40, W) {
  if (T == 0) {
    while (B < 39 && !peek(g + B + 1)) {
    }
    atomicExch(g + B, 1);
  }
  EXPECT(__shfl_sync(everyone, T + 1, 0) == 1);
}

CASE(barrier_of_the_grid, 80, 256) {
  __shared__ int own;
  if (T == 0)
    own = B;
  for (int round = 1; round <= 2; ++round) {
    g[1 + (round * 80 + B) * 256 + T] = B;
    __syncthreads();
    if (T == 0) {
      __threadfence();
      atomicAdd(g, 1);
      while (peek(g) < 80 * round) {
      }
      __threadfence();
    }
    __syncthreads();
    EXPECT(g[1 + (round * 80 + 79 - B) * 256 + T] == 79 - own);
  }
}

CASE(counting_its_tries, 2, 1) {
  if (B)
    atomicExch(g, 1);
  for (int tries = 0; !peek(g); ++tries)
    g[1] = tries;
}

CASE(polling_between_barriers, 2, 2 * W) {
  if (B && !T)
    atomicExch(g, 1);
  while (__syncthreads_and(T || !peek(g))) {
  }
}

CASE(spin_beside_a_shuffle, 1, W) {
  if (T < 16) {
    int v = T;
    for (int i = 0; i < 1 + g[1]; ++i)
      v += __shfl_xor_sync(0xffffULL, v, 1);
    if (T == 0)
      atomicExch(g, v);
  } else {
    while (!peek(g)) {
    }
  }
}

CASE(a_long_loop_is_no_deadlock, 1, 4) {
  int sum = 0;
  for (int i = 0; i < 200000; ++i)
    sum += 1 + peek(g);
  EXPECT(sum == 200000);
}

CASE(flag_never_set, 2, W) {       // reports: deadlock
  if (T == 0)                      // reports: thread 0 of block (
    while (!atomicAdd(g + 3, 0)) { // here
    } // reports: polls offset 12 of the 1048576-byte global allocation
  __syncthreads(); // here
}

CASE(barrier_before_the_flag, 1, 2 * W) { // reports: deadlock
  if (T < W) {
    __syncthreads();  // here
    atomicExch(g, 1); // reports: waits at barrier 0
  } else {
    while (!peek(g)) { // here
    }
  }
}

CASE(more_blocks_than_fit, 3000, 1) { // reports: 952 blocks cannot start
  if (B == 0)
    atomicExch(g + 1, 1);
  while (!peek(g)) { // here
  }
}

#ifdef PATIENT
CASE(never_set_while_counting, 1, 1) {   // reports: deadlock
  for (int tries = 0; !peek(g); ++tries) // here
    g[1] = tries;
}
#endif

#ifndef __OPTIMIZE__
CASE(plain_flag, 2, 1) { // reports: race
  if (B)
    g[0] = 1;     // here
  while (!g[0]) { // here
  }
}
#endif

#ifndef __HIP__
CASE(different_barriers, 1,
     64) { // reports: threads 32-63 of block (0,0,0) waits at barrier 2
  if (T < 32)
    __nvvm_bar_sync(1); // here
  else
    __nvvm_bar_sync(2); // here
}

CASE(different_counts, 1, 96) {                 // reports: mismatched barrier
  __nvvm_barrier_sync_cnt(1, T < 32 ? 96 : 64); // here
}
#endif
