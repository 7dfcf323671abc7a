// Runs the operation on panels against a plain reference, on ragged extents and with each kind of
// stride. Built without Tessera. Every operand lies against an unreadable page, at its end or at
// its start. Gaps are NaN, and those of C must not change.
#include "numbers.h"

enum { PANEL = 64, MAX_STEPS = 512 };
static char *arenas[3];

static int up_to(int most) { return 1 + next() % most; }

// Mostly ragged; often a multiple of 16, or beside one.
static int extent(int most) {
  return next() % 3 ? up_to(most)
                    : 16 * up_to(most / 16) + (int)(next() % 3) - 1;
}

static int run(const struct panel_case *t, int m, int n, int steps) {
  int word = sizes[t->c], rows = PANEL / word, depth = word / sizes[t->a],
      k = steps * depth;
  // A is packed, or a column-major matrix of words. B is column-major; or, if a word is one term,
  // also row-major or neither.
  int is_packed = next() % 2, order = depth > 1 ? 0 : next() % 3,
      gap = next() % 3;
  ptrdiff_t s[] = {
      is_packed ? steps * PANEL : PANEL, is_packed ? PANEL : (m + gap) * word,
      order ? (order * n + gap) * word : word,
      order ? order * word : (steps + gap) * word, (m + gap) * word};
#define IN_A(i, term)                                                          \
  ((i) / rows * s[0] + (term) / depth * s[1] + (i) % rows * word +             \
   (term) % depth * sizes[t->a])
#define IN_B(term, j)                                                          \
  ((term) / depth * s[2] + (j) * s[3] + (term) % depth * sizes[t->b])
#define IN_C(i, j) ((i) * word + (j) * s[4])
  size_t bytes[] = {IN_A(m - 1, k - 1) + sizes[t->a],
                    IN_B(k - 1, n - 1) + sizes[t->b],
                    IN_C(m - 1, n - 1) + word};
  char *p[3];
  int at_end = next() % 4;
  for (int i = 0; i < 3; ++i)
    p[i] = memset(arenas[i] + (at_end ? ARENA - bytes[i] : 0), 0xff, bytes[i]);

  number *a = malloc(sizeof(number) * (m + n) * k), *b = a + m * k;
  for (int term = 0; term < k; ++term) {
    for (int i = 0; i < m; ++i) {
      put(t->a, p[0] + IN_A(i, term), any(t->a));
      a[i * k + term] = get(t->a, p[0] + IN_A(i, term));
    }
    for (int j = 0; j < n; ++j) {
      put(t->b, p[1] + IN_B(term, j), any(t->b));
      b[j * k + term] = get(t->b, p[1] + IN_B(term, j));
    }
  }
  // Where beta is zero, C stays NaN.
  int alpha = next() % 2 ? 1 : -3, beta = next() % 3;
  char *wanted = memset(malloc(bytes[2]), 0xff, bytes[2]);
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < m; ++i) {
      number sum = of(0), old = of(0);
      for (int term = 0; term < k; ++term)
        sum = plus(sum, times(a[i * k + term], b[j * k + term]));
      if (beta)
        put(t->c, p[2] + IN_C(i, j), old = any(t->c));
      put(t->c, wanted + IN_C(i, j),
          plus(times(of(alpha), sum), times(of(beta), old)));
    }

  t->kernel(m, n, steps, p[0], p[1], p[2], s, alpha, beta);
  int failed = 0;
  for (size_t i = 0; i < bytes[2] && !failed; i += word)
    if ((failed = differ(get(t->c, p[2] + i), get(t->c, wanted + i))))
      printf("%s, %dx%d in %d steps: row %d of column %d is wrong (alpha %d, "
             "beta %d, order %d)\n",
             t->name, m, n, steps, (int)(i % s[4] / word), (int)(i / s[4]),
             alpha, beta, order);
  free(a);
  free(wanted);
  return failed;
}

int main(void) {
  for (int i = 0; i < 3; ++i)
    arenas[i] = new_arena();
  int failures = 0;
  for (const struct panel_case *t = panel_cases;
       t != panel_cases + panel_case_count; ++t) {
    running = t->name;
    failures += run(t, 9, 9, MAX_STEPS);
    for (int i = 0; i < ROUNDS; ++i) {
      failures += run(t, up_to(20), up_to(14), up_to(9));
      // Just large enough for a tile unit.
      int m = 8 + extent(64) - 8 * (i % 2), n = 8 + extent(48) - 8 * (i % 2);
      int least = m < 8 || n < 8 ? 0 : 16 * 1024 / (m * n);
      failures += run(t, m, n, (least < 7 ? 7 : least) + up_to(12));
    }
  }
  printf("%d sets of types, %d wrong\n", panel_case_count, failures);
  return failures != 0;
}
