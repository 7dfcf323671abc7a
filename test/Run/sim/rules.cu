// The rules of <tessera/wmma.h> hold on every target.
// RUN: %cases --arch=sm_80
// RUN: %cases --arch=sm_75 -O0
// RUN: %cases --arch=gfx942
// RUN: %cases --arch=gfx1030 -O1 -mwavefrontsize64 -w
// RUN: %cases --arch=gfx1201 -O3 --seed=4

#include <tessera/wmma.h>

#include "Inputs/cases.h"
using namespace tessera::wmma;

using Sum = fragment<accumulator, 16, 16, 16, float>;
#define TILE (float *)g + 1024

CASE(half_a_wave, 1,
     W / 2) { // reports: lanes miss the wave-wide operation reduce_cols
  Sum s;
  fill_fragment(s, 1);
  reduce_cols(s, s, reduce_op::sum); // here
}

CASE(in_a_branch, 1,
     W) { // reports: lanes miss the wave-wide operation store_matrix_sync
  Sum s;
  fill_fragment(s, 1);
  if (T)
    store_matrix_sync(fresh, s, 16, mem_row_major); // here
}

CASE(fill_in_a_branch, 1, W) {
  Sum s;
  if (T % 2)
    fill_fragment(s, Sum::row(0));
  else
    fill_fragment(s, 2);
  store_matrix_sync(fresh, s, 16, mem_row_major);
}

CASE(pointer_by_lane, 1, W) { // reports: same pointer
  Sum s;
  load_matrix_sync(s, TILE + T / 16 * 256, 16, mem_row_major); // here
}

CASE(stride_by_lane, 1, W) { // reports: same stride
  Sum s;
  load_matrix_sync(s, TILE, T == 9 ? 32 : 16, mem_row_major); // here
}

CASE(extent_by_lane, 1, W) { // reports: same extent
  Sum s;
  load_matrix_sync(s, TILE, 16, mem_row_major, extent{16 - T, 16}); // here
}

CASE(odd_stride, 1, W) { // reports: 72 bytes, which is no multiple of 16
  Sum s;
  load_matrix_sync(s, TILE, g[0] ^ 18, // here
                   mem_col_major);
}

CASE(odd_pointer, 1, W) { // reports: needs 32-byte alignment
  Sum s;
  load_matrix_sync(s, TILE + 4 * gridDim.x, 16, mem_row_major); // here
}

__device__ __attribute__((noinline)) void
copy_tile(float *to, const float *from, unsigned ld) {
  Sum s;
  load_matrix_sync(s, from, ld, mem_row_major);
  store_matrix_sync(to, s, 16, mem_row_major);
}

CASE(odd_but_allowed, 1, W) {
  Sum s;
  load_matrix_sync(s, TILE + gridDim.x, 16 + gridDim.x, mem_row_major,
                   extent{16, 16});
  load_matrix_sync(s, TILE, g[0], mem_row_major);
  copy_tile(fresh, TILE + 1, 17);
}

CASE(overlapping_rows, 1, W) { // reports: overlap
  Sum s;
  fill_fragment(s, 1);
  store_matrix_sync(fresh, s, 8, mem_row_major); // here
}

CASE(narrow_matrix, 1, W) {
  Sum s;
  fill_fragment(s, 1);
  store_matrix_sync(fresh, s, 5, mem_row_major, extent{16, 5});
  store_matrix_sync(fresh, s, 3, mem_col_major, extent{3, 16});
  EXPECT(fresh[T] == 1);
}

CASE(load_after_plain_stores, 1, W) { // reports: race
  for (int i = T; i < 256; i += W)
    fresh[255 - i] = i; // here
  Sum s;
  load_matrix_sync(s, fresh, 16, mem_row_major); // here
  store_matrix_sync(TILE, s, 16, mem_row_major);
}

// Copies

using Tile = shared_tile<float, 32, 16>;

CASE(no_wait, 1, W) { // reports: asynchronous
  __shared__ Tile t;
  copy_async<W>(t, TILE, 16, T); // here
  copy_commit();
  __syncthreads();
  fresh[T] = *t.at(0, 0); // here
}

CASE(no_wait_at_an_odd_stride, 1, W) { // reports: asynchronous
  __shared__ Tile t;
  copy_async<W>(t, TILE, 17, T, {32, 16}); // here
  copy_commit();
  __syncthreads();
  fresh[T] = *t.at(0, 0); // here
}

CASE(no_commit, 1, W) { // reports: asynchronous
  __shared__ Tile t;
  copy_async<W>(t, TILE, 16, T); // here
  copy_wait();
  __syncthreads();
  fresh[T] = *t.at(0, 0); // here
}

CASE(no_barrier, 1, W) { // reports: race
  __shared__ Tile t;
  copy_async<W>(t, TILE, 16, T); // here
  copy_commit();
  copy_wait();
  fresh[T] = *t.at(0, 0); // here
}

CASE(one_group_too_few, 1, W) { // reports: asynchronous
  __shared__ Tile t[2];
  copy_async<W>(t[0], TILE, 16, T);
  copy_commit();
  copy_async<W>(t[1], TILE, 16, T); // here
  copy_commit();
  copy_wait<1>();
  __syncthreads();
  fresh[T] = *t[0].at(0, 0);
  fresh[T] += *t[1].at(0, 0); // here
}

CASE(source_overwritten, 1, W) { // reports: asynchronous read
  __shared__ Tile t;
  copy_async<W>(t, TILE, 16, T); // here
  copy_commit();
  __syncthreads();
  (TILE)[T] = 1; // here
}

CASE(too_many_threads, 1, W) { // reports: but the block has
  __shared__ Tile t;
  copy_async<2 * W>(t, TILE, 16, T); // here
}

CASE(too_few_threads, 1, 2 * W) { // reports: which must be less than
  __shared__ Tile t;
  copy_async<W>(t, TILE, 16, T); // here
}

CASE(a_thread_left_out, 1, 2 * W) { // reports: none passed the number
  __shared__ Tile t;
  if (T < W)
    copy_async<2 * W>(t, TILE, 16, T); // here
}

CASE(source_by_wave, 1, 2 * W) { // reports: same pointer
  __shared__ Tile t;
  copy_async<2 * W>(t, TILE + T / W * 64, 16, T); // here
}

CASE(misaligned_source, 1, W) { // reports: misaligned
  __shared__ Tile t;
  copy_async<W>(t, TILE + gridDim.x, 16, T); // here
}

CASE(a_tile_for_each_wave, 2, 2 * W) {
  __shared__ Tile t[2];
  for (int i = 0; i < 3; ++i) {
    copy_async<W>(t[T / W], TILE + i, 17, T % W, {20, 9});
    copy_commit();
    copy_wait();
    __syncwarp();
    EXPECT(*t[T / W].at(31, T % 16) == 0);
    __syncwarp();
  }
}
