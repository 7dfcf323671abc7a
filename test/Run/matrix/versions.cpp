// A helper that is copied for a caller with wider registers still agrees with all that it calls.
// REQUIRES: cpu-avx2, cpu-fma
// RUN: %clangxx -O1 -DELSEWHERE -c %s -o %t.o
// RUN: for flags in "-O0 -g" "-O2 -g" "-O2 -fno-inline -fPIC"; do for n in 4 20 70; do \
// RUN:   %clangxx $flags -DN=$n %s %t.o -o %t && %t || exit 1; done; done
#include <cassert>

using small = float __attribute__((matrix_type(4, 4)));
small doubled(small m);

#ifdef ELSEWHERE
small doubled(small m) { return m + m; }
#else
using square = float __attribute__((matrix_type(N, N)));

volatile float three = 3;

[[gnu::noinline]] static square byValue(square m) { return m + 1; }

[[gnu::noinline]] inline square product(square a, square c, int depth) {
  static int calls;
  assert(++calls % 3 == (3 - depth) % 3);
  if (depth)
    return product(a, c, depth - 1);
  c = byValue(c);
  return __builtin_matrix_multiply_add(a, a, c);
}

// Its callers reach the constructor through an alias.
struct Check {
  Check();
};

Check::Check() {
  square a = square(), c = a;
  for (int i = 0; i < N; ++i)
    a[i][i] = three + i;
  c[N - 1][0] = 5;
  square d = product(a, c, 2);
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      assert(d[i][j] == 1 + c[i][j] + (i == j) * (3 + i) * (3 + i));
}

// This passes a matrix to code that has only the narrow registers.
[[gnu::noinline]] static float callsOut() {
  small m = small();
  m[3][3] = three;
  return doubled(m * m)[3][3];
}

[[gnu::target("avx2,fma")]] static void wide() {
  Check();
  assert(callsOut() == 18);
}

[[gnu::target_clones("arch=x86-64-v3", "avx", "default")]] void cloned() {
  Check();
}

int main() {
  Check();
  wide();
  cloned();
}
#endif
