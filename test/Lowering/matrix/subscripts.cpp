// A subscript accesses one element, unless its matrix is small and busy in registers.
// RUN: %clangxx --target=x86_64-linux-gnu -march=haswell -O2 -S %s -o - | FileCheck %s
// RUN: %clangxx --target=x86_64-linux-gnu -march=haswell -O3 -S %s -o - | FileCheck %s
// RUN: %clangxx -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %clangxx -O2 -march=native %s -o %t && %t
// IR-NOT: atomic
template <int N> using square = float __attribute__((matrix_type(N, N)));
#define KERNEL extern "C" [[gnu::noinline]]

// CHECK-LABEL: {{^}}exchange:
// CHECK-NOT: {{ymm|rsp}}
// CHECK: retq
KERNEL void exchange(square<4> &m, int i, int j) {
  float x = m[i][j];
  m[i][j] = m[j][i];
  m[j][i] = x;
}

// Vectors would wait for the stores before them.
// CHECK-LABEL: {{^}}eliminate:
// CHECK-NOT: {{(mul|add[0-9]*|sub)ps}}
// CHECK: .cfi_endproc
KERNEL void eliminate(square<6> &m) {
  for (int k = 0; k < 6; ++k)
    for (int j = k + 1; j < 6; ++j)
      for (int i = k + 1; i < 6; ++i)
        m[i][j] -= m[i][k] * m[k][j];
}

// CHECK-LABEL: {{^}}square_each:
// CHECK: vmulps {{.*}}ymm
KERNEL void square_each(square<8> &m) {
  for (int j = 0; j < 8; ++j)
    for (int i = 0; i < 8; ++i)
      m[i][j] *= m[i][j];
}

// CHECK-LABEL: {{^}}nudge:
// CHECK-NOT: vmovss {{.*}}(%r{{[sb]}}p
// CHECK: .cfi_endproc
KERNEL void nudge(square<4> &out, const square<4> &step, int count) {
  square<4> m = out;
  for (int i = 0; i < count; ++i) {
    m[i & 3][2] = i;
    m = step * m;
  }
  out = m;
}

// No load waits for the store of one element, in this call or the next.
// CHECK-LABEL: {{^}}shift:
// CHECK: {{vinsertps|vblendps}}
// CHECK: vmovups %{{[xy]}}mm{{[0-9]+}}, {{32|48}}(%rsi)
// CHECK: .cfi_endproc
KERNEL void shift(square<4> &out, square<4> &m, float x) {
  m[1][3] = x;
  out = m * out;
}

int main() {
  square<4> m = square<4>(), twice = m;
  for (int i = 0; i < 4; ++i)
    m[i][i] = 1, twice[i][i] = 2;
  nudge(m, twice, 2);
  if (m[0][2] != 0 || m[1][2] != 2 || m[2][2] != 4 || m[3][3] != 4)
    return 1;
  exchange(m, 1, 2);
  shift(m, twice, 3);
  if (m[1][2] != 0 || m[2][1] != 4 || m[1][3] != 12 || twice[1][3] != 3)
    return 2;

  // The product of two triangles of ones falls back into them.
  square<6> product;
  for (int i = 0; i < 6; ++i)
    for (int j = 0; j < 6; ++j)
      product[i][j] = 1 + (i < j ? i : j);
  eliminate(product);
  for (int i = 0; i < 36; ++i)
    if (product[i / 6][i % 6] != 1)
      return 3;
}
