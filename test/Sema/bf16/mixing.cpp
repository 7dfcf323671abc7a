// bf16 and half do not mix, whatever the flags.
// DEFINE: %{check} = %clangxx -fenable-matrix -fsyntax-only -Xclang -verify %s
// RUN: %{check}
// RUN: %{check} -w -fplugin-arg-tessera-bf16=native --target=aarch64-linux-gnu

typedef __bf16 BF16s __attribute__((vector_size(8)));
typedef _Float16 Halves __attribute__((vector_size(8)));
typedef _Float16 ExtHalves __attribute__((ext_vector_type(4)));
typedef short Shorts __attribute__((vector_size(8)));

void mixing(__bf16 B, _Float16 H, __fp16 *Storage, ExtHalves V, bool Flag) {
  H = B + H;                        // expected-error {{mixing '__bf16' with '_Float16' converts one to the other}}
  H = H / B;                        // expected-error {{mixing '_Float16' with '__bf16'}}
  Flag = B < H;                     // expected-error {{cast an operand to 'float'}}
  H = Flag ? B : H;                 // expected-error {{mixing}}
  B *= H;                           // expected-error {{mixing}}
  H -= B;                           // expected-error {{mixing}}
  V = V * B;                        // expected-error {{cast the scalar through 'float'}}
  H = B ?: H;                       // expected-error {{mixing}}
  Flag = __builtin_isless(B, H);    // expected-error {{mixing}}
  (void)((_Complex _Float16)H + B); // expected-error {{mixing}}

  H = float(B) + H;
  B = B + B * 2 - 1.5f;
  B = B + *Storage;
}

template <class T>
T add(T X, _Float16 H) {
  return float(X + H); // expected-error {{mixing}}
}
template __bf16 add(__bf16, _Float16);
template float add(float, _Float16);

void take(BF16s);
Halves vectors(BF16s B, Halves H) {
  B = H;         // expected-error {{implicit conversion from 'Halves' (vector of 4 '_Float16' values) to 'BF16s' (vector of 4 '__bf16' values) reinterprets the bits}}
  take(H);       // expected-error {{use __builtin_convertvector}}
  (void)(B + H); // expected-error {{reinterprets}}
  B += H;        // expected-error {{reinterprets}}

  B = (BF16s)H;
  B = __builtin_convertvector(H, BF16s);
  Shorts Bits = B;
  return B; // expected-error {{reinterprets}}
}

// A user cannot change a system header.
# 1 "library.h" 3
inline float library(__bf16 B, _Float16 H, Halves V) {
  take(V);
  return B + H;
}
