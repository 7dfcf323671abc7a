// A loop whose copies are stored after its products, with a wide B that is read
// by rows from shared memory. Lowering/wmma/fast_forms.hip has their machine code.
// RUN: for arch in gfx942 gfx950 gfx1100 gfx1250; do %simulate --arch=$arch %s || exit 1; done

#include "../../../examples/gpu_runtime.h"
#include <tessera/wmma.h>
using namespace tessera::wmma;

constexpr int m = 16, n = 128, depth = 32, steps = 3, k = steps * depth;

__global__ void kernel(const _Float16 *a, const _Float16 *b, float *c,
                       int count) {
  __shared__ shared_tile<_Float16, depth, n> tiles[2];
  fragment<accumulator, m, n, depth, float> sum;
  fill_fragment(sum, 0);
  copy_async<2 * wave_size>(tiles[0], b, n, threadIdx.x);
  copy_commit();
  for (int step = 0; step < count; ++step) {
    copy_wait();
    __syncthreads();
    if (step + 1 < count)
      copy_async<2 * wave_size>(tiles[~step & 1], b + (step + 1) * depth * n, n,
                                threadIdx.x);
    copy_commit();
    fragment<matrix_a, m, n, depth, _Float16, row_major> left;
    fragment<matrix_b, m, n, depth, _Float16, row_major> right;
    load_matrix_sync(left, a + threadIdx.x / wave_size * m * k + step * depth,
                     k);
    load_matrix_sync(right, tiles[step & 1].data, tiles->stride);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + threadIdx.x / wave_size * m * n, sum, n, mem_row_major);
}

int main() {
  auto *a = random_values<_Float16>(2 * m * k),
       *b = random_values<_Float16>(k * n);
  float *c = allocate<float>(2 * m * n);
  kernel<<<1, 2 * device().warpSize>>>(a, b, c, steps);
  finish();
  for (int at = 0; at < 2 * m * n; ++at) {
    double sum = 0;
    for (int i = 0; i < k; ++i)
      sum += double(a[at / n * k + i]) * double(b[i * n + at % n]);
    if (!(__builtin_fabs(c[at] - sum) <= 1e-6 * k))
      return 1;
  }
}
