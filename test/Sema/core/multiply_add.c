// RUN: %clang -fsyntax-only -Xclang -verify %s
// RUN: %clang -fsyntax-only -Xclang -verify -x c++ %s

#if !__has_builtin(__builtin_matrix_multiply_add) || defined(__builtin_matrix_multiply_add)
#error "must be a builtin, and no macro"
#endif

typedef float f23 __attribute__((matrix_type(2, 3)));
typedef float f34 __attribute__((matrix_type(3, 4)));
typedef float f24 __attribute__((matrix_type(2, 4)));
typedef double d24 __attribute__((matrix_type(2, 4)));

f24 good(const f23 a, volatile f34 *b, const f24 c) { return __builtin_matrix_multiply_add(a, *b, c); }

void bad(f23 a, f34 b, f24 c, d24 d) {
  c = __builtin_matrix_multiply_add(a,
                                    b); // expected-error {{too few arguments to function call, expected 3, have 2}}
  c = __builtin_matrix_multiply_add();  // expected-error {{too few arguments to function call, expected 3, have 0}}
}

void worse(f23 a, f34 b, f24 c, d24 d) {
  c = __builtin_matrix_multiply_add(a, b, c,
                                    c);   // expected-error {{too many arguments to function call, expected 3, have 4}}
  c = __builtin_matrix_multiply_add(1.0f, // expected-error {{1st argument must be a matrix (was 'float')}}
                                    &b,   // expected-error {{2nd argument must be a matrix (was 'f34 *'}}
                                    c);
  c = __builtin_matrix_multiply_add(a, c, c); // expected-error {{as many rows as the 1st has columns (2 vs 3)}}
  a = __builtin_matrix_multiply_add(a, b, a); // expected-error {{the product's shape, 2x4 (was 2x3)}}
  d = __builtin_matrix_multiply_add(a, b, d); // expected-error {{products of 'float' and 'float' cannot be summed in 'double'}}
}
