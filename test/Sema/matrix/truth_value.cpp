// Clang abandons a declaration that applies && or || to a matrix, in silence.
// REQUIRES: clang-22+
// RUN: for n in $(seq 17); do \
// RUN:   %clangxx -std=c++20 -fsyntax-only -DCASE=$n -Wno-return-type -Xclang -verify %s || exit 1; done

typedef float tile __attribute__((matrix_type(2, 2)));
template <class T>
using tile_of = T __attribute__((matrix_type(2, 2)));

#if CASE == 1
template <class M>
bool f(M m, int n) {
  bool small = m[0][0] > 0 && n < 3;
  return m && small; // expected-error {{a matrix is not a truth value}}
}
bool use(tile m) { return f(m, 1); }
#elif CASE == 2
void use(tile m) {
  (void)[&](auto) {
    return __builtin_matrix_multiply_add(m, m, m) && 1; // expected-error {{not a truth value}}
  }
  (0);
}
#elif CASE == 3
template <class T>
bool f() {
  tile_of<T> m{};
  return false || m; // expected-error {{a matrix is not a truth value}}
}
template bool f<float>();
#elif CASE == 4
template <class... M>
bool all(M... m) {
  return (m && ...); // expected-error {{a matrix is not a truth value}}
}
bool use(tile m) { return all(m, m); }
#elif CASE == 5
template <class M>
bool v = M{} && true; // expected-error {{not a truth value}}
bool use() { return v<tile>; }
#elif CASE == 6
struct Other {};
bool operator&&(Other, Other);
template <class M>
bool f(M m) {
  return m && true; // expected-error {{a matrix is not a truth value}}
}
bool use(tile m) { return f(m); }
#elif CASE == 7
template <class T>
bool f(tile m) {
  return m && true; // expected-error {{a matrix is not a truth value}}
}
bool use(tile m) { return f<int>(m); }
#elif CASE == 8
template <class M>
struct Holder {
  M m;
  bool f() { return m || m; } // expected-error {{a matrix is not a truth value}}
};
bool use(Holder<tile> h) { return h.f(); }
#elif CASE == 9
// expected-no-diagnostics
template <class M>
concept testable = requires(M m) { m && true; };
static_assert(testable<int> && !testable<tile>);
#elif CASE == 10
void f(tile m) {
  [&] { return m && 1; }(); // expected-error {{not a truth value}}
}
#elif CASE == 11
auto f(tile m) { return m && 1; } // expected-error {{a matrix is not a truth value}}
#elif CASE == 12
void f(tile m) {
  auto x = m || 1; // expected-error {{not a truth value}}
}
#elif CASE == 13
tile m;
auto x = m || 1; // expected-error {{not a truth value}}
#elif CASE == 14
struct Holder {
  tile m;
  auto f() { return m || m; } // expected-error {{a matrix is not a truth value}}
};
#elif CASE == 15
void f(tile m) {
  [&]() -> bool { return m && 1; }(); // expected-error {{not a truth value}}
}
#elif CASE == 16
void f(tile m) {
  if (auto x = m && 1) // expected-error {{not a truth value}}
    return;
}
#elif CASE == 17
template <class M>
void f(M m) {
  auto x = m && 1; // expected-error {{not a truth value}}
}
void use(tile m) { f(m); }
#endif
