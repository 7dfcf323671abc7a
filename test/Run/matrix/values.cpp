// Matrices that are zeroed, copied, swapped, thrown past and passed around as values.
// RUN: %clangxx -O0 -DN=5 %s -o %t && %t
// RUN: %clangxx -O2 -DN=5 %s -o %t && %t
// RUN: %clangxx -O0 -DN=37 %s -o %t && %t
// RUN: %clangxx -O2 -DN=37 -g %s -o %t && %t
// RUN: %clangxx -O2 -DN=150 %s -o %t && %t
#include <cassert>
#include <cstring>

using matrix = float __attribute__((matrix_type(N, N)));

[[gnu::noinline]] static void number(matrix &m, int scale) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      m[i][j] = scale * (i - 2 * j);
}

[[gnu::noinline]] static bool isNumbered(const matrix &m, int scale) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      if (m[i][j] != scale * (i - 2 * j))
        return false;
  return true;
}

struct Scaler {
  matrix offset = matrix();
  virtual matrix scaled(matrix m, int by) {
    if (by == 0)
      throw by;
    return m * float(by) + offset;
  }
};

int main() {
  static matrix x, y, identity;
  volatile int three = 3;
  for (int i = 0; i < N; ++i)
    identity[i][i] = 1;

  number(x, 1);
  y = __builtin_matrix_multiply_add(x, identity, matrix()) + matrix();
  assert(isNumbered(y, 1));

  // Scalars are added to every element, also where that is contracted.
  y = x * 2.f + 1.f;
  y -= y[0][0] * float(three);
  assert(isNumbered(float(three) * 2.f + y - 4.f, 2));

  // Each phi reads the other.
  matrix a = x, b = x;
  for (int i = 0; i < three; ++i) {
    matrix next = a * identity + b;
    a = b;
    b = next;
  }
  y = b + 10.f * a;
  assert(isNumbered(y, 35));

  // A value outlives the memory that it came from.
  matrix old = x;
  number(x, 2);
  x = old * identity + x;
  assert(isNumbered(x, 3));

  x = __builtin_matrix_transpose(x);
  asm volatile("" : : "r"(&x) : "memory");
  x = __builtin_matrix_transpose(x);
  assert(isNumbered(x, 3));

  static volatile matrix shared;
  shared = x * identity;
  y = shared + x;
  assert(isNumbered(y, 6));

  matrix patched = x + x;
  std::memcpy(reinterpret_cast<float *>(&patched) + N, &x, 4 * sizeof(float));
  y = patched * identity;
  assert(y[2][1] == 6 && y[4][1] == 12 && y[1][0] == 6);

  Scaler scaler, *volatile unknown = &scaler;
  matrix kept = x;
  try {
    for (int by = three;; --by)
      kept = unknown->scaled(kept, by);
  } catch (int) {
    y = kept;
  }
  assert(isNumbered(y, 18));
}
