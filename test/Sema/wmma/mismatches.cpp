// Each mistake is an error at the line that makes it, on every kind of target.
// RUN: %clangxx -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %hip_device --offload-arch=gfx1100 -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %cuda_device --offload-arch=sm_80 -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s

#include <tessera/wmma.h>
using namespace tessera::wmma;

fragment<accumulator, 16, 24, 16, float> odd;                    // expected-error {{there is no 16x24x16 fragment of f32; use multiples of 16 up to 128}}
fragment<accumulator, 144, 16, 16, float> large;                 // expected-error {{there is no 144x16x16 fragment}}
fragment<accumulator, -16, 16, 16, float> negative;              // expected-error {{there is no 0x16x16 fragment}}
fragment<matrix_a, 8, 8, 4, _Float16, row_major> for_doubles;    // expected-error {{there is no 8x8x4 fragment of f16}}
fragment<matrix_a, 16, 16, 16, _Float16> no_layout;              // expected-error {{matrix_a and matrix_b need a layout}}
fragment<accumulator, 16, 16, 16, float, row_major> with_layout; // expected-error {{an accumulator's type names no layout}}
fragment<row_major, 16, 16, 16, float> no_use;                   // expected-error {{a fragment's use must be}}
fragment<matrix_b, 16, 16, 16, int, row_major> words;            // expected-error {{matrix_a and matrix_b cannot hold i32}}
fragment<accumulator, 16, 16, 16, signed char> bytes;            // expected-error {{an accumulator cannot hold s8}}
fragment<accumulator, 16, 16, 16, float *> pointers;             // expected-error {{a fragment cannot hold 'float *'}}

TESSERA_DETAIL_HOST_DEVICE void mistakes(_Float16 *halves, float *floats, const float *constants) {
  fragment<matrix_a, 16, 16, 16, _Float16, row_major> a;
  fragment<matrix_b, 16, 16, 16, _Float16, col_major> b;
  fragment<matrix_b, 16, 16, 16, __bf16, col_major> brain;
  fragment<accumulator, 16, 16, 16, float> c;
  fragment<accumulator, 16, 32, 16, float> wide;
  fragment<accumulator, 32, 16, 16, float> tall;
  fragment<accumulator, 16, 16, 16, int> whole;

  mma_sync(c, b, a, c);               // expected-error {{must be an accumulator, a matrix_a, a matrix_b and an accumulator}}
  mma_sync(wide, a, b, wide);         // expected-error {{must have one shape (16x32x16 vs 16x16x16)}}
  mma_sync(c, a, brain, c);           // expected-error {{must have one element type (f16 vs bf16)}}
  mma_sync(whole, a, b, whole, true); // expected-error {{products of f16 cannot be summed in i32; use an accumulator of f32}}
  mma_sync(c, a, b, 0.0f);            // expected-error {{no matching function}}

  load_matrix_sync(a, floats, 16);                    // expected-error {{expected a pointer to the fragment's element type, f16}}
  load_matrix_sync(c, floats, 16);                    // expected-error {{needs a layout; pass mem_row_major or mem_col_major}}
  load_matrix_sync(a, halves, 16, mem_row_major);     // expected-error {{matrix_a and matrix_b take their layout from their type}}
  store_matrix_sync(halves, c, 16, mem_row_major);    // expected-error {{'convert' changes a fragment's type}}
  store_matrix_sync(constants, c, 16, mem_row_major); // expected-error {{writable f32}}
  store_matrix_sync(halves, a, 16, mem_row_major);    // expected-error {{take their layout from their type}}

  convert(c, wide);                        // expected-error {{'convert' of a 16x32 fragment needs a destination of 16x32 (was 16x16)}}
  transpose(wide, wide);                   // expected-error {{needs a destination of 32x16 (was 16x32)}}
  reduce_rows(tall, wide, reduce_op::sum); // expected-error {{needs a destination of 16x16 (was 32x16)}}
  reduce_cols(c, wide, reduce_op::max);    // expected-error {{needs a destination of 16x32 (was 16x16)}}
  copy_wait<64>();                         // expected-error {{at most 63 groups}}

  __builtin_wmma_row<int>(1, 2);     // expected-error {{1st argument must name a fragment type (was 'int')}}
  __builtin_wmma_copy_async(floats); // expected-error {{too few arguments}}
  __builtin_wmma_copy_commit(1);     // expected-error {{too many arguments}}
}
