// The operation on panels, for each X(A, B, C) in TYPES.
#include "case.h"

#define TYPE_F16 _Float16
#define TYPE_BF16 __bf16
#define TYPE_F32 float
#define TYPE_F64 double
#define TYPE_S8 signed char
#define TYPE_U8 unsigned char
#define TYPE_S16 short
#define TYPE_U16 unsigned short
#define TYPE_S32 int

#define X(A, B, C)                                                             \
  static void A##B(int m, int n, int steps, void *a, void *b, void *c,         \
                   const ptrdiff_t *s, int alpha, int beta) {                  \
    __builtin_matrix_panels(m, n, steps, (TYPE_##A *)a, s[0], s[1],            \
                            (TYPE_##B *)b, s[2], s[3], (TYPE_##C *)c, s[4],    \
                            alpha, beta);                                      \
  }
TYPES
#undef X

#define X(A, B, C) {#A " " #B " " #C, A, B, C, A##B},
const struct panel_case panel_cases[] = {TYPES};
const int panel_case_count = sizeof panel_cases / sizeof *panel_cases;
