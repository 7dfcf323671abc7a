// 16-bit accumulators carried through loops and branches, which RDNA3 packs two
// to a register set.
#include "harness.h"

constexpr int steps = 3, depth = 16 * steps;

template <class T, int N> struct Tiles {
  using Sum = fragment<accumulator, 16, N, 16, T>;

  // Adds step `s` of the product of `a` and columns `col` onward of `b`.
  __device__ static void add(Sum &sum, const T *a, const T *b, int s, int col) {
    fragment<matrix_a, 16, N, 16, T, row_major> left;
    fragment<matrix_b, 16, N, 16, T, col_major> right;
    load_matrix_sync(left, a + 16 * s, depth);
    load_matrix_sync(right, b + col * depth + 16 * s, depth);
    mma_sync(sum, left, right, sum);
  }
};

// Accumulator j takes the steps s for which bit 3j + s of `taken` is set.
template <class T, int Count, int N, bool Conditional>
__global__ void accumulate(const T *a, const T *b, T *c, int count,
                           unsigned taken) {
  typename Tiles<T, N>::Sum sums[Count];
#pragma unroll
  for (int j = 0; j < Count; ++j)
    load_matrix_sync(sums[j], c + j * N, Count * N, mem_row_major);
#pragma nounroll
  for (int s = 0; s < count; ++s)
#pragma unroll
    for (int j = 0; j < Count; ++j)
      if (!Conditional || taken >> (steps * j + s) & 1)
        Tiles<T, N>::add(sums[j], a, b, s, j * N);
#pragma unroll
  for (int j = 0; j < Count; ++j)
    store_matrix_sync(c + j * N, sums[j], Count * N, mem_row_major);
}

// Two accumulators change places each step, and one is edited and edited back.
template <class T>
__global__ void rotate(const T *a, const T *b, T *c, int count, unsigned) {
  typename Tiles<T, 16>::Sum first, second;
  load_matrix_sync(first, c, 32, mem_row_major);
  load_matrix_sync(second, c + 16, 32, mem_row_major);
#pragma nounroll
  for (int s = 0; s < count; ++s) {
    Tiles<T, 16>::add(first, a, b, s, s % 2 * 16);
    for (int i = 0; i < first.num_elements; ++i)
      first.x[i] += T(s % 2 ? 0 : s - 1);
    Tiles<T, 16>::add(second, a, b, s, 16 - s % 2 * 16);
    auto kept = first;
    first = second;
    second = kept;
  }
  store_matrix_sync(c, second, 32, mem_row_major);
  store_matrix_sync(c + 16, first, 32, mem_row_major);
}

template <class T, class Kernel>
void test(const char *what, Kernel kernel, int count, int n,
          unsigned taken = ~0U) {
  int cols = count * n;
  T *a = filled<T>(16 * depth, -1, 2), *b = filled<T>(depth * cols, -2, 1),
    *start = filled<T>(16 * cols, -9, 9);
  T *c = allocate<T>(16 * cols);
  __builtin_memcpy(c, start, 16 * cols * sizeof(T));
  RUN(kernel, a, b, c, steps, taken);
  expect(
      what, 16, cols, [&](int row, int col) { return c[row * cols + col]; },
      [&](int row, int col) {
        double sum = start[row * cols + col];
        for (int k = 0; k < depth; ++k)
          if (taken >> (steps * (col / n) + k / 16) & 1)
            sum += double(a[row * depth + k]) * double(b[col * depth + k]);
        return sum;
      });
}

int main() {
  test<f16>("eight", accumulate<f16, 8, 16, false>, 8, 16);
  test<bf16>("an odd number", accumulate<bf16, 3, 16, false>, 3, 16);
  test<f16>("tiles of one fragment", accumulate<f16, 1, 48, false>, 1, 48);
  test<f16>("under conditions", accumulate<f16, 4, 16, true>, 4, 16, 03615);
  test<f16>("changing places", rotate<f16>, 2, 16);
  return verdict();
}
