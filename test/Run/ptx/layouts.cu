// TMA's swizzles, and wgmma's descriptors and registers, against CuTe's tables.
// REQUIRES: clang-20+
// RUN: tessera-sim --arch=sm_90a %s -- %S/Inputs/wgmma.txt
// RUN: %if ptxas %{ %to_ptx --offload-arch=sm_90a %s && ptxas -arch=sm_90a %t.ptx -o %t.cubin %}

#include "../sim/Inputs/expect.h"
#include "Inputs/hopper.h"
#include "Inputs/table.h"

int value(int row, int k) { return (row * 7 + k * k + row * k) % 23 - 11; }

__global__ void fetch(const __grid_constant__ CUtensorMap map, int bytes,
                      _Float16 *out) {
  alignas(1024) __shared__ _Float16 tile[1024];
  __shared__ Barrier b;
  init(b, 1), expect(b, bytes), load(tile, map, 0, 0, b), wait(b, 0);
  memcpy(out, tile, bytes);
}

struct Steps {
  uint64_t first, k[4], m;
};

// Rows 0 to 7 of the tile are B. A is its last 64 rows, and then the registers, negated.
template <int Transposed>
__global__ void multiply(const uint4 *image, Steps s, const uint4 *registers,
                         float *out) {
  __shared__ uint4 tile[1024];
  for (int i = threadIdx.x; i < 1024; i += 128)
    tile[i] = image[i];
  fence_proxy();
  __syncthreads();
  uint64_t start = s.first - 0x40 + __cvta_generic_to_shared(tile) / 16;
  uint4 a = registers[threadIdx.x];
  Sums d;
  wgmma_fence();
  for (uint64_t k : s.k)
    wgmma<Transposed>(d, start + s.m + k, start + k);
  wgmma<Transposed, -1>(d, a, start);
  wgmma_commit(), wgmma_wait(), d.pin();
  memcpy(out + 4 * threadIdx.x, d.x, sizeof d.x);
}

void check(bool transposed, int swizzle) {
  const char *widths[] = {"none", "32B", "64B", "128B"};
  std::string name =
      (transposed ? ".b16.MN." : ".b16.K.") + std::string(widths[swizzle]);
  int run = 8 << swizzle, atom = 8 * run;
  auto *image = managed<_Float16>(128 * 64),
       *registers = managed<_Float16>(1024);
  for (int i = 0; i < 128 * 64; ++i) {
    int2 at = locate("smem" + name, 2 * (i % atom));
    int n = i / atom;
    image[i] = transposed ? value(at.x + n / 8 * run, at.y + n % 8 * 8)
                          : value(at.x + n % 16 * 8, at.y + n / 16 * run);
  }
  for (int i = 0; i < 1024; ++i) {
    int2 at = locate("wgmma.m64k16.b16.A", i);
    registers[i] = value(at.x + 200, at.y);
  }

  const auto &words = table.at("desc" + name);
  auto number = [&](int i) { return std::stoull(words[i], nullptr, 0); };
  Steps s{number(0), {number(6), number(7), number(8), number(9)}, number(11)};
  float *out = managed<float>(512);
  (transposed ? multiply<1> : multiply<0>)<<<1, 128>>>((uint4 *)image, s,
                                                       (uint4 *)registers, out);
  for (int i = 0; i < 512; ++i) {
    int2 at = locate("wgmma.m64n64.D", i / 4 * 32 + i % 4);
    int sum = 0;
    for (int k = 0; k < 64; ++k)
      sum += (value(at.x + 64, k) - (k < 16) * value(at.x + 200, k)) *
             value(at.y, k);
    EXPECT(out[i] == sum);
  }

  // A box whose inner side is one run is a row of atoms.
  auto *tensor = managed<_Float16>(16 * 64), *fetched = managed<_Float16>(1024);
  for (int i = 0; i < 16 * 64; ++i)
    tensor[i] = transposed ? value(i % 64, i / 64) : value(i / 64, i % 64);
  CUtensorMap map;
  EXPECT(!encode(map, tensor, 64, 16, 128, run, 16, swizzle));
  fetch<<<1, 1>>>(map, 4 * atom, fetched);
  EXPECT(!memcmp(fetched, image, 4 * atom));
}

int main(int, char **argv) {
  read_table(argv[1]);
  for (int form = 0; form < 8; ++form)
    check(form / 4, form % 4);
}
