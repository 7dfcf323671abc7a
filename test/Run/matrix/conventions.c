// Two objects agree on how a matrix is passed, or do not link.
// REQUIRES: host-x86_64
// DEFINE: %{stock} = clang -fenable-matrix -Wno-psabi -O1 -c %s
// DEFINE: %{ours} = %clang -Wno-psabi -O1 -c %s
// DEFINE: %{link} = clang %t.callee.o %t.caller.o -o %t

// A pointer to a function has Clang's convention, whoever compiled either side.
// RUN: %{stock} -DCALLEE -DR=33 -o %t.callee.o && %{ours} -DR=33 -o %t.caller.o && %{link} && %t
// RUN: %{ours} -DCALLEE -DR=33 -o %t.callee.o && %{stock} -DR=33 -o %t.caller.o && %{link} && %t
// RUN: %{stock} -DCALLEE -DR=16 -o %t.callee.o && %{ours} -DR=16 -DDIRECT -o %t.caller.o && %{link} && %t

// A direct call passes a large matrix by address, to an entry that stock Clang does not make.
// RUN: %{stock} -DCALLEE -DR=33 -o %t.callee.o && %{ours} -DR=33 -DDIRECT -o %t.caller.o
// RUN: not %{link} 2>&1 | FileCheck %s --check-prefix=ENTRY
// ENTRY: undefined reference to {{.}}corner__tessera

// The registers are as wide as -march allows.
// RUN: %{ours} -DCALLEE -DR=1 -march=haswell -o %t.callee.o && %{ours} -DR=1 -DDIRECT -o %t.caller.o
// RUN: not %{link} 2>&1 | FileCheck %s --check-prefix=WIDTH
// WIDTH: multiple definition of {{.}}corner.passes_matrices_by_value.needs_one_march
// RUN: %{ours} -DR=1 -DDIRECT -march=znver2 -o %t.caller.o && %{link}
// RUN: %{ours} -DR=1 -DMIXED -gline-tables-only -o /dev/null -Xclang -verify

typedef float Matrix __attribute__((matrix_type(R, 32)));
typedef float Corner(Matrix, float);
Corner corner, *find(void);

// No matrix, so the symbol and the convention are Clang's.
typedef char Bytes __attribute__((vector_size(2048)));
Bytes seven(void);

#if defined CALLEE
float corner(Matrix x, float by) { return x[R - 1][31] * by + x[0][0]; }
Corner *find(void) { return corner; }
Bytes seven(void) { return (Bytes){7}; }
#elif defined MIXED
__attribute__((target("avx"), noinline)) float corner(Matrix x, float by) {
  return x[0][31] * by;
}
float call(Matrix *x) {
  // expected-error@+1 {{in 128-bit registers, but 'corner' is also defined or called with 256-bit}}
  return corner(*x, 2);
}
#else
#ifdef DIRECT
#define find() corner
#endif
int main(void) {
  static Matrix x;
  x[0][0] = 1, x[R - 1][31] = 3;
  return find()(x, 2) != 7 || seven()[0] != 7;
}
#endif
