// RUN: %clangxx -fenable-matrix -fsyntax-only -Xclang -verify %s
// RUN: %clangxx -fenable-matrix -fsyntax-only -Werror -Wno-implicit-float-conversion -Wno-vector-conversion -Wno-matrix-conversion %s

typedef __bf16 BF16s __attribute__((vector_size(8)));
typedef _Float16 Halves __attribute__((vector_size(8)));
typedef _Float16 ExtHalves __attribute__((ext_vector_type(4)));
typedef short Shorts __attribute__((vector_size(8)));
template <class T, int Rows = 4, int Columns = 4>
using Matrix = T __attribute__((matrix_type(Rows, Columns)));

void silenced(__bf16 B, _Float16 H) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wimplicit-float-conversion"
  H = B + H;
#pragma clang diagnostic pop
}

void mixing(__bf16 B, _Float16 H, __fp16 *Storage, ExtHalves V, bool Flag) {
  H = B + H;        // expected-warning {{mixing '__bf16' with '_Float16' converts one to the other}}
  H = H / B;        // expected-warning {{mixing '_Float16' with '__bf16'}}
  Flag = B < H;     // expected-warning {{cast an operand to 'float'}}
  H = Flag ? B : H; // expected-warning {{mixing}}
  B *= H;           // expected-warning {{mixing}}
  H -= B;           // expected-warning {{mixing}}
  V = V * B;        // expected-warning {{cast the scalar through 'float'}}

  H = float(B) + H;
  B = B + B * 2 - 1.5f;
  B = B + *Storage;
}

template <class T>
T add(T X, _Float16 H) {
  return float(X + H); // expected-warning {{mixing}}
}
template __bf16 add(__bf16, _Float16);
template float add(float, _Float16);

void take(BF16s);
Halves vectors(BF16s B, Halves H) {
  B = H;         // expected-warning {{implicit conversion from 'Halves' (vector of 4 '_Float16' values) to 'BF16s' (vector of 4 '__bf16' values) reinterprets the bits}}
  take(H);       // expected-warning {{use __builtin_convertvector}}
  (void)(B + H); // expected-warning {{reinterprets}}
  B += H;        // expected-warning {{reinterprets}}

  B = (BF16s)H;
  B = __builtin_convertvector(H, BF16s);
  Shorts Bits = B;
  return B; // expected-warning {{reinterprets}}
}

void products(Matrix<__bf16> B, Matrix<signed char> S, Matrix<unsigned char> U, Matrix<short> Wide,
              Matrix<__bf16, 4, 1> Column, Matrix<__bf16, 1, 4> Row) {
  B = B * B; // expected-warning {{sums its 4 terms in '__bf16', rounding to 8 bits after each; use __builtin_matrix_multiply_add}}
  B *= B;    // expected-warning {{sums its 4 terms}}
  S = S * S; // expected-warning {{matrix product of 'signed char' elements wraps in 8 bits; use __builtin_matrix_multiply_add}}
  U *= U;    // expected-warning {{wraps in 8 bits}}

  B = B * __bf16(2) + Column * Row;
  Wide = Wide * Wide;
}
