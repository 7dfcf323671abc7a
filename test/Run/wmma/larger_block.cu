// The GEMM's larger block, which only the hardware benchmark launches.
// RUN: %simulate --arch=sm_90 -I %root/examples %s

#include "gemm.h"

int main() {
  constexpr int m = 260, n = 130, k = 200;
  _Float16 *a = random_values<_Float16>(m * k),
           *b = random_values<_Float16>(n * k);
  float *c = allocate<float>(m * n);
  gemm::launch<8, 64>(a, b, c, m, n, k);
  finish();
  for (int i = 0; i < m * n; ++i) {
    float sum = 0;
    for (int term = 0; term < k; ++term)
      sum += float(a[i / n * k + term]) * float(b[i % n * k + term]);
    if (!(__builtin_fabsf(c[i] - sum) < 1e-3f))
      return 1;
  }
}
