// Stock Clang crashes on each of these, or compiles it to something else.
// REQUIRES: clang-22+
// RUN: %clang --target=x86_64-linux-gnu -fsyntax-only -Wno-excess-initializers -Xclang -verify %s
#define MATRIX(R, C) __attribute__((matrix_type(R, C)))
typedef float m MATRIX(2, 2);

int truth(m *a) {
  return *a && 1; // expected-error {{a matrix is not a truth value}}
}

typedef long double padded MATRIX(2, 2);
void rows(padded *a, long double *p) {
  // expected-error@+1 {{'long double' has padding in an array but none in a matrix}}
  *a = __builtin_matrix_column_major_load(p, 2, 2, 2);
  __builtin_matrix_column_major_store(*a, p, 2); // expected-error {{has padding}}
}

typedef float largest MATRIX(1024, 1024);
typedef float never_computed MATRIX(2000, 2000);
// expected-error@+1 {{a 1024x1025 matrix has more than 1048576 elements}}
typedef float too_large MATRIX(1024, 1025);
void *sizes(largest *a, never_computed *b, too_large *c) {
  a[0] = a[1];
  c[0] = c[1];
  return &b[1];
}

void complex_scale(m *a, _Complex float z) {
  *a = *a * z; // expected-error {{a matrix has no imaginary part}}
}

void lists(m *a) {
  m empty = {}, zero = {0};
  m elements = {0, 2, 3, 4}; // expected-error {{cannot be initialized from a list of elements}}
  *a = empty + zero + elements;
}

float subscripts(m *a) {
  return (*a)[0][0][0]; // expected-error {{a matrix takes two subscripts}}
}

float nested_subscripts(m *a, int i[2][2]) { return (*a)[i[0][1]][i[1][0]]; }
