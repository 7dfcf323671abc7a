// Clang checks an element type where it is written, but not where it is substituted.
// REQUIRES: clang-22+
// RUN: %clangxx -fsyntax-only -Xclang -verify %s
template <class E>
using two = E __attribute__((matrix_type(2, 2)));
struct S {};
enum Colour { Red };

two<two<int>> nested; // expected-error {{invalid matrix element type 'two<int>'}}
two<S> records;       // expected-error {{invalid matrix element type 'S'}}
two<Colour> colours;

template <class E>
void twice(two<E> *m) {
  *m = *m + *m; // expected-error {{invalid matrix element type 'bool'}} expected-error {{invalid matrix element type 'int *'}}
}
template void twice<bool>(two<bool> *);
template void twice<int *>(two<int *> *);
template void twice<float>(two<float> *);
