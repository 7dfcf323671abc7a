// Code and stack stay small however large the matrices are.
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -march=x86-64-v4 -Werror -Wframe-larger-than=140000 -c %s -o %t.o
// DEFINE: %{small} = test $(llvm-size %t.o | awk 'NR == 2 { print $1 }') -lt 12288
// RUN: %{cc} -O0 -DN=255 && %{small}
// RUN: %{cc} -O0 -DN=32 -fenable-matrix && %{small}
// RUN: %{cc} -O3 -DN=255 && %{small}
// RUN: %{cc} -O3 -DN=127 && %{small}
// RUN: %{cc} -O3 -DN=1024 && %{small}
//
// Without a C library there is no heap.
// RUN: %clang -O2 -ffreestanding -DN=255 -S %s -o - | not grep aligned_alloc
typedef float m __attribute__((matrix_type(N, N)));
typedef int whole __attribute__((matrix_type(N, N)));

void product(m *d, float alpha, m *a, m *b, float beta, m *c) {
  *d = alpha * *a * __builtin_matrix_transpose(*b) + beta * *c;
}

// These have variables of their own on the stack.
#pragma clang diagnostic ignored "-Wframe-larger-than"
#if __clang_major__ >= 22
void no_product(m *d, whole *a) { *d = (m)(*a / 3) - *d + (m){}; }
#endif

m by_value(m a) { return a + a; }
