// Each pairing of formats, each kind of scales, and weights, on wmma.
#include "../../../Inputs/narrow_forms.h"

int main() {
  CHECK(product<e4m3, e5m2, 16, 32, 128>);
  CHECK(product<e4m3, e2m1, 32, 16, 128, e8m0>);
  CHECK(product<e2m1, e2m1, 32, 32, 128, e4m3, row_major, col_major,
                from_shared>);
  CHECK(product<u4, s4, 32, 16, 64>);
  CHECK(product<e4m3fnuz, e5m2fnuz, 16, 16, 64>);
  CHECK(weights<matrix_b, u4, f16, 32, 128, 64, interleaved>);
#ifndef BRIEF
  CHECK(
      product<e4m3, e4m3, 32, 32, 32, void, row_major, col_major, from_shared>);
  CHECK(product<e5m2, e4m3, 16, 16, 16, void, col_major, row_major>);
  CHECK(product<e5m2, e5m2, 16, 16, 48, void, row_major, row_major, cut>);
  CHECK(product<e4m3, e4m3fnuz, 16, 16, 32>);
  CHECK(product<e2m1, e2m1, 16, 16, 128>);
  CHECK(product<e2m1, e5m2, 16, 32, 32, void, col_major, row_major, cut>);
  CHECK(
      product<e2m1, e2m1, 32, 32, 32, void, col_major, row_major, from_shared>);
  CHECK(product<s4, s4, 16, 16, 16, void, row_major, col_major, cut>);
  CHECK(product<s4, u4, 16, 16, 96>);
  CHECK(product<u8, s4, 16, 16, 64>);
  CHECK(product<u4, u4, 16, 16, 64, void, interleaved, col_major>);
  CHECK(product<f16, e4m3, 16, 16, 32>);
  CHECK(product<bf16, e2m1, 16, 16, 128, void, row_major, interleaved, cut>);
  CHECK(product<u8, bf16, 16, 16, 32, void, interleaved>);
  CHECK(product<e5m2, e4m3, 16, 32, 32, e8m0>);
  CHECK(product<e2m1, e5m2, 16, 16, 96, e8m0, col_major, row_major, cut>);
  CHECK(product<e2m1, e2m1, 16, 16, 48, e4m3>);
  product<e2m1, e2m1, 16, 32, 128, e8m0>::check("MXFP4, far apart", 1);
  product<e4m3, e4m3, 16, 16, 128, e8m0>::check("MXFP8, far apart", -1);
  CHECK(product<e4m3, e2m1, 96, 96, 64, e8m0>);
  CHECK(weights<matrix_b, s4, bf16, 16, 64, 32, interleaved>);
  CHECK(weights<matrix_a, s4, f16, 32, 64, 16, interleaved, false>);
  CHECK(weights<matrix_b, u8, f16, 16, 96, 32, interleaved>);
  CHECK(weights<matrix_a, s8, f16, 16, 32, 32, interleaved>);
  CHECK(weights<matrix_b, s8, bf16, 16, 32, 32, interleaved>);
  CHECK(weights<matrix_b, u4, bf16, 16, 32, 16, row_major, false>);
#endif
  return verdict();
}
