// print_fragment prints the same on every target.
// RUN: %on_cpu -Wall -Wextra -Werror -O2 %s && %t.exe | FileCheck %s
// RUN: %simulate --arch=sm_70 %s | FileCheck %s
// RUN: %simulate --arch=sm_80 -O0 -Wall -Wextra -Werror %s | FileCheck %s
// RUN: %simulate --arch=gfx942 %s | FileCheck %s
// RUN: %simulate --arch=gfx1100 %s | FileCheck %s
// RUN: %if ptxas %{ %to_ptx --offload-arch=sm_80 %s && ptxas -arch=sm_80 %t.ptx -o %t.cubin %}
// RUN: %hip_device --offload-arch=gfx942 -O2 -isystem %build/share/tessera/sim/include \
// RUN:   -include tessera_sim/prelude.h -S %s -o %t.s

#include "Inputs/harness.h"

template <class F> __global__ void show(const element<F> *p, bool labels) {
  F f;
  load(f, p, traits<F>::line);
  print_fragment(f, labels ? "a tile" : nullptr);
}

// Each element is its row, times `scale`, less its column.
template <class F> void test(double scale, bool labels = false) {
  using t = traits<F>;
  element<F> *p = allocate<element<F>>(t::rows * t::cols);
  for (int row = 0; row < t::rows; ++row)
    for (int col = 0; col < t::cols; ++col)
      p[t::index(row, col, t::line)] = element<F>(row * scale - col);
  RUN(show<F>, p, labels);
}

int main() {
  // CHECK: a tile
  // CHECK-NEXT: {{^}} 0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -10 -11 -12 -13 -14 -15 -16 {{.*}} -30 -31{{$}}
  // CHECK-NEXT: {{^}} 0.25 -0.75 -1.75
  // CHECK: {{^}} 3.75 2.75 {{.*}} -27.25{{$}}
  test<fragment<accumulator, 16, 32, 16, float>>(0.25, true);
  // CHECK-NEXT: {{^}} 0 -1 -2 -3 -4 -5 -6 -7{{$}}
  // CHECK-NEXT: {{^}} 10 9 8 7 6 5 4 3{{$}}
  // CHECK: {{^}} 150 149 148 147 146 145 144 143{{$}}
  test<fragment<matrix_b, 32, 8, 16, f16, col_major>>(10);
  // CHECK-NEXT: {{^}} 0 -1 {{.*}} -15{{$}}
  // CHECK-NEXT: {{^}} 10000001 10000000 9999999
  // CHECK: {{^}} 150000015 {{.*}} 150000000{{$}}
  test<fragment<accumulator, 16, 16, 16, int>>(10000001);
  // CHECK-NEXT: {{^}} 0{{$}}
  // CHECK-NEXT: {{^}} 2{{$}}
  // CHECK: {{^}} 30{{$}}
  test<fragment<per_row, 16, 16, 16, float>>(2);
  // CHECK-NEXT: {{^}} 0 -1 -2 -3{{$}}
  // CHECK: {{^}} 3.5 2.5 1.5 0.5{{$}}
  test<fragment<matrix_a, 8, 8, 4, double, row_major>>(0.5);
}
