// Each broken rule of wgmma and setmaxnreg is reported, and no right use.
// RUN: %cases --arch=sm_90a
// RUN: %cases --arch=sm_90a -O0 --seed=1
// RUN: %cases --arch=sm_90a -O3 --seed=2
// RUN: %if ptxas %{ %to_ptx --offload-arch=sm_90a %s && ptxas -arch=sm_90a %t.ptx -o %t.cubin %}
// RUN: not tessera-sim --arch=sm_90 %s -- chain 2>&1 | FileCheck %s
// CHECK: PTX's 'wgmma.fence.sync.aligned' with these operands on sm_90 is not modelled

#include "Inputs/hopper.h"

#include "../sim/Inputs/cases.h"

__shared__ uint4 tile[512];
constexpr unsigned ones = 0x3c003c00;

DEVICE void fill() {
  for (int i = T; i < 512; i += blockDim.x)
    tile[i] = {ones, ones, ones, ones};
}
DEVICE void prepare() { fill(), fence_proxy(), __syncthreads(); }
DEVICE void issue(Sums &d) { wgmma(d, describe(tile), describe(tile)); }
DEVICE void finish(Sums &d) { wgmma_commit(), wgmma_wait(), d.pin(); }

CASE(chain, 2, 256) {
  prepare();
  Sums d, e;
  for (int i = 0; i < 3 + g[0]; ++i) {
    d.pin(), wgmma_fence();
    issue(d), issue(d), wgmma_commit();
    issue(e), wgmma_commit();
    wgmma_wait<1>(), d.pin();
    d.x[1] += 1;
  }
  wgmma_wait(), e.pin();
  EXPECT(d.x[0] == 96 && d.x[1] == 99 && e.x[3] == 48);
}

// One thread's wait stands for its warpgroup, as in CUTLASS.
CASE(one_thread_releases, 1, 160) {
  __shared__ Barrier empty;
  if (T == 0)
    init(empty, 1);
  prepare();
  Sums d;
  if (T < 128)
    wgmma_fence(), issue(d), finish(d);
  if (T == 77)
    arrive(empty);
  if (T == 128)
    wait(empty, 0), tile[511] = {};
}

CASE(no_wait, 1, 128) { // reports: missing wait
  prepare();
  Sums d;
  wgmma_fence();
  issue(d); // here
  wgmma_commit(), d.pin();
  fresh[T] = d.x[2] * 2; // here
}

CASE(no_commit, 1, 128) { // reports: missing wait
  prepare();
  Sums d;
  wgmma_fence(), issue(d), wgmma_wait(), d.pin();
  fresh[T] = d.x[0]; // here
}

CASE(one_group_too_few, 1, 128) { // reports: missing wait
  prepare();
  Sums d;
  for (int i = 0; i < 3 + g[0]; ++i)
    wgmma_fence(), issue(d), wgmma_commit(), wgmma_wait<1>();
  d.pin();
  fresh[T] = d.x[g[1]]; // here
}

CASE(operand_overwritten, 1, 128) { // reports: wgmma.wait_group
  prepare();
  Sums d;
  wgmma_fence();
  issue(d); // here
  wgmma_commit(), __syncthreads();
  tile[T] = {}; // here
  wgmma_wait();
}

CASE(no_proxy_fence, 1, 128) { // reports: missing fence
  fill();                      // here
  __syncthreads();
  Sums d;
  wgmma_fence();
  issue(d); // here
}

CASE(proxy_fence_too_early, 1, 128) { // reports: fence.proxy.async
  fence_proxy(), fill(), __syncthreads();
  Sums d;
  wgmma_fence();
  issue(d); // here
}

CASE(no_barrier, 1, 128) { // reports: race
  fill();                  // here
  fence_proxy();
  Sums d;
  wgmma_fence();
  issue(d); // here
}

CASE(no_fence, 1, 128) { // reports: wgmma.fence must come before
  prepare();
  Sums d;
  issue(d); // here
}

// At -O0 the sums are in memory, and ptxas waits for each product.
#ifdef __OPTIMIZE__
CASE(scaled_after_the_fence, 1,
     128) { // reports: the sums of this wgmma changed
  prepare();
  Sums d;
  wgmma_fence();
  for (int i = 0; i < 2 + g[0]; ++i) {
    issue(d); // here
    finish(d);
    d.x[0] *= 2;
  }
  fresh[T] = d.x[0];
}

CASE(read_after_the_fence, 1, 128) { // reports: were read
  prepare();
  Sums d;
  wgmma_fence(), issue(d), finish(d);
  fresh[T] = d.x[0]; // here
  d.pin();
  issue(d); // here
}

CASE(a_after_the_fence, 1, 128) { // reports: the registers of A
  prepare();
  Sums d;
  wgmma_fence();
  wgmma(d, ((uint4 *)g)[T], describe(tile)); // here
}
#endif

CASE(a_warp_left_out, 1, 128) { // reports: 3 of the 4 warps
  prepare();
  Sums d;
  wgmma_fence();
  if (T < 96)
    issue(d); // here
}

CASE(one_warp, 1, 32) { // reports: all 128 threads
  Sums d;
  wgmma_fence();
  issue(d); // here
}

CASE(descriptor_by_warp, 1, 128) { // reports: same descriptors
  prepare();
  Sums d;
  wgmma_fence();
  wgmma(d, describe(tile), describe(tile) + T / 32 * 2); // here
}

CASE(past_the_tile, 1, 128) { // reports: outside an allocation
  prepare();
  Sums d;
  wgmma_fence();
  wgmma(d, describe(tile + 64), describe(tile)); // here
}

CASE(unwritten_operand, 1, 128) { // reports: unwritten
  Sums d;
  wgmma_fence(), issue(d), finish(d);
  fresh[T] = d.x[0]; // here
}

template <int Kept> DEVICE void share_registers() {
  if (T < 128)
    PTX("setmaxnreg.dec.sync.aligned.u32 %0;", "n"(Kept));
  else
    PTX("setmaxnreg.inc.sync.aligned.u32 232;");
}

__launch_bounds__(384, 1) CASE(enough_registers, 1, 384) {
  share_registers<40>();
}

__launch_bounds__(384, 1)
    CASE(too_few_registers, 1, 384) { // reports: waits for 64 more registers
  share_registers<48>();              // here
}
