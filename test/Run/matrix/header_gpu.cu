// <tessera/matrix.h> in device code, beside the other headers and with all their names in scope.
// RUN: tessera-sim --arch=gfx1100 %s | FileCheck %s
// RUN: tessera-sim --arch=sm_80 -O0 %s | FileCheck %s
// CHECK:      sum
// CHECK-NEXT: -15 -32
// CHECK-NEXT: -32 -78
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif
#include <array>
#include <tessera/bf16.h>
#include <tessera/block.h>
#include <tessera/formats.h>
#include <tessera/matrix.h>
#include <tessera/wmma.h>

using namespace tessera;
using namespace tessera::wmma;
using namespace tessera::block;

struct Data {
  std::array<std::array<float, 3>, 2> a;
  float sum[2][5], products[3][2][2];
  bool isRight;
};

__global__ void kernel(Data *d) {
  __shared__ float staged[6];
  store(staged, load(d->a), order::col_major);
  auto a = load<2, 3>(staged, 2, order::col_major);
  auto sum =
      negative(multiply_add(a, transpose(a), identity_matrix<float, 2>()));
  store(&d->sum[0][1], sum, 5, order::row_major);
  print_matrix(sum, "sum");

  auto swap = make_matrix<float>({{0, 1}, {1, 0}});
  multiply_batch(swap, d->products, d->products, 3);
  matrix_group<float, 2, 2> group;
  interleave(d->products, &group, 3);
  multiply_add_batch(&group, swap, &group, 3);
  deinterleave(&group, d->products, 3);
  d->isRight =
      equal(load(d->products[2]), make_matrix<float, 2, 2>(7, 7, 3, 3));
}

int main() {
  Data h = {{{{1, 2, 3}, {4, 5, 6}}}, {}, {{}, {}, {{1, 2}, {3, 4}}}, false},
       *d;
  (void)GPU(Malloc)(&d, sizeof h);
  (void)GPU(Memcpy)(d, &h, sizeof h, GPU(MemcpyHostToDevice));
  kernel<<<1, 1>>>(d);
  (void)GPU(Memcpy)(&h, d, sizeof h, GPU(MemcpyDeviceToHost));
  return !(h.isRight && h.sum[0][0] == 0 && h.sum[0][2] == -32 &&
           h.sum[1][2] == -78);
}
