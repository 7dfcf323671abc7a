// Each misuse of the run-time half of <tessera/matrix.h> gets one error, which says what to do.
// RUN: %clangxx -std=c++17 -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#include <tessera/matrix.h>

using namespace tessera;

// clang-format off
void products(float *p, matrix_view<float> f, matrix_view<const float> constant, matrix_view<double> d,
              matrix_view<int> i, matrix_view<signed char> bytes, matrix_view<__bf16> brain,
              matrix_view<_Float16> half, matrix_view<bool> truth) {
  multiply(f, p, f);        // expected-error@*:* {{give a pointer to tessera::view}}
  multiply(constant, f, f); // expected-error@*:* {{which comes first, cannot be const}}
  multiply(truth, f, f);    // expected-error@*:* {{elements must be numbers}}
  multiply(f, d, d);        // expected-error@*:* {{cannot be summed in the result's type}}
  multiply(f, brain, half); // expected-error@*:* {{cannot be summed in the result's type}}
  multiply(i, bytes, i);    // expected-error@*:* {{cannot be summed in the result's type}}
  multiply(bytes, bytes, bytes); // expected-error@*:* {{cannot be summed in the result's type}}
  quantized(f, 1);          // expected-error@*:* {{takes a matrix of 8-bit integers}}
  quantized(bytes, 1, 0.5); // expected-error@*:* {{zero points must be integers}}
}

void weights(matrix_view<float> f, matrix_view<double> d, matrix_view<__bf16> brain, packed_weights<float> w,
             packed_weights<signed char> bytes, block_view<q4_0> four) {
  multiply(f, f, w);                    // expected-error@*:* {{or their 'transposed()' as B}}
  multiply(f, w, brain);                // expected-error@*:* {{cannot be wider than the other operand}}
  multiply(d, bytes, d);                // expected-error@*:* {{8-bit weights are multiplied by}}
  multiply(f, four, four.transposed()); // expected-error@*:* {{blocks are multiplied by}}
  multiply(f, w, w.transposed());       // expected-error@*:* {{only one operand can be packed}}
  packed_weights<signed char> unscaled(f); // expected-error@*:* {{weights must have the packed type}}
  packed_weights<int> wide;             // expected-error@*:* {{packed weights are 'float'}}
}

void builtins(float *f, double *d, void *v) {
  __builtin_matrix_panels(1, 1, 1, f, 0, 0, f, 0, 0, f, 0, 1);        // expected-error {{too few arguments}}
  __builtin_matrix_panels(1, 1, 1, v, 0, 0, f, 0, 0, f, 0, 1, 0);     // expected-error {{4th argument must point to numbers}}
  __builtin_matrix_panels(1, 1, 1, f, 0, 0, d, 0, 0, f, 0, 1, 0);     // expected-error {{cannot be summed in 'float'}}
  __builtin_matrix_panels(f, 1, 1, f, 0, 0, f, 0, 0, f, 0, 1, 0);     // expected-error {{1st argument must be of type}}
  __builtin_matrix_block_rows(1, 1, 8, f, 0, 0, f, 0, 0, f, 0, 1, 0); // expected-error {{cannot be summed}}
}
