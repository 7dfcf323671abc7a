// A count that has wrapped below zero means none, in every width.
#include "harness.h"

using Tile = fragment<accumulator, 16, 16, 16, float>;

template <class T>
__global__ void copy(float *to, const float *from, T size, T start) {
  T left = size - start;
  Tile f;
  load_matrix_sync(f, from, 16, mem_row_major, extent{16, left});
  store_matrix_sync(to, f, 16, mem_row_major, extent{left, 16});
}

template <class T> void test(T size, T start, int inside) {
  float *from = filled<float>(256, 1, 99), *to = filled<float>(256, -1, -1);
  RUN(copy<T>, to, from, size, start);
  expect(
      __PRETTY_FUNCTION__, 16, 16,
      [&](int row, int col) { return to[row * 16 + col]; },
      [&](int row, int col) {
        return row >= inside ? -1 : col >= inside ? 0 : from[row * 16 + col];
      });
}

template <class T> void test_type() {
  test<T>(20, 16, 4);
  test<T>(20, 20, 0);
  test<T>(20, 32, 0);
  test<T>(127, 0, 16);
}

enum Rows : unsigned long { none = -1UL };
static_assert(extent(none, 1).rows <= 0 && extent(u8(128), 1).rows == 128);

int main() {
  test_type<unsigned char>();
  test_type<unsigned short>();
  test_type<unsigned>();
  test_type<size_t>();
  test_type<unsigned __int128>();
  test_type<long long>();
  test<size_t>(size_t(1) << 40, 16, 16);
  test<long long>(5, 1LL << 32, 0);
  return verdict();
}
