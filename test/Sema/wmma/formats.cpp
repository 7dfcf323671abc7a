// Each misuse of a format or a scale is an error at its own line.
// DEFINE: %{flags} = -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: %clangxx %{flags} %s
// RUN: %hip_device --offload-arch=gfx942 %{flags} %s
// RUN: %cuda_device --offload-arch=sm_89 %{flags} %s

// clang-format off
#include <tessera/wmma.h>
using namespace tessera;
using namespace tessera::wmma;
using f16 = _Float16;
using s8 = signed char;
using u8 = unsigned char;

template <class T, class Layout = row_major> using left = fragment<matrix_a, 16, 16, 64, T, Layout>;
template <class T, class Layout = col_major> using right = fragment<matrix_b, 16, 16, 64, T, Layout>;
template <class Use, class T> using other = fragment<Use, 16, 16, 64, T>;

fragment<matrix_a, 16, 16, 32, e8m0, row_major> powers; // expected-error {{matrix_a and matrix_b cannot hold e8m0}}
fragment<accumulator, 16, 16, 32, e4m3> narrow_sums; // expected-error {{an accumulator cannot hold e4m3}}
fragment<accumulator, 16, 16, 32, s4> nibble_sums; // expected-error {{an accumulator cannot hold s4}}
fragment<per_col, 16, 16, 32, e5m2> narrow_columns; // expected-error {{an accumulator cannot hold e5m2}}
fragment<matrix_a, 32, 8, 16, e4m3, row_major> tall; // expected-error {{there is no 32x8x16 fragment of e4m3}}
fragment<scale_a<32>, 16, 16, 48, e8m0> split; // expected-error {{a K of 48 splits a block of 32}}
fragment<scale_b<8>, 16, 16, 32, e4m3> short_block; // expected-error {{a K of 32 splits a block of 8}}
fragment<scale_b<0>, 16, 16, 32, e4m3> no_block; // expected-error {{a K of 32 splits a block of 0}}
fragment<scale_b<-32>, 16, 16, 64, e4m3> negative_block; // expected-error {{a K of 64 splits a block of 0}}
fragment<scale_a<32>, 16, 16, 32, float> wide_scales; // expected-error {{scale_a and scale_b cannot hold f32}}
fragment<scale_a<32>, 16, 16, 32, e8m0, row_major> ordered_scales; // expected-error {{a scale's type names no layout}}
fragment<matrix_b, 16, 16, 64, f16, interleaved> halves; // expected-error {{only elements of 4 or 8 bits can be interleaved, not f16}}
fragment<matrix_b, 16, 16, 32, u4, interleaved> short_group; // expected-error {{interleaved u4 lies in groups of 64, which a K of 32 would split}}
fragment<matrix_b, 16, 16, 48, s8, interleaved> split_group; // expected-error {{interleaved s8 lies in groups of 32, which a K of 48 would split}}
fragment<accumulator, 16, 16, 64, float, interleaved> interleaved_sums; // expected-error {{an accumulator's type names no layout}}

TESSERA_DETAIL_HOST_DEVICE void pairings(other<accumulator, float> c, other<accumulator, int> whole,
                                         other<accumulator, f16> half) {
  mma_sync(c, left<e4m3>(), right<s8>(), c); // expected-error {{e4m3 cannot be multiplied by s8}}
  mma_sync(whole, left<u4>(), right<e2m1>(), whole); // expected-error {{u4 cannot be multiplied by e2m1}}
  mma_sync(c, left<float>(), right<e4m3>(), c); // expected-error {{A and B must have one element type (f32 vs e4m3)}}
  mma_sync(c, left<e4m3>(), right<e4m3>(), other<accumulator, f16>(), full_precision); // expected-error {{products of e4m3 cannot be summed in f16}}
  mma_sync(c, left<precision::tf32>(), right<s4>(), c, full_precision); // expected-error {{A and B must have one element type (tf32 vs s4)}}
  mma_sync(c, left<f16>(), right<__bf16>(), c); // expected-error {{A and B must have one element type (f16 vs bf16)}}
  mma_sync(half, left<e4m3>(), right<e4m3>(), half); // expected-error {{products of e4m3 cannot be summed in f16}}
  mma_sync(c, left<s4>(), right<s4>(), c); // expected-error {{products of s4 cannot be summed in f32}}
  mma_sync(whole, left<s4>(), right<f16>(), whole); // expected-error {{products of f16 cannot be summed in i32}}
}

TESSERA_DETAIL_HOST_DEVICE void scales(other<accumulator, float> c, left<e4m3> a, right<e4m3> b,
                                       other<scale_a<32>, e8m0> sa, other<scale_b<32>, e8m0> sb,
                                       other<scale_a<16>, e4m3> fine_a, other<scale_b<16>, e4m3> fine_b) {
  mma_sync(c, a, sb, b, sa, c); // expected-error {{in a scaled multiply-add, a scale_a follows the matrix_a, and a scale_b the matrix_b}}
  mma_sync(c, a, b, sa, sb, c); // expected-error {{the fragments of a multiply-add must be an accumulator, a matrix_a, a matrix_b and an accumulator, in that order}}
  mma_sync(c, a, sa, b, fine_b, c); // expected-error {{e4m3 for blocks of 16 (were e8m0 for 32, and e4m3 for 16)}}
  mma_sync(c, a, other<scale_a<32>, f16>(), b, other<scale_b<32>, f16>(), c); // expected-error {{e4m3 for blocks of 16 (were f16 for 32, and f16 for 32)}}
  mma_sync(c, a, other<scale_a<64>, e8m0>(), b, other<scale_b<64>, e8m0>(), c); // expected-error {{e4m3 for blocks of 16 (were e8m0 for 64, and e8m0 for 64)}}
  mma_sync(c, a, fine_a, b, fine_b, c); // expected-error {{scales for blocks of 16 need operands of e2m1 (were e4m3 and e4m3)}}
  mma_sync(c, left<s4>(), sa, right<s4>(), sb, c); // expected-error {{scales for blocks of 32 need operands of an 8-bit float or e2m1 (were s4 and s4)}}
  mma_sync(c, left<f16>(), sa, b, sb, c); // expected-error {{scales for blocks of 32 need operands of an 8-bit float or e2m1 (were f16 and e4m3)}}
  mma_sync(c, a, fragment<scale_a<32>, 16, 16, 32, e8m0>(), b, sb, c); // expected-error {{the fragments of a multiply-add must have one shape (16x16x64 vs 16x16x32)}}
  convert(fine_a, sa); // expected-error {{'convert' takes no scales}}
  transpose(sb, sa); // expected-error {{'transpose' takes no scales}}
}

TESSERA_DETAIL_HOST_DEVICE void memory(packed<e2m1> *pairs, e2m1 *singles, e4m3 *bytes, u8 *raw, packed<u4> *nibbles,
                                       shared_tile<packed<e2m1>, 16, 64> &tile, unsigned ld) {
  left<e2m1> a;
  right<e2m1> b;
  right<u4, interleaved> weights;
  left<e4m3> fp8;
  left<e4m3fnuz> fnuz;
  left<e5m2> wider;
  other<scale_a<32>, e8m0> sa;

  load_matrix_sync(a, pairs, 65); // expected-error {{an odd stride splits a byte of 4-bit elements}}
  load_matrix_sync(a, pairs, 65, extent{16, 64}); // expected-error {{an odd stride splits a byte of 4-bit elements}}
  store_matrix_sync(pairs, a, 65); // expected-error {{an odd stride splits a byte of 4-bit elements}}
  store_matrix_sync(pairs, a, 65, extent{16, 64}); // expected-error {{an odd stride splits a byte of 4-bit elements}}
  copy_async<32>(tile, pairs, 65, 0); // expected-error {{an odd stride splits a byte of 4-bit elements}}
  copy_async<32>(tile, pairs, 65, 0, extent{16, 64}); // expected-error {{an odd stride splits a byte of 4-bit elements}}
  load_matrix_sync(a, pairs, ld, extent{16, 7}); // expected-error {{this extent splits a byte of 4-bit elements, or a group of interleaved ones}}
  load_matrix_sync(b, pairs, ld, extent{7, 16}); // expected-error {{this extent splits a byte of 4-bit elements, or a group of interleaved ones}}
  store_matrix_sync(pairs, a, ld, extent{16, 7}); // expected-error {{this extent splits a byte of 4-bit elements, or a group of interleaved ones}}
  copy_async<32>(tile, pairs, ld, 0, extent{16, 7}); // expected-error {{this extent splits a byte of 4-bit elements}}
  load_matrix_sync(weights, nibbles, ld, extent{32, 16}); // expected-error {{this extent splits a byte of 4-bit elements, or a group of interleaved ones}}

  // These end between bytes, or beyond the tile.
  load_matrix_sync(a, pairs, ld, extent{7, 16});
  load_matrix_sync(a, pairs, ld, extent{16, 65});
  load_matrix_sync(b, pairs, ld, extent{-1, 7});
  copy_async<32>(tile, pairs, ld, 0, extent{7, 65});

  load_matrix_sync(a, singles, ld); // expected-error {{4-bit elements lie two to a byte}}
  store_matrix_sync(singles, a, ld); // expected-error {{4-bit elements lie two to a byte}}
  load_matrix_sync(a, nibbles, ld); // expected-error {{expected a pointer to the fragment's element type, e2m1}}
  load_matrix_sync(fnuz, bytes, ld); // expected-error {{expected a pointer to the fragment's element type, e4m3fnuz}}
  load_matrix_sync(wider, bytes, ld); // expected-error {{expected a pointer to the fragment's element type, e5m2}}
  store_matrix_sync(bytes, fnuz, ld); // expected-error {{expected a pointer to the fragment's element type, writable e4m3fnuz}}
  load_matrix_sync(fp8, raw, ld); // expected-error {{expected a pointer to the fragment's element type, e4m3}}
  load_matrix_sync(sa, bytes, ld, mem_row_major); // expected-error {{expected a pointer to the fragment's element type, e8m0}}
  load_matrix_sync(a, pairs, ld, mem_row_major); // expected-error {{matrix_a and matrix_b take their layout from their type}}
}

TESSERA_DETAIL_HOST_DEVICE void additions(f16 *halves, float *floats, const float *constants, e8m0 *powers) {
  atomic_add_matrix_sync(halves, left<f16>(), 64, mem_row_major); // expected-error {{only an accumulator, a per_row or a per_col can be added to memory}}
  atomic_add_matrix_sync(powers, other<scale_a<32>, e8m0>(), 2, mem_row_major); // expected-error {{only an accumulator, a per_row or a per_col can be added to memory}}
  atomic_add_matrix_sync(floats, other<per_col, int>(), 16, mem_row_major); // expected-error {{expected a pointer to the fragment's element type, writable i32}}
  atomic_add_matrix_sync(constants, other<per_row, float>(), 1, mem_row_major); // expected-error {{expected a pointer to the fragment's element type, writable f32}}
}

TESSERA_DETAIL_HOST_DEVICE void weights(right<f16> wide, right<float> floats, right<u4> w, other<scale_b<32>, f16> s) {
  dequantize(wide, right<e2m1>(), s); // expected-error {{'dequantize' makes a matrix_a or matrix_b of _Float16 or __bf16}}
  dequantize(wide, left<u4>(), s); // expected-error {{'dequantize' makes a matrix_a or matrix_b of _Float16 or __bf16}}
  dequantize(floats, w, s); // expected-error {{'dequantize' makes a matrix_a or matrix_b of _Float16 or __bf16}}
  dequantize(wide, w, other<scale_a<32>, f16>()); // expected-error {{these weights need their scales in a scale_b of f16}}
  dequantize(wide, w, other<per_col, f16>()); // expected-error {{these weights need their scales in a scale_b of f16}}
  dequantize(wide, w, other<scale_b<32>, __bf16>()); // expected-error {{these weights need their scales in a scale_b of f16}}
  dequantize(wide, w, s, other<scale_b<32>, s8>()); // expected-error {{these weights need their zero points in a scale_b<32> of unsigned char}}
  dequantize(wide, w, s, other<scale_b<64>, u8>()); // expected-error {{these weights need their zero points in a scale_b<32> of unsigned char}}
  dequantize(wide, w, fragment<scale_b<32>, 16, 16, 32, f16>()); // expected-error {{the fragments of 'dequantize' must have one shape (16x16x64 vs 16x16x32)}}
}
