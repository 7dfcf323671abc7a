// What random operands do not reach: overlap, special values, long sums, other
// libraries' objects, and the arguments that stop the program.
// RUN: %clangxx -std=c++17 -O1 -march=native -isystem /usr/include/eigen3 %s -o %t && %t
// RUN: not --crash %t extents 2>&1 | FileCheck %s --check-prefix=EXTENTS
// RUN: not --crash %t stride 2>&1 | FileCheck %s --check-prefix=STRIDE
// RUN: not --crash %t count 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not --crash %t scaled 2>&1 | FileCheck %s --check-prefix=SCALED
// RUN: not --crash %t blocks 2>&1 | FileCheck %s --check-prefix=BLOCKS
// EXTENTS: a 2x3 by a 2x3 matrix is not 2x3
// STRIDE: with strides of 1 and 2, the elements of a 3x3 result overlap
// COUNT: there are 3 scales or zero points, but 2 are needed
// SCALED: a product with scales other than 1 needs a result of 'float'
// BLOCKS: a multiple of 32 elements, but the length is 40
#include <tessera/matrix.h>

#include <Eigen/Core>
#include <cassert>
#include <cmath>
#include <string>

using Eigen::MatrixXf;
using tessera::multiply, tessera::order, tessera::quantized, tessera::view;

MatrixXf smallIntegers(int rows, int cols) {
  return (MatrixXf::Random(rows, cols) * 3).array().round();
}

void overlaps() {
  MatrixXf m = smallIntegers(50, 50),
           expected = m.lazyProduct(m.transpose()) - 2 * m;
  multiply(m, m, m.transpose(), 1, -2);
  assert(m == expected);

  // Each block is tried against each other, whether they meet or only interleave.
  for (int at = 0; at < 6 * 6 * 6 * 6; ++at) {
    expected = m = smallIntegers(12, 12);
    auto c = m.block(at % 6, at / 6 % 6, 5, 7),
         a = m.block(at / 36 % 6, at / 216, 5, 3);
    MatrixXf b = smallIntegers(3, 7);
    expected.block(at % 6, at / 6 % 6, 5, 7) += a.lazyProduct(b);
    multiply(c, a, b, 1, 1);
    assert(m == expected);
  }
  using namespace tessera::detail;
  assert(!may_overlap(footprint_of(view(m.block(4, 0, 8, 12))),
                      footprint_of(view(m.block(0, 2, 4, 9)))));
}

void emptyExtents() {
  float *none = nullptr, c[2][2] = {{1, 2}, {3, NAN}};
  multiply(view(none, 0, 5, order::col_major),
           view(none, 0, 3, order::row_major),
           view(none, 3, 5, order::col_major));
  auto a = view(none, 2, 0, order::col_major);
  multiply(c, a, a.transposed(), 1, 1);
  assert(c[1][0] == 3);
  multiply(c, tessera::packed_weights(a), a.transposed());
  assert(c[1][0] == 0 && c[1][1] == 0);

  tessera::packed_weights w(c), moved = std::move(w);
  assert(w.rows() == 0 && moved.rows() == 2);
}

// An infinity reaches its own row or column, and no padding turns it into NaN.
void infinities() {
  for (int n : {1, 9})
    for (int k : {5, 19}) {
      MatrixXf a = MatrixXf::Ones(k, 21), b = MatrixXf::Ones(k, n), c(21, n);
      a(k - 3, 20) = INFINITY;
      multiply(c, a.transpose(), b);
      assert((c.row(20).array() == INFINITY).all() &&
             (c.topRows(20).array() == k).all());
      multiply(c, tessera::packed_weights<__bf16>(a.transpose()), b);
      assert((c.row(20).array() == INFINITY).all() &&
             (c.topRows(20).array() == k).all());
    }

  tessera::q8_0 one{0x3c00, {}};
  std::fill_n(one.qs, 32, 1);
  MatrixXf b = MatrixXf::Zero(32, 4), c(1, 4);
  b.row(7) << NAN, INFINITY, 1e-42F, 1e37F;
  multiply(c, view(&one, 1, 32), b);
  assert(std::isnan(c(0)) && !std::isfinite(c(1)) && c(2) == 0 &&
         std::fabs(c(3) / 1e37F - 1) < 1e-6F);
}

// 70,000 terms of 255 * -255 do not fit 32 bits.
void longSums() {
  std::vector<std::uint8_t> a(70000, 255), b(70000, 0);
  float c[1];
  multiply(c, quantized(view(a).transposed(), 1), quantized(b, 1, 255));
  assert(std::fabs(c[0] / (-65025.0 * 70000) - 1) < 1e-6);
}

void refused(const std::string &what) {
  float wide[2][3] = {}, square[3][3] = {}, result[2][2];
  std::int8_t bytes[2][2] = {};
  int sums[2][2];
  if (what == "extents")
    multiply(wide, wide, wide);
  if (what == "stride")
    multiply(view(&square[0][0], 3, 3, 2, order::col_major), square, square);
  if (what == "count")
    multiply(result, quantized(bytes, wide[0]), quantized(bytes, 1));
  if (what == "scaled")
    multiply(sums, quantized(bytes, 0.5), quantized(bytes, 1));
  if (what == "blocks")
    view(static_cast<tessera::q4_0 *>(nullptr), 1, 40);
}

int main(int argc, char **argv) {
  if (argc > 1)
    return refused(argv[1]), 0;
  overlaps();
  emptyExtents();
  infinities();
  longSums();
}
