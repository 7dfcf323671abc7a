// A bad call gets its own error, and none about what is done with its result.
// RUN: %clangxx -std=c++20 -c -o /dev/null -Xclang -verify %s
// RUN: %clang -x c -c -o /dev/null -Xclang -verify %s
typedef double Square __attribute__((matrix_type(3, 3)));
typedef double Wide __attribute__((matrix_type(3, 4)));

Square returned(Square *a) {
  return __builtin_matrix_multiply_add(*a, *a, 0.0); // expected-error {{3rd argument must be a matrix}}
}

void assigned(Square *a, Wide *w) {
  *a = __builtin_matrix_multiply_add(*a, *a, *w);       // expected-error {{must have the product's shape}}
  *a = __builtin_matrix_multiply_add(*a, *a, 0.0) * *a; // expected-error {{3rd argument must be a matrix}}
}

#ifdef __cplusplus
double deduced(Square &a) {
  auto sum = __builtin_matrix_multiply_add(a, a, 1); // expected-error {{3rd argument must be a matrix}}
  return sum[0][0];
}

void captured(Square &a) {
  (void)[sum = __builtin_matrix_multiply_add(a, a, 1u)]{}; // expected-error {{3rd argument must be a matrix}}
}

template <class T>
Square generic(Square &a, T c) {
  return __builtin_matrix_multiply_add(a, a, c); // expected-error {{3rd argument must be a matrix}}
}
template Square generic(Square &, char);
#endif
