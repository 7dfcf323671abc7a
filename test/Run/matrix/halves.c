// Every _Float16 value goes through a product unchanged, with or without F16C.
// RUN: %clang -O2 %s -o %t && %t
#include <assert.h>
#include <math.h>

typedef _Float16 halves __attribute__((matrix_type(65536, 1)));
typedef _Float16 scalar __attribute__((matrix_type(1, 1)));
typedef float floats __attribute__((matrix_type(65536, 1)));

static union {
  halves whole;
  unsigned short bits[65536];
  _Float16 at[65536];
} in;
static union {
  floats whole;
  float at[65536];
} out;

int main(void) {
  for (int i = 0; i < 65536; ++i)
    in.bits[i] = i;
  static const scalar zero;
  out.whole =
      __builtin_matrix_multiply_add(in.whole, zero + (_Float16)1, out.whole);
  for (int i = 0; i < 65536; ++i)
    assert(out.at[i] == (float)in.at[i] ||
           (isnan(out.at[i]) && isnan((float)in.at[i])));
}
