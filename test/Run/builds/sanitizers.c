// Right programs stay quiet.
// DEFINE: %{both} = %config -g -fsanitize=address,undefined -fno-sanitize-recover=all
// RUN: clang %{both} -O0 %S/Inputs/main.c -o %t && %t
// RUN: clang %{both} -O2 %S/Inputs/main.c -o %t && %t
// RUN: clang++ %{both} -O1 -x c++ %S/Inputs/tile.cu -o %t && %t

// An operand or result that is one element short is caught.
// DEFINE: %{flags} =
// DEFINE: %{short} = clang %config -fsanitize=address %{flags} %s -o %t && %t none \
// DEFINE:   && for operand in a b c d; do \
// DEFINE:     not env ASAN_OPTIONS=symbolize=0 %t $operand 2>&1 | FileCheck %s || exit 1; done
// REDEFINE: %{flags} = -DN=3 -O2
// RUN: %{short}
// REDEFINE: %{flags} = -DN=23 -O0
// RUN: %{short}
// REDEFINE: %{flags} = -DN=23 -O2
// RUN: %{short}
// REDEFINE: %{flags} = -DN=23 -O2 -march=native
// RUN: %{short}
// REDEFINE: %{flags} = -DN=23 -O2 -march=native -DSTOCK
// RUN: %{short}
// CHECK: ERROR: AddressSanitizer: {{heap-buffer-overflow|unknown-crash}}

#include <stdlib.h>

typedef float matrix __attribute__((matrix_type(N, N)));

__attribute__((noinline)) void product(matrix *a, matrix *b, matrix *c,
                                       matrix *d) {
#ifdef STOCK
  *d = *a * *b + *c;
#else
  *d = __builtin_matrix_multiply_add(*a, *b, *c);
#endif
}

static matrix *volatile kept[4];

int main(int argc, char **argv) {
  for (int i = 0; i < 4; ++i)
    kept[i] = calloc(N * N - (argv[1][0] == 'a' + i), sizeof(float));
  product(kept[0], kept[1], kept[2], kept[3]);
  for (int i = 0; i < 4; ++i)
    free(kept[i]);
}
