// mbarriers, TMA and clusters give the right bytes, and each broken rule is reported.
// REQUIRES: clang-22+
// RUN: %cases --arch=sm_90a
// RUN: %cases --arch=sm_90 -O0 --seed=1
// RUN: %cases --arch=sm_120a -O3 --seed=2
// RUN: %if ptxas %{ %to_ptx --offload-arch=sm_90a %s && ptxas -arch=sm_90a %t.ptx -o %t.cubin %}
//
// Without the check, a copy's results still appear only at its wait.
// RUN: not tessera-sim --arch=sm_90a --no-races %s -- no_wait 2>&1 | FileCheck %s
// CHECK: unwritten data

#include "Inputs/hopper.h"

// `source` has 10 rows of 6 ints, 8 apart: 100 times the row, plus the column. `target` is the
// start of `g`, with the same shape. A box has 4 rows of 4.
__constant__ CUtensorMap source, target, with_nan;
__constant__ const int *plain;
void make_maps(int *g);
#define PREPARE make_maps

#include "../sim/Inputs/cases.h"

void make_maps(int *g) {
  int *data = managed<int>(80);
  for (int i = 0; i < 80; ++i)
    data[i] = i / 8 * 100 + i % 8;
  auto make = [](CUtensorMap &symbol, int *tensor, bool is_float) {
    CUtensorMap map;
    EXPECT(!encode(map, tensor, 6, 10, 32, 4, 4, 0,
                   is_float ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32
                            : CU_TENSOR_MAP_DATA_TYPE_INT32,
                   is_float));
    EXPECT(!cudaMemcpyToSymbol(symbol, &map, sizeof map));
  };
  make(source, data, false), make(target, g, false), make(with_nan, data, true);
  EXPECT(!cudaMemcpyToSymbol(plain, &data, sizeof data));
}

alignas(128) __shared__ int tile[2][32];
__shared__ Barrier full[2], empty[2];

DEVICE void start(int arrivals = 1) {
  for (int i = 0; i < 2 && T == 0; ++i)
    init(full[i], 1), init(empty[i], arrivals);
  __syncthreads();
}
DEVICE void fetch(int slot, int x, int y, int bytes = 64) {
  expect(full[slot], bytes), load(tile[slot], source, x, y, full[slot]);
}

// Loads

CASE(edges, 1, 16) {
  start();
  if (T == 0)
    fetch(0, 4, 8), fetch(1, -4, -1);
  wait(full[0], 0), wait(full[1], 0);
  EXPECT(tile[0][T] == (T < 8 && T % 4 < 2 ? 804 + T / 4 * 100 + T % 4 : 0));
  EXPECT(tile[1][T] == 0);
}

CASE(filled_with_nan, 1, 1) {
  start(), expect(full[0], 64), load(tile[0], with_nan, 4, 0, full[0]),
      wait(full[0], 0);
  EXPECT(tile[0][1] == 5 && isnan(__int_as_float(tile[0][2])));
}

enum Flaw { none, no_release_wait, no_fence };

DEVICE void ring(Flaw flaw) {
  start(32);
  for (int step = 0; step < 6; ++step) {
    int slot = step % 2, parity = step / 2 % 2;
    if (T == 32) {
      if (flaw != no_release_wait)
        wait(empty[slot], !parity);
      fetch(slot, 0, step);
    } else if (T < 32) {
      wait(full[slot], parity);
      EXPECT(tile[slot][T % 16] == (step + T % 16 / 4) * 100 + T % 4);
      if (flaw != no_fence)
        fence_proxy();
      arrive(empty[slot]);
    }
  }
}

CASE(pipeline, 2, 64) { ring(none); }

CASE(refilled_too_early, 1, 64) { // reports: arrival
  ring(no_release_wait);          // here
}

CASE(refilled_without_a_fence, 1, 64) { // reports: missing fence
  ring(no_fence);                       // here
}

CASE(no_wait, 1, 1) { // reports: asynchronous write
  start();
  fetch(0, 0, 0);    // here
  g[0] = tile[0][0]; // here
}

CASE(wrong_barrier, 1, 1) { // reports: race
  start();
  fetch(0, 0, 0); // here
  fetch(1, 0, 0), wait(full[1], 0);
  g[0] = tile[0][0]; // here
}

CASE(wrong_parity, 1, 1) { // reports: race
  start(), fetch(0, 0, 0), wait(full[0], 1);
  g[0] = tile[0][0]; // here
}

CASE(wait_without_a_loop, 1, 1) { // reports: race
  start(), fetch(0, 0, 0);
  PTX("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%0], 0; }",
      SHARED(full));
  g[0] = tile[0][0]; // here
}

CASE(too_many_bytes, 1, 1) { // reports: expects 16 bytes more
  start(), fetch(0, 0, 0, 80);
  wait(full[0], 0); // here
}

CASE(too_few_bytes, 1, 1) { // reports: must expect all of its bytes
  start(), fetch(0, 0, 0);
  load(tile[1], source, 0, 0, full[0]); // here
  wait(full[0], 0);
  g[0] = tile[1][0]; // here
}

CASE(misaligned_tile, 1, 1) { // reports: 128-byte alignment
  start();
  load(tile[0] + 16, source, 0, 0, full[0]); // here
}

CASE(misaligned_corner, 1, 1) { // reports: 8 bytes into a row
  start();
  fetch(0, 2, 0); // here
}

CASE(map_in_local_memory, 1, 1) { // reports: __grid_constant__
  start();
  CUtensorMap copy = source;
  load(tile[0], copy, 0, 0, full[0]); // here
}

CASE(no_map, 1, 1) { // reports: there is no tensor map
  start();
  load(tile[0], *(CUtensorMap *)g, 0, 0, full[0]); // here
}

CASE(plain_bulk_copy, 1, 1) {
  start(), expect(full[0], 32);
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
      "[%1], 32, [%2];",
      SHARED(tile), "l"(plain + 8), SHARED(full));
  wait(full[0], 0);
  EXPECT(tile[0][0] == 100 && tile[0][7] == 107);
}

CASE(small_copies_arrive, 1, 32) {
  start(32);
  PTX("cp.async.ca.shared.global [%0], [%1], 4;"
      "cp.async.mbarrier.arrive.noinc.shared.b64 [%2];",
      SHARED(tile[0] + T), "l"(plain + T), SHARED(empty));
  wait(empty[0], 0);
  EXPECT(tile[0][31 - T] == plain[31 - T]);
}

// mbarriers

CASE(used_before_its_init, 1, 64) { // reports: race
  if (T == 32)
    init(full[0], 1); // here
  if (T == 0)
    wait(full[0], 1); // here
}

CASE(overwritten, 1, 1) { // reports: finds no mbarrier
  start();
  full[0] = 0;
  arrive(full[0]); // here
}

CASE(lapped, 1, 2) { // reports: early arrival
  start();
  arrive(full[0]); // here
}

CASE(an_arrival_short, 1, 32) { // reports: lacks 1 of 33 arrivals
  start(33), arrive(empty[0]);
  wait(empty[0], 0); // here
}

// A thread that finds a barrier closed goes on, and opens it itself.
CASE(peeking, 1, 1) {
  start();
  for (int i = 0, done = 0; !done; ++i) {
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, "
                 "[%1], 0; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : SHARED(full));
    EXPECT(done == (i > 5));
    if (i == 5)
      arrive(full[0]);
  }
}

// Stores

CASE(clipped_and_summed, 1, 16) {
  tile[0][T] = T + 1;
  fence_proxy(), __syncthreads();
  if (T)
    return;
  store(target, 4, 8, tile[0]);
  PTX("cp.async.bulk.wait_group 0;"
      "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, "
      "{%1, %2}], [%3];"
      "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;",
      "l"(&target), "r"(4), "r"(9), SHARED(tile));
  EXPECT(g[68] == 1 && g[69] == 2 && !g[70] && g[76] == 5 + 1 &&
         g[77] == 6 + 2 && !g[84]);
}

CASE(stored_by_a_whole_warp, 1, 32) {
  tile[0][T] = T;
  fence_proxy(), __syncwarp();
  store(target, 0, 0, tile[0]);
}

CASE(two_tiles_to_one_place, 1, 2) { // reports: race
  memset(tile[T], T, 64), fence_proxy();
  store(target, 0, 0, tile[T]); // here
}

CASE(stored_without_a_fence, 1, 16) { // reports: missing fence
  tile[0][T] = T;                     // here
  __syncthreads();
  if (T == 0)
    store(target, 0, 0, tile[0]); // here
}

CASE(reused_without_a_wait, 1, 16) { // reports: asynchronous read
  tile[0][T] = T;
  fence_proxy(), __syncthreads();
  if (T == 0)
    store(target, 0, 0, tile[0]); // here
  __syncthreads();
  tile[0][T] = -1; // here
}

CASE(only_the_reads_are_over, 1, 1) { // reports: asynchronous write
  memset(tile[0], 1, 64), fence_proxy();
  store(target, 0, 0, tile[0]); // here
  PTX("cp.async.bulk.wait_group.read 0;");
  tile[0][0] = 2;
  fresh[0] = g[0]; // here
}

CASE(unwritten_tile, 1, 1) {    // reports: unwritten
  store(target, 0, 0, tile[0]); // here
}

// Clusters

#define RANK int(__clusterRelativeBlockRank())

DEVICE int &of_rank(int &x, int rank) {
  return *(int *)__cluster_map_shared_rank(&x, rank);
}

__cluster_dims__(2) CASE(each_loads_for_both, 4, 32) {
  start(), cluster_sync();
  if (T == 0)
    expect(full[0], 128), multicast(tile[RANK], source, 0, RANK, full[0], 3);
  wait(full[0], 0);
  EXPECT(tile[T / 16][T % 16] == (T / 16 + T % 16 / 4) * 100 + T % 4);
}

__cluster_dims__(2) CASE(multicast_too_early, 2, 32) { // reports: race
  start();
  if (T == 0)
    multicast(tile[RANK], source, 0, 0, full[0], 3); // here
  cluster_sync();
}

__cluster_dims__(4) CASE(neighbours, 8, 32) {
  tile[0][T] = B;
  start(), cluster_sync();
  EXPECT(of_rank(tile[0][T ^ 1], RANK ^ 3) == (B ^ 3));
  if (T == 0)
    expect(full[0], 128);
  PTX("{ .reg .b32 to, bar; mapa.shared::cluster.u32 to, %0, %2; "
      "mapa.shared::cluster.u32 bar, %1, %2;"
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [to], "
      "%3, [bar]; }",
      SHARED(tile[1] + T), SHARED(full), "r"(RANK ^ 1), "r"(B * 100 + T));
  wait(full[0], 0);
  EXPECT(tile[1][31 - T] == (B ^ 1) * 100 + 31 - T);
  cluster_sync();
}

__cluster_dims__(2)
    CASE(neighbour_has_exited, 2, 1) { // reports: may have exited
  tile[0][0] = B;
  cluster_sync();
  g[B] = of_rank(tile[0][0], RANK ^ 1); // here
}

__cluster_dims__(2)
    CASE(arrival_not_awaited, 2, 1) { // reports: may have exited
  start(), cluster_sync();
  arrive(empty[0], RANK ^ 1); // here
}

__cluster_dims__(2)
    CASE(neighbour_has_not_started, 2, 1) { // reports: may not have started
  of_rank(tile[0][0], RANK ^ 1) = 1;        // here
  cluster_sync();
}
