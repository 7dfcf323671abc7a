// On a target without the type, Clang's error is the only outcome.
// DEFINE: %{check} = %clang -fenable-matrix -S -o /dev/null -Xclang -verify %s
// RUN: %{check} --target=wasm32
// RUN: %{check} --target=wasm32 -x c++ -fplugin-arg-tessera-bf16-mangling=DF16b
// RUN: %{check} --target=powerpc64le-linux-gnu -O2
// RUN: %{check} --target=i386-linux-gnu -mno-sse2 -x c++

// expected-error@+1 {{__bf16 is not supported on this target}}
typedef __bf16 Four __attribute__((ext_vector_type(4)));
typedef __fp16 Halves __attribute__((vector_size(8)));

// expected-error@+1 {{__bf16 is not supported on this target}}
typedef __bf16 Input __attribute__((matrix_type(32, 32)));
typedef float Tile __attribute__((matrix_type(32, 32)));
void step(Tile *C, const Input *A) { *C = __builtin_matrix_multiply_add(*A, *A, *C); }

void mix(Four *V, Halves *H, __fp16 *Storage) {
  __bf16 B = *Storage; // expected-error {{__bf16 is not supported on this target}}
  *Storage += B;
  *H = __builtin_convertvector(*V, Halves);
}
