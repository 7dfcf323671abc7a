// Each race is reported with both of its lines, and no ordered access is.
// RUN: %cases --arch=sm_80
// RUN: %cases --arch=sm_80 -O0 --seed=1
// RUN: %cases --arch=gfx942 -O3 --seed=2
// RUN: %cases --arch=gfx1100 -O1
//
// RUN: tessera-sim --arch=sm_80 --no-races %s -- between_waves

#include "Inputs/cases.h"

// Shared memory

CASE(between_waves, 1, 2 * W) { // reports: race
  __shared__ int s[2 * W];      // reports: wave 1, lane
  s[T] = T;                     // here
  if (T >= W)                   // reports: wave 0, lane
    g[T] = s[T - W];            // here
}

CASE(between_lanes, 1, W) { // reports: __syncwarp
  __shared__ int s[W];
  s[T] = T;        // here
  g[T] = s[T ^ 1]; // here
}

CASE(a_shuffle_is_no_fence, 1, W) { // reports: race
  __shared__ int s[W];
  s[T] = T; // here
  int other = __shfl_xor_sync(everyone, T, 1);
  g[T] = s[other]; // here
}

CASE(syncwarp_is_no_barrier, 1, 2 * W) { // reports: __syncthreads
  __shared__ int s[2 * W];
  s[T] = T; // here
  __syncwarp();
  g[T] = s[T ^ W]; // here
}

CASE(overwritten_too_early, 1, 2 * W) { // reports: race
  __shared__ int s[2 * W];
  for (int i = 0; i < 2 + g[0]; ++i) {
    s[T] = 1; // here
    __syncthreads();
    g[1 + T] += s[T ^ W]; // here
  }
}

CASE(one_value_from_two_waves, 1, 2 * W) { // reports: race
  g[0] = 1;                                // here
}

CASE(two_values_from_one_wave, 1, W) { // reports: race
  g[0] = T;                            // here
}

CASE(lost_update, 1, W) { // reports: race
  ++g[0];                 // here
}

CASE(overlapping_widths, 1, 2) { // reports: race
  if (T)
    ((char *)g)[15] = 1; // here
  else
    ((int4 *)g)[0] = {1, 2, 3, 4}; // here
}

CASE(ordered_in_a_block, 3, 2 * W + 5) {
  __shared__ int s[3 * W], total;
  if (T == 0)
    total = 0;
  for (int i = 0; i < 3; ++i) {
    s[T] = i;
    __syncthreads();
    atomicAdd(&total, s[blockDim.x - 1 - T]);
    __syncthreads();
  }
  EXPECT(total == 3 * int(blockDim.x));
  EXPECT(__syncthreads_or(T == 7) && !__syncthreads_and(T));
  EXPECT(__syncthreads_count(T < 9) == 9);
}

CASE(ordered_in_a_wave, 1, W) {
  __shared__ int s[W];
  s[T] = T;
  for (int step = W / 2; step; step /= 2) {
    __syncwarp();
    int sum = s[T] + s[T ^ step];
    __syncwarp();
    s[T] = sum;
  }
  EXPECT(s[T] == W * (W - 1) / 2);
}

CASE(neighbouring_bytes, 2, 2 * W) { ((char *)g)[B * 2 * W + T] = T + 1; }

CASE(one_value_from_one_wave, 2, W) {
  __shared__ int s;
  s = B + 1;
  EXPECT(s == B + 1);
  for (int i = 0; i < 3 + g[9]; ++i) {
    g[B] = i;
    asm volatile("" ::: "memory");
  }
}

CASE(load_then_shuffle_then_store, 1, W) {
  int x = g[T ^ 1];
  g[T] = __shfl_xor_sync(everyone, x, 1) + 1;
}

// The optimiser would like every thread to load s[0].
CASE(conditional_load, 1, 2 * W) {
  __shared__ int s[1];
  int v = 0;
  if (T == 0)
    s[0] = g[0];
  asm volatile("" ::: "memory");
  if (T == 0)
    v = s[0];
  g[1 + T] = v;
}

CASE(exit_before_the_barrier, 1, 2 * W) {
  __shared__ int s[2 * W];
  s[T] = T;
  if (T >= 5)
    return;
  __syncthreads();
  EXPECT(s[T + 5] == T + 5 && s[T + W] == T + W);
}

CASE(volatile_lockstep, 1, W) {
  __shared__ int s[2 * W];
  s[T] = 1, s[T + W] = 0;
  __syncwarp();
  volatile int *v = s;
  for (int step = W / 2; step; step /= 2)
    v[T] = v[T] + v[T + step];
  EXPECT(T || v[0] == W);
}

// Global memory

CASE(between_blocks, 2, 1) { // reports: block (1,0,0)
  g[B] = 1;                  // here
  __threadfence();           // reports: block (0,0,0)
  g[2 + B] = g[1 - B];       // here
}

CASE(one_reader_among_many, 300, 1) { // reports: race
  g[1 + B] = g[0];                    // here
  if (B == 299)
    g[0] = 5; // here
}

CASE(atomic_and_plain, 2, 1) { // reports: race
  if (B)
    atomicAdd(g, 1); // here
  else
    g[1] = g[0]; // here
}

CASE(scope_too_narrow, 2, 1) { // reports: scope
  atomicAdd_block(g, 1);       // here
}

CASE(scope_wide_enough, 2, 2 * W) {
  atomicAdd_block(g + B, 1);
  atomicMax(g + 2, T);
  atomicExch(g + 3, T);
  atomicInc((unsigned *)g + 4, 9);
}

// Block 1 sends, after and before the fences that are given.
template <class Release, class Acquire>
__device__ void send(int *g, Release release, Acquire acquire) {
  if (B) {
    g[1] = 42;
    release();
    atomicExch(g, 1);
  } else {
    while (!atomicAdd(g, 0)) {
    }
    acquire();
    EXPECT(g[1] == 42);
  }
}
#define DEVICE [] { __threadfence(); }
#define BLOCK [] { __threadfence_block(); }

CASE(both_fences, 2, 1) { send(g, DEVICE, DEVICE); }

CASE(no_release, 2, 1) {  // reports: fence
  send(g, [] {}, DEVICE); // here
}

CASE(no_acquire, 2, 1) {  // reports: fence
  send(g, DEVICE, [] {}); // here
}

CASE(fence_too_narrow, 2, 1) { // reports: race
  send(g, BLOCK, DEVICE);      // here
}

CASE(store_after_the_fence, 2, 1) { // reports: race
  if (B) {
    __threadfence();
    g[1] = 42; // here
    atomicExch(g, 1);
  } else {
    while (!atomicAdd(g, 0)) {
    }
    __threadfence();
    g[2] = g[1]; // here
  }
}

CASE(release_and_acquire, 2, 1) {
  if (B) {
    g[1] = 42;
    __atomic_store_n(g, 1, __ATOMIC_RELEASE);
  } else {
    while (!__atomic_load_n(g, __ATOMIC_ACQUIRE)) {
    }
    EXPECT(g[1] == 42);
  }
}

// One thread's fence carries what a barrier has shown it.
CASE(last_block_sums, 200, 2 * W) {
  __shared__ bool is_last;
  g[1 + B * 2 * W + T] = 1;
  __syncthreads();
  if (T == 0) {
    __threadfence();
    is_last = atomicAdd(g, 1) == 199;
    __threadfence();
  }
  __syncthreads();
  int sum = 0;
  for (int i = 0; is_last && i < 200; ++i)
    sum += g[1 + i * 2 * W + (T ^ W)]--;
  EXPECT(sum == is_last * 200);
}

CASE(spin_lock, 3, 2 * W) {
  for (bool done = false; !done;)
    if (atomicCAS(g, 0, 1) == 0) {
      __threadfence();
      EXPECT(++g[1] == atomicAdd(g + 2, 1) + 1);
      __threadfence();
      atomicExch(g, 0);
      done = true;
    }
}

#ifdef __HIP__
CASE(barrier_without_fence, 1, 2 * W) { // reports: race
  __shared__ int s[2 * W];
  s[T] = T; // here
  __builtin_amdgcn_s_barrier();
  g[T] = s[T ^ W]; // here
}
#else
CASE(named_barriers, 1, 96) {
  __shared__ int s[96];
  s[T] = T;
  if (T < 64) {
    __nvvm_barrier_sync_cnt(1, 64);
    EXPECT(s[T ^ 32] == (T ^ 32));
  }
}

CASE(outside_the_named_barrier, 1, 96) { // reports: race
  __shared__ int s[96];
  s[T] = T; // here
  if (T < 64) {
    __nvvm_barrier_sync_cnt(1, 64);
    g[T] = s[T + 32]; // here
  }
}

CASE(half_a_syncwarp, 1, 32) { // reports: race
  __shared__ int s[32];
  s[T] = T; // here
  __syncwarp(T < 16 ? 0xffff : 0xffff0000);
  g[T] = s[T ^ 1];
  g[T] += s[T ^ 16]; // here
}
#endif
