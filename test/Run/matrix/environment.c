// A product follows the rounding mode, and raises no flag that its own terms do not.
// RUN: for n in 3 4 21; do for level in -O0 -O2 "-O2 -march=native"; do \
// RUN:   %clang $level -DN=$n %s -o %t -lm && %t || exit 1; done; done
// RUN: %if aarch64 %{ %clang --target=aarch64-linux-gnu -O2 -DN=5 %s -o %t -lm && %run_aarch64 %t %}
#include <assert.h>
#include <fenv.h>
#include <math.h>

typedef float M __attribute__((matrix_type(N, N)));
static M a, b, c, low, high;

#pragma STDC FENV_ACCESS ON

__attribute__((noinline)) static void bounds(M x, M y, M z, int by_operator) {
  fesetround(FE_DOWNWARD);
  low = by_operator ? x * y + z : __builtin_matrix_multiply_add(x, y, z);
  fesetround(FE_UPWARD);
  high = by_operator ? x * y + z : __builtin_matrix_multiply_add(x, y, z);
  fesetround(FE_TONEAREST);
}

int main(void) {
  a[0][0] = 0.1f;
  b[0][0] = 0.7f;
  for (int by_operator = 0; by_operator < 2; ++by_operator) {
    bounds(a, b, c, by_operator);
    assert(low[0][0] == 0x1.1eb85p-4f && high[0][0] == 0x1.1eb852p-4f);
    // A sum of positive zeros is positive in every mode.
    assert(!signbit(low[1][1]) && !signbit(high[1][1]));
  }

  // An unused position that held zero would make a NaN of these infinities.
  a = c + 1.f;
  b = c + INFINITY;
  feclearexcept(FE_ALL_EXCEPT);
  bounds(a, b, c, 0);
  assert(!fetestexcept(FE_ALL_EXCEPT) && low[N - 1][N - 1] == INFINITY);
}
