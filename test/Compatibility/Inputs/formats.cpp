// Formats as operands of wmma: plain, with block scales, and dequantised.
#include "checks.h"
#include <tessera/wmma.h>

using namespace tessera;
using namespace tessera::wmma;

constexpr int K = 128;

/// The `slot`th array in the world's memory, with `byte` in each place.
template <class T> DEVICE static const T *bytes(World *w, int slot, int byte) {
  char *p = w->memory + 4096 * slot;
  barrier();
  for (int i = lane(); i < 4096; i += wave_size)
    p[i] = char(byte * w->one);
  barrier();
  return reinterpret_cast<const T *>(p);
}

template <class F>
DEVICE static void expect_all(World *w, const F &f, float x) {
  for (int i = 0; i < f.num_elements; ++i)
    EXPECT(float(f.x[i]) == x);
}

template <class T, class Stored, class Sum> struct Operands {
  fragment<matrix_a, 16, 16, K, T, row_major> a;
  fragment<matrix_b, 16, 16, K, T, col_major> b;
  fragment<accumulator, 16, 16, K, Sum> sum{};

  DEVICE Operands(World *w, int of_a, int of_b) {
    load_matrix_sync(a, bytes<Stored>(w, 0, of_a), K);
    load_matrix_sync(b, bytes<Stored>(w, 1, of_b), K);
  }
};

KERNEL void checks(World *w) {
  Operands<e4m3, e4m3, float> eight(w, 0x3c, 0xc0); // 1.5 and -2
  mma_sync(eight.sum, eight.a, eight.b, eight.sum);
  expect_all(w, eight.sum, -3 * K);

  Operands<s4, packed<s4>, int> whole(w, 0xf2, 0x13); // 2, -1 and 3, 1
  mma_sync(whole.sum, whole.a, whole.b, whole.sum);
  expect_all(w, whole.sum, 5 * K / 2);

  Operands<e2m1, packed<e2m1>, float> four(w, 0x12, 0x47); // 1, 0.5 and 6, 2
  fragment<scale_a<32>, 16, 16, K, e8m0> of_a;
  fragment<scale_b<32>, 16, 16, K, e8m0> of_b;
  load_matrix_sync(of_a, bytes<e8m0>(w, 2, 130), 4, mem_row_major);
  load_matrix_sync(of_b, bytes<e8m0>(w, 3, 126), 4, mem_col_major);
  mma_sync(four.sum, four.a, of_a, four.b, of_b, four.sum);
  expect_all(w, four.sum, 4 * 7 * K / 2);

  fragment<matrix_a, 16, 16, K, u4, row_major> weights;
  fragment<scale_a<K>, 16, 16, K, _Float16> scales;
  fragment<scale_a<K>, 16, 16, K, unsigned char> zeros;
  fragment<matrix_a, 16, 16, K, _Float16, row_major> widened;
  load_matrix_sync(weights, bytes<packed<u4>>(w, 4, 0xbb), K);
  fill_fragment(scales, _Float16(0.5F));
  fill_fragment(zeros, 8 * w->one);
  dequantize(widened, weights, scales, zeros);
  expect_all(w, widened, 1.5F);
}
