// Fragments of formats and of scales are ordinary values: they lie in arrays,
// pass through calls, and print the same on every target.
// RUN: %on_cpu -Wall -Wextra -Werror -O1 %s && %t.exe | FileCheck --strict-whitespace %s
// RUN: %simulate --arch=sm_120a %s | FileCheck --strict-whitespace %s
// RUN: %simulate --arch=gfx950 %s | FileCheck --strict-whitespace %s

#include "../../Inputs/narrow_forms.h"

using A = fragment<matrix_a, 16, 16, 64, e2m1, row_major>;
using B = fragment<matrix_b, 16, 16, 64, e4m3, col_major>;
using C = fragment<accumulator, 16, 16, 64, float>;
using SA = fragment<scale_a<32>, 16, 16, 64, e8m0>;
using SB = fragment<scale_b<32>, 16, 16, 64, e8m0>;
constexpr int steps = 3, depth = 64 * steps, blocks = depth / 32;

__attribute__((noinline)) __device__ A fetch(const storage_t<e2m1> *p) {
  A a;
  load_matrix_sync(a, p, depth);
  return a;
}

__attribute__((noinline)) __device__ C multiply(A a, const SA &sa, const B &b,
                                                SB sb, C c) {
  mma_sync(c, a, sa, b, sb, c);
  return c;
}

__global__ void in_arrays(const storage_t<e2m1> *left, const e4m3 *right,
                          const e8m0 *of_left, const e8m0 *of_right, float *out,
                          int count) {
  A a[steps];
  B b[steps];
  SA sa[steps];
  SB sb[steps];
  for (int i = 0; i < count; ++i) {
    a[i] = fetch(left + 32 * i);
    load_matrix_sync(b[i], right + 64 * i, depth);
    load_matrix_sync(sa[i], of_left + 2 * i, blocks, mem_row_major, {16, 2});
    load_matrix_sync(sb[i], of_right + 2 * i, blocks, mem_col_major, {2, 16});
  }
  C c{};
  while (count--)
    c = multiply(a[count], sa[count], b[count], sb[count], c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

template <class F> __device__ void show(const char *label) {
  F f;
  for (int i = 0; i < F::num_elements; ++i)
    f.x[i] = element<F>(1 << (F::row(i) + 2 * F::col(i)) % 3);
  print_fragment(f, label);
}

__global__ void print(int) {
  // CHECK:      floats
  // CHECK-NEXT: {{^ {9}1 {9}4 {9}2 {9}1 }}
  // CHECK-NEXT: {{^( +2 +1 +4){5} +2$}}
  show<fragment<matrix_a, 16, 16, 16, e2m1, row_major>>("floats");
  // CHECK:      integers
  // CHECK-NEXT: {{^ {6}1 {6}4 {6}2 {6}1 }}
  show<fragment<matrix_b, 16, 16, 64, s4, interleaved>>("integers");
  // CHECK:      scales
  // CHECK-NEXT: {{^ +1 +4 +2$}}
  // CHECK-NEXT: {{^ +2 +1 +4$}}
  show<fragment<scale_a<32>, 16, 16, 96, e8m0>>("scales");
  // CHECK:      columns
  // CHECK-NEXT: {{^( +1 +4 +2){5} +1$}}
  show<fragment<per_col, 16, 16, 16, float>>("columns");
}

int main() {
  auto scale = [] { return any_scale<e8m0>(0); };
  matrix<e2m1> a(16, depth, true, 0, any<e2m1>);
  matrix<e4m3> b(depth, 16, false, 0, any<e4m3>);
  matrix<e8m0> sa(16, blocks, true, 0, scale), sb(blocks, 16, false, 0, scale);
  matrix<float> c(16, 16, true, 0, any<float>);
  RUN(in_arrays, a.data, b.data, sa.data, sb.data, c.data, steps);
  expect("in arrays", 16, 16, c, [&](int row, int col) {
    double sum = 0;
    for (int i = 0; i < depth; ++i)
      sum += a(row, i) * sa(row, i / 32) * b(i, col) * sb(i / 32, col);
    return sum;
  });
  RUN(print, 0);
  // CHECK-NEXT: passed
  return verdict();
}
