// A bad call is found wherever it hides.
// RUN: %clang -std=c++20 -fsyntax-only -Xclang -verify -Wno-unused-value %s

template <class T, int R, int C>
using mat = T __attribute__((matrix_type(R, C)));
using m = mat<float, 2, 2>;
extern m x;
// expected-error@*{{1st argument must be a matrix (was 'char')}}
// expected-error@*{{1st argument must be a matrix (was 'short')}}

m global = __builtin_matrix_multiply_add(1, x, x);                 // expected-error {{must be a matrix}}
void default_argument(m = __builtin_matrix_multiply_add(1, x, x)); // expected-error {{must be a matrix}}
struct member {
  m value = __builtin_matrix_multiply_add(1, x, x);                            // expected-error {{must be a matrix}}
  m method() { return __builtin_matrix_multiply_add(1, x, x); }                // expected-error {{must be a matrix}}
  friend m friendly(member) { return __builtin_matrix_multiply_add(1, x, x); } // expected-error {{must be a matrix}}
};
using unevaluated = decltype(__builtin_matrix_multiply_add(1, x, x)); // expected-error {{must be a matrix}}

template <class T>
m twice(T t) { return __builtin_matrix_multiply_add(t, x, x); }
template <class T>
m variable = __builtin_matrix_multiply_add(T(), x, x); // expected-error {{must be a matrix}}
template <class T>
void argument(m = __builtin_matrix_multiply_add(T(), x, x)) {} // expected-error {{must be a matrix}}
template <class T>
struct holder {
  m value = __builtin_matrix_multiply_add(T(), x, x);                   // expected-error {{must be a matrix}}
  static inline m shared = __builtin_matrix_multiply_add(T(), x, x);    // expected-error {{must be a matrix}}
  virtual m late() { return __builtin_matrix_multiply_add(T(), x, x); } // expected-error {{must be a matrix}}
};

void use() {
  twice(x), twice('c'), twice(short());
  (void)variable<int>;
  argument<int>();
  holder<int> h;
  (void)holder<int>::shared;
  [] { return __builtin_matrix_multiply_add(1, x, x); };            // expected-error {{must be a matrix}}
  [](auto t) { return __builtin_matrix_multiply_add(t, x, x); }(1); // expected-error {{must be a matrix}}
  [y = __builtin_matrix_multiply_add(1, x, x)] {};                  // expected-error {{must be a matrix}}
  m list[] = {__builtin_matrix_multiply_add(1, x, x)};              // expected-error {{must be a matrix}}
}

m (*pointer)(m, m, m) = __builtin_matrix_multiply_add; // expected-error {{builtin functions must be directly called}}
