// Formats can be loaded anywhere. A product needs a known layout, which wmma.* instructions hide.
// DEFINE: %{flags} = -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: %cuda_device --offload-arch=sm_70 %{flags} %s
// RUN: %cuda_device --offload-arch=sm_75 -fsyntax-only %s

// clang-format off
#include <tessera/wmma.h>
using namespace tessera;
using namespace tessera::wmma;

template <class Use, class T, class Layout = void> using tile = fragment<Use, 16, 16, 32, T, Layout>;

__attribute__((device)) void kernel(float *floats, _Float16 *halves, e4m3 *bytes, packed<s4> *pairs) {
  tile<matrix_a, e4m3, row_major> a;
  tile<matrix_b, e4m3, col_major> b;
  tile<matrix_b, s4, col_major> nibbles;
  tile<matrix_b, _Float16, col_major> wide;
  tile<matrix_a, signed char, row_major> small;
  tile<accumulator, float> c;
  tile<per_col, float> columns;
  load_matrix_sync(a, bytes, 32);
  load_matrix_sync(nibbles, pairs, 32);
  load_matrix_sync(columns, floats, 16, mem_row_major);
  mma_sync(c, a, b, c); // expected-error {{'mma' of these types needs a known fragment layout}}
  mma_sync(c, small, wide, c); // expected-error {{'mma' of these types needs a known fragment layout}}
  mma_sync(c, a, tile<scale_a<32>, e8m0>(), b, tile<scale_b<32>, e8m0>(), c); // expected-error {{'mma_scaled' of these types needs a known fragment layout}}
  dequantize(wide, nibbles, tile<scale_b<32>, _Float16>()); // expected-error {{'dequantize' needs a known fragment layout}}
  store_matrix_sync(halves, wide, 32); // expected-error {{'store' needs a known fragment layout}}
  atomic_add_matrix_sync(floats, c, 16, mem_row_major); // expected-error {{'atomic_add' needs a known fragment layout}}
}
