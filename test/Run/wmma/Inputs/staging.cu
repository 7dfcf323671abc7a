// copy_async into a shared_tile, from whole, ragged and misaligned tiles.
#include "harness.h"

template <class T, int Rows, int Cols, bool Bounded>
__global__ void copy(const T *from, unsigned ld, int rows, int cols, T *to) {
  __shared__ shared_tile<T, Rows, Cols> tile;
  static_assert(tile.stride * sizeof(T) % 32 == 16,
                "rows must be an odd number of 16-byte bank groups apart");
  if constexpr (Bounded)
    copy_async<wave_size>(tile, from, ld, lane(), extent{rows, cols});
  else
    copy_async<wave_size>(tile, from, ld, lane());
  copy_commit();
  copy_wait();
  __syncthreads();
  for (int i = lane(); i < Rows * Cols; i += wave_size)
    to[i] = *tile.at(i / Cols, i % Cols);
}

template <class T, int Rows, int Cols, bool Bounded = true>
void test(int rows, int cols, int ld, int offset = 0) {
  T *from = filled<T>(offset + (rows - 1) * ld + cols, 1, 100) + offset,
    *to = allocate<T>(Rows * Cols);
  RUN((copy<T, Rows, Cols, Bounded>), from, ld, rows, cols, to);
  expect(
      __PRETTY_FUNCTION__, Rows, Cols,
      [&](int row, int col) { return to[row * Cols + col]; },
      [&](int row, int col) {
        return row < rows && col < cols ? double(from[row * ld + col]) : 0;
      });
}

int main() {
  test<f16, 32, 32, false>(32, 32, 40);
  test<f16, 7, 24, false>(7, 24, 24);
  test<f16, 16, 48>(20, 50, 56);
  test<f16, 16, 48>(9, 21, 24);
  test<s8, 16, 32>(16, 32, 33);
  test<float, 16, 16>(16, 16, 16, 1);
  return verdict();
}
