// The toolkit's own cuda::barrier, cuda::pipeline, cuda::atomic and nvcuda::wmma.
// REQUIRES: cuda-sdk
// RUN: %cases --arch=sm_80 --cuda-path=%cuda_root
// RUN: %cases --arch=sm_90 --cuda-path=%cuda_root --seed=1

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <mma.h>

#include "../sim/Inputs/cases.h"

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;

__shared__ int4 tiles[2][64];

// Clang gives no shared variable a constructor.
template <class Object> __device__ Object &shared() {
  __shared__ alignas(Object) char bytes[sizeof(Object)];
  return *(Object *)bytes;
}

__device__ const int4 *source(int *g, int step) {
  return (int4 *)g + 64 * step;
}

__device__ void with_a_barrier(int *g, bool waits, bool releases) {
  auto block = cg::this_thread_block();
  Barrier &b = shared<Barrier>();
  if (T == 0)
    init(&b, block.size());
  block.sync();
  for (int step = 0; step < 3; ++step) {
    cuda::memcpy_async(block, tiles[0], source(g, step), sizeof tiles[0], b);
    if (waits)
      b.arrive_and_wait();
    EXPECT(tiles[0][63 - T].w == 0);
    if (releases)
      block.sync();
  }
}

CASE(barrier, 2, 64) { with_a_barrier(g, true, true); }

CASE(barrier_not_awaited, 1, 64) { // reports: race
  with_a_barrier(g, false, true);  // here
}

CASE(refilled_too_early, 1, 64) { // reports: race
  with_a_barrier(g, true, false); // here
}

template <int Pending> __device__ void for_each_thread(int *g) {
  auto pipe = cuda::make_pipeline();
  for (int step = 0; step < 5; ++step) {
    pipe.producer_acquire();
    cuda::memcpy_async(&tiles[step % 2][T], source(g, step) + T, sizeof(int4),
                       pipe);
    pipe.producer_commit();
    cuda::pipeline_consumer_wait_prior<Pending>(pipe);
    EXPECT(!step || tiles[(step - 1) % 2][T].x == 0);
  }
}

CASE(own_pipeline, 1, 64) { for_each_thread<1>(g); }

CASE(a_stage_too_few, 1, 64) { // reports: asynchronous write
  for_each_thread<2>(g);       // here
}

CASE(producers_and_consumers, 2, 128) {
  bool produces = T < 64;
  auto pipe = cuda::make_pipeline(cg::this_thread_block(), &shared<State>(),
                                  produces ? cuda::pipeline_role::producer
                                           : cuda::pipeline_role::consumer);
  for (int step = 0; step < 6; ++step)
    if (produces) {
      pipe.producer_acquire();
      cuda::memcpy_async(&tiles[step % 2][T], source(g, step) + T, sizeof(int4),
                         pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      EXPECT(tiles[step % 2][127 - T].y == 0);
      pipe.consumer_release();
    }
}

template <cuda::thread_scope Scope>
__device__ void send(int *g, cuda::memory_order order) {
  cuda::atomic_ref<int, Scope> flag(g[0]);
  if (B)
    g[1] = 42, flag.fetch_add(1, order);
  else
    flag.wait(0, cuda::memory_order_acquire), g[2] = g[1];
}

CASE(released, 2, 1) {
  send<cuda::thread_scope_device>(g, cuda::memory_order_release);
}

CASE(relaxed, 2, 1) { // reports: race
  send<cuda::thread_scope_device>(g, cuda::memory_order_relaxed); // here
}

CASE(scope_too_narrow, 2, 1) { // reports: scope
  send<cuda::thread_scope_block>(g, cuda::memory_order_release); // here
}

CASE(fragments, 1, 32) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  for (int i = T; i < 256; i += 32)
    ((half *)tiles)[i] = i / 16;
  __syncwarp();
  load_matrix_sync(a, (half *)tiles, 16),
      load_matrix_sync(b, (half *)tiles, 16);
  fill_fragment(c, 1), mma_sync(c, a, b, c);
  store_matrix_sync(fresh, c, 16, mem_row_major);
  EXPECT(fresh[T + 16] == 1 + 16 * (T / 16 + 1) * (T % 16));
}
