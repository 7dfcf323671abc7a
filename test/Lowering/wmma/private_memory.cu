// A lane's own memory is refused at the line of the call, at every level.
// DEFINE: %{check} = -S -o /dev/null -Xclang -verify %s
// RUN: %cuda_device --offload-arch=sm_70 -O2 %{check}
// RUN: %cuda_device --offload-arch=sm_80 -O0 %{check}
// RUN: %hip_device --offload-arch=gfx942 -O0 -g %{check}
// RUN: %hip_device --offload-arch=gfx1100 -O3 %{check}

#include <tessera/wmma.h>
using namespace tessera::wmma;

#define KERNEL __attribute__((global)) void
#define DEVICE __attribute__((device))
using Sum = fragment<accumulator, 16, 16, 16, float>;

DEVICE void store(float *p, const Sum &c) {
  store_matrix_sync(p, c, 16, mem_row_major);
}

KERNEL array(float *out, int n) {
  alignas(32) float own[512] = {};
  Sum c;
  // expected-error@+1 {{this pointer leads to a local variable, of which each lane has its own, but a tile's loads, stores and copies need memory that the wave shares; use __shared__ or global memory}}
  load_matrix_sync(c, own + n, 16, mem_row_major);
  store_matrix_sync(n ? own : out, c, 16,
                    mem_col_major); // expected-error@-1 {{local}}
  store(out, c);
}

DEVICE __attribute__((noinline)) void keep(float *p, const Sum &c) {
  store_matrix_sync(p, c, 16,
                    mem_row_major); // expected-error@-1 {{local}}
}

KERNEL callee(float *out) {
  struct {
    alignas(32) float values[256];
  } own;
  keep(out, Sum());
  keep(own.values, Sum());
}

struct Tile {
  alignas(32) float values[256];
};
KERNEL by_value(Tile tile, float *out) {
  Sum c;
  load_matrix_sync(c, tile.values, 16,
                   mem_row_major); // expected-error@-1 {{local}}
  store(out, c);
}

KERNEL staged(const float *in, unsigned thread) {
  shared_tile<float, 16, 16> forgot_shared;
  copy_async<32>(forgot_shared, in, 16,
                 thread); // expected-error@-1 {{local}}
}

// The pointers are in a local array, and not the tiles.
KERNEL table(float *first, float *second, int n) {
  float *tiles[] = {first, second};
  store(tiles[n], Sum());
}
