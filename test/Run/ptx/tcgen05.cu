// Each broken rule of tcgen05 is reported, and no right use.
// REQUIRES: clang-20+
// RUN: %cases --arch=sm_100a
// RUN: %cases --arch=sm_103a -O0 --seed=1
// RUN: %if ptxas %{ %to_ptx --offload-arch=sm_100a -DONE_GROUP %s && ptxas -arch=sm_100a %t.ptx -o %t.cubin %}
// RUN: not tessera-sim --arch=sm_120a %s -- chain 2>&1 | FileCheck %s
// CHECK: PTX's 'tcgen05.alloc{{.*}}' with these operands on sm_120a is not modelled

#include "Inputs/blackwell.h"

#include "../sim/Inputs/cases.h"

__shared__ uint4 tile[1024];
__shared__ unsigned slot;
__shared__ Barrier done, other;
constexpr unsigned ones = 0x3c003c00;

DEVICE void fill() {
  for (int i = T; i < 1024; i += blockDim.x)
    tile[i] = {ones, ones, ones, ones};
}
// Has no fence of tcgen05's.
DEVICE unsigned start(bool fences_proxy = true) {
  if (T < 32)
    ALLOCATE(ONE, slot, 32);
  if (T == 0)
    init(done, 1), init(other, 128);
  fill();
  if (fences_proxy)
    fence_proxy();
  __syncthreads();
  return slot;
}
DEVICE void end() {
  __syncthreads();
  if (T < 32)
    FREE(ONE, slot, 32);
}
DEVICE void issue(unsigned d, int adds = 0, unsigned how = shape(128, 16)) {
  mma(d, describe5(tile), describe5(tile), how, adds);
}
DEVICE void multiply(unsigned d) {
  if (T == 0)
    issue(d), commit(done);
  wait(done, 0);
}
DEVICE void copy(unsigned to) {
  PTX("tcgen05.cp" ONE ".128x256b [%0], %1;", "r"(to), "l"(describe5(tile)));
}

CASE(chain, 2, 128) {
  unsigned d = start();
  for (int i = 0; i < 3; ++i) {
    if (T == 40)
      issue(d, i), issue(d, 1), commit(done);
    wait(done, i % 2), fence_after();
    float x = ld(d + 15);
    EXPECT(x == 33 * i + 32);
    wait_ld(), st(d + 15, x + 1), wait_st(), fenced_sync();
  }
  end();
}

// As in CUTLASS.
CASE(mbarriers_alone, 1, 128) {
  unsigned d = start();
  multiply(d);
  EXPECT(ld(d) == 16);
  wait_ld(), arrive(other);
  if (T == 0)
    wait(other, 0), issue(d), commit(done), wait(done, 1);
  end();
}

CASE(pipeline_between_threads, 1, 128) {
  unsigned d = start();
  if (T == 0)
    copy(d + 16);
  fenced_sync();
  if (T == 32)
    mma(d, d + 16, describe5(tile), shape(128, 16), 0), commit(other),
        commit(done);
  if (T == 0)
    commit(other);
  if (T > 1)
    arrive(other);
  wait(done, 0), fence_after();
  EXPECT(ld(d) == 16);
  wait_ld(), wait(other, 0), end();
}

CASE(relaxed_flag, 1, 128) {
  unsigned d = start();
  if (T < 32) {
    st(d, 5), wait_st(), fence_before(), __syncwarp();
    if (T == 0)
      *(volatile int *)g = 1;
  } else if (T == 32) {
    while (!*(volatile int *)g) {
    }
    fence_after(), issue(d), commit(done), wait(done, 0);
  }
  end();
}

CASE(waits_for_room, 1, 64) {
  __shared__ unsigned second;
  if (T < 32)
    ALLOCATE(ONE, slot, 512);
  __syncthreads();
  if (T < 32) {
    __nanosleep(10), __syncwarp();
    FREE(ONE, slot, 512);
  } else {
    ALLOCATE(ONE, second, 512);
    __syncwarp();
    FREE(ONE, second, 512);
  }
}

CASE(freed_before_the_wait, 1, 128) { // reports: missing wait: tcgen05.dealloc
  unsigned d = start();
  if (T >= 32)
    ld(d), wait_ld(), ld(d); // here
  fenced_sync(), end();
}

CASE(read_before_the_wait, 1, 128) { // reports: missing wait
  unsigned d = start();
  if (T == 0)
    issue(d), commit(done); // here
  fenced_sync();
  fresh[T] = ld(d); // here
}

CASE(commit_too_early, 1, 128) { // reports: tcgen05.commit
  unsigned d = start();
  if (T == 0)
    commit(done), issue(d); // here
  __syncthreads(), wait(done, 0), fence_after();
  fresh[T] = ld(d); // here
}

CASE(commit_by_another_thread, 1, 128) { // reports: missing wait
  unsigned d = start();
  if (T == 0)
    issue(d); // here
  fenced_sync();
  if (T == 1)
    commit(done);
  wait(done, 0), fence_after();
  fresh[T] = ld(d); // here
}

CASE(no_wait_for_a_load, 1, 128) { // reports: tcgen05.wait::ld
  unsigned d = start();
  ld(d); // here
  fenced_sync();
  if (T == 0)
    issue(d); // here
}

CASE(no_wait_for_a_store, 1, 128) { // reports: tcgen05.wait::st
  unsigned d = start();
  st(d, 1.f);       // here
  fresh[T] = ld(d); // here
}

CASE(no_barrier, 1, 256) { // reports: race
  unsigned d = start();
  st(d, T), wait_st(); // here
}

CASE(no_fence_before, 1, 128) { // reports: missing fence
  unsigned d = start();
  st(d, 1.f), wait_st(); // here
  __syncthreads(), fence_after();
  if (T == 0)
    issue(d); // here
}

CASE(no_fences_at_a_barrier, 1, 128) { // reports: missing fence
  unsigned d = start();
  st(d, 1.f), wait_st(); // here
  __syncthreads();
  if (T == 0)
    issue(d); // here
}

CASE(no_fence_after_the_commit, 1, 128) { // reports: missing fence
  unsigned d = start();
  multiply(d);
  fresh[T] = ld(d); // here
  wait_ld(), fenced_sync(), end();
}

CASE(no_fence_in_a_pipeline, 1, 128) { // reports: missing fence
  unsigned d = start();
  if (T == 0)
    issue(d); // here
  __syncthreads();
  if (T == 32)
    issue(d, 1); // here
}

CASE(no_proxy_fence, 1, 128) { // reports: fence.proxy.async
  unsigned d = start(false);
  if (T == 0)
    issue(d); // here
}

CASE(operand_overwritten, 1, 128) { // reports: tcgen05 reads until
  unsigned d = start();
  if (T == 0)
    issue(d); // here
  __syncthreads();
  tile[T] = {}; // here
}

CASE(another_shape, 1, 128) { // reports: missing wait
  unsigned d = start();
  if (T == 0) {
    issue(d);                    // here
    issue(d, 1, shape(128, 32)); // here
  }
}

CASE(left_allocated, 1, 32) { // reports: left allocated
  ALLOCATE(ONE, slot, 64);    // here
}

CASE(freed_in_flight, 1, 128) { // reports: missing wait
  unsigned d = start();
  if (T == 0)
    issue(d); // here
  end();      // here
}

CASE(used_when_freed, 1, 128) { // reports: outside an allocation
  unsigned d = start();
  end(), __syncthreads();
  st(d, 0); // here
}

CASE(past_the_allocation, 1, 128) { // reports: outside an allocation
  unsigned d = start();
  if (T == 0)
    issue(d, 0, shape(128, 40)); // here
}

CASE(freed_twice, 1, 128) { // reports: no allocation
  start(), end();
  end(); // here
}

CASE(too_much, 1, 32) { // reports: holds 512 of the 512
  ALLOCATE(ONE, slot, 512);
  ALLOCATE(ONE, slot, 32); // here
}

CASE(odd_count, 1, 32) {          // reports: no power of two
  ALLOCATE(ONE, slot, 96 + g[0]); // here
}

CASE(growing, 1, 32) { // reports: more columns than the one before
  ALLOCATE(ONE, slot, 32);
  ALLOCATE(ONE, slot, 64); // here
}

CASE(after_relinquishing, 1, 32) { // reports: relinquish
  PTX("tcgen05.relinquish_alloc_permit" ONE ".sync.aligned;");
  ALLOCATE(ONE, slot, 32); // here
}

CASE(one_thread_allocates, 1, 32) { // reports: 31 of 32 lanes miss
  if (T == 0)
    ALLOCATE(ONE, slot, 32); // here
}

CASE(another_warps_lanes, 1, 128) { // reports: reaches only lanes
  unsigned d = start();
  ld(d + (32 << 16)); // here
}

CASE(address_by_lane, 1, 128) { // reports: same address
  unsigned d = start();
  ld(d + T % 2); // here
}

CASE(adds_to_nothing, 1, 128) { // reports: unwritten
  unsigned d = start();
  if (T == 0)
    issue(d, 1), commit(done);
  wait(done, 0), fence_after();
  fresh[T] = ld(d); // here
  wait_ld(), end();
}

CASE(bad_shape, 1, 128) {          // reports: no M of 32
  issue(start(), 0, shape(32, 8)); // here
}

CASE(descriptor_of_wgmma, 1, 128) { // reports: bits 46 to 48
  mma(start(), describe(tile), describe(tile), shape(128, 8), 0); // here
}

CASE(pair_without_a_cluster, 1, 32) { // reports: even number of blocks
  ALLOCATE(TWO, slot, 32);            // here
}

#ifndef ONE_GROUP
CASE(both_groups, 1, 32) { // reports: same .cta_group
  ALLOCATE(ONE, slot, 32);
  FREE(TWO, 0, 32); // here
}
#endif
