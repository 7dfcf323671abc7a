// What generate.py tells driver.c about each kernel.
#include <stddef.h>

enum type { F16, BF16, F32, F64, S8, U8, S16, U16, S32, U32, S64 };

// A matrix as it lies in memory, before any transposition.
struct operand {
  enum type type;
  int rows, columns, stride, transposed;
};

// sum = beta * C; then, `repeats` times, sum += (alpha * A) * B;
// D = gamma * sum - (subtracts ? C : 0).
struct test_case {
  const char *name;
  void (*kernel)(void *a, void *b, void *c, void *d, const size_t *strides,
                 int repeats);
  int m, n, k;
  struct operand a, b, c, d;
  int alpha, beta, gamma, subtracts, repeats, may_overlap;
};

extern const struct test_case cases[];
extern const int case_count;

// What panels.c tells panels_driver.c about the operation on panels for one set of types.
struct panel_case {
  const char *name;
  enum type a, b, c;
  // The strides are those of A's panels and steps, B's steps and columns, and C's columns.
  void (*kernel)(int m, int n, int steps, void *a, void *b, void *c,
                 const ptrdiff_t *strides, int alpha, int beta);
};

extern const struct panel_case panel_cases[];
extern const int panel_case_count;
