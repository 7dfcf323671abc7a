// Runs generated kernels against a plain reference. Built without Tessera.
//
// Floating-point inputs are small integers, so that a sum is exact in any order. Every operand
// is placed against an unreadable page, at its end and then at its start, and the result is made
// to overlap each operand in turn. Bytes between a strided matrix's columns must not change.
#include "numbers.h"

static char *arenas[4];

static size_t bytes(struct operand o) {
  return ((size_t)o.stride * (o.columns - 1) + o.rows) * sizes[o.type];
}

static char *at(struct operand o, char *base, int row, int column) {
  return base +
         (o.transposed ? row * o.stride + column : column * o.stride + row) *
             sizes[o.type];
}

// Gaps are NaN.
static void fill(struct operand o, char *base, int special) {
  memset(base, 0xff, bytes(o));
  o.transposed = 0;
  for (int j = 0; j < o.columns; ++j)
    for (int i = 0; i < o.rows; ++i)
      put(o.type, at(o, base, i, j), any(o.type));
  if (special)
    put(o.type, at(o, base, o.rows - 1, o.columns - 1),
        (number){next() % 2 ? NAN : INFINITY, 0});
}

static number *unpack(struct operand o, char *base, int rows, int columns) {
  number *result = malloc(sizeof(number) * rows * columns);
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i)
      result[j * rows + i] = get(o.type, at(o, base, i, j));
  return result;
}

static void reference(const struct test_case *t, char *const p[4], char *out) {
  number *a = unpack(t->a, p[0], t->m, t->k),
         *b = unpack(t->b, p[1], t->k, t->n);
  for (int j = 0; j < t->n; ++j)
    for (int i = 0; i < t->m; ++i) {
      number c = get(t->c.type, at(t->c, p[2], i, j)), product = of(0);
      for (int k = 0; k < t->k; ++k)
        product = plus(product, times(a[k * t->m + i], b[j * t->k + k]));
      number sum = plus(times(of(t->beta), c),
                        times(of(t->alpha * t->repeats), product));
      sum = times(of(t->gamma), sum);
      put(t->d.type, at(t->d, out, i, j),
          t->subtracts ? plus(sum, times(of(-1), c)) : sum);
    }
  free(a);
  free(b);
}

// `over` is the operand that the result overlaps, `shift` elements on, or -1.
static int run(const struct test_case *t, int at_end, int special, int over,
               int shift) {
  const struct operand o[] = {t->a, t->b, t->c, t->d};
  char *p[4];
  size_t strides[4], size = sizes[t->d.type];
  for (int i = 3; i >= 0; --i) {
    p[i] = arenas[i] + (at_end ? ARENA - bytes(o[i]) : 0);
    strides[i] = o[i].stride;
    fill(o[i], p[i], special);
  }
  if (over >= 0)
    p[3] = p[over] + shift * size;
  char *wanted = memcpy(malloc(bytes(t->d)), p[3], bytes(t->d));
  reference(t, p, wanted);
  t->kernel(p[0], p[1], p[2], p[3], strides, t->repeats);

  int failed = 0;
  for (size_t i = 0; i < bytes(t->d) && !failed; i += size) {
    number x = get(t->d.type, p[3] + i), y = get(t->d.type, wanted + i);
    failed = differ(x, y);
    if (failed)
      printf("%s: element %zu is %g/%lld, not %g/%lld (overlap %d+%d, special "
             "%d)\n",
             t->name, i / size, x.real, (long long)x.whole, y.real,
             (long long)y.whole, over, shift, special);
  }
  free(wanted);
  return failed;
}

int main(void) {
  for (int i = 0; i < 4; ++i)
    arenas[i] = new_arena();
  int failures = 0;
  for (const struct test_case *t = cases; t != cases + case_count; ++t) {
    running = t->name;
    int failed = run(t, 1, 0, -1, 0) || run(t, 0, 1, -1, 0);
    for (int over = 0; over < 3 && t->may_overlap && !failed; ++over)
      failed = run(t, 0, 0, over, 0) || run(t, 0, 0, over, 1 + next() % 5);
    failures += failed;
  }
  printf("%d cases, %d wrong\n", case_count, failures);
  return failures != 0;
}
