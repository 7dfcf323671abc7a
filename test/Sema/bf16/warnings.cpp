// REQUIRES: clang-22+
// RUN: %clangxx -fenable-matrix -fsyntax-only -Xclang -verify %s
// RUN: %clangxx -fenable-matrix -fsyntax-only -Werror -Wno-matrix-conversion %s

template <class T>
using Matrix = T __attribute__((matrix_type(4, 4)));

void silenced(Matrix<signed char> S) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmatrix-conversion"
  S = S * S;
#pragma clang diagnostic pop
}

void products(Matrix<__bf16> B, Matrix<signed char> S, Matrix<unsigned char> U, Matrix<short> Wide) {
  S = S * S; // expected-warning {{matrix product of 'signed char' elements wraps in 8 bits; use __builtin_matrix_multiply_add}}
  U *= U;    // expected-warning {{wraps in 8 bits}}

  B = B * B;
  Wide = Wide * Wide;
}
