// Branches on either side of a wave-wide operation share a condition, and only
// some lanes use its result. The whole wave must run it all the same.
#include "harness.h"

template <class A, class B, class C>
__device__ __attribute__((noinline)) C product(A a, B b, C c) {
  mma_sync(c, a, b, c);
  return c;
}

enum Form { multiplied, called, loaded, staged };

template <Form How, class T, class Sum>
__global__ void few_lanes(const T *twos, const Sum *sums, int *flags,
                          Sum *out) {
  alignas(32) __shared__ T tile[256];
  for (int i = lane(); i < 256; i += wave_size)
    tile[i] = twos[i];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, T, row_major> a;
  fragment<matrix_b, 16, 16, 16, T, col_major> b;
  fragment<accumulator, 16, 16, 16, Sum> c;
  load_matrix_sync(a, twos, 16);
  load_matrix_sync(b, twos, 16);
  fill_fragment(c, 0);
  if (lane() < 4)
    flags[lane()] = 1;
  if constexpr (How == staged)
    load_matrix_sync(a, tile, 16);
  if constexpr (How == called)
    c = product(a, b, c);
  else if constexpr (How == loaded)
    load_matrix_sync(c, sums, 16, mem_row_major);
  else
    mma_sync(c, a, b, c);
  if (lane() < 4)
    out[lane()] = c.x[0];
}

template <Form How, class T, class Sum> void test() {
  Sum *out = filled<Sum>(4, 0, 0);
  RUN((few_lanes<How, T, Sum>), filled<T>(256, 2, 2), filled<Sum>(256, 64, 64),
      allocate<int>(4), out);
  expect(
      __PRETTY_FUNCTION__, 1, 4, [&](int, int i) { return out[i]; },
      [](int, int) { return 64; });
}

template <class T, class Sum> void test_forms() {
  test<multiplied, T, Sum>();
  test<called, T, Sum>();
  test<loaded, T, Sum>();
  test<staged, T, Sum>();
}

int main() {
  test_forms<f16, float>();
  test_forms<s8, int>();
  return verdict();
}
