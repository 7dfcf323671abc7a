// What the drivers share: numbers of any type, and memory between unreadable pages.
#include "case.h"
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef __wasm__
#include <signal.h>
#include <sys/mman.h>
#endif

enum { PAGE = 65536, ARENA = 16 * PAGE };
static const size_t sizes[] = {2, 2, 4, 8, 1, 1, 2, 2, 4, 4, 8};
static const char *running;

// A number of either kind; integers wrap.
typedef struct {
  double real;
  uint64_t whole;
} number;

static number times(number x, number y) {
  return (number){x.real * y.real, x.whole * y.whole};
}
static number plus(number x, number y) {
  return (number){x.real + y.real, x.whole + y.whole};
}
static number of(int x) { return (number){x, (uint64_t)x}; }

// Not every target has _Float16, or the library functions that convert it.
static double from_half(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31 ? fraction ? NAN : INFINITY
                : exponent     ? ldexp(1024 + fraction, exponent - 25)
                               : ldexp(fraction, -24);
  return bits >> 15 ? -size : size;
}

static uint16_t to_half(double x) {
  uint16_t sign = signbit(x) ? 0x8000 : 0;
  if (!(fabs(x) < 65520))
    return sign | (isnan(x) ? 0x7e00 : 0x7c00);
  int exponent = fabs(x) < 0x1p-14 ? -14 : ilogb(x);
  return sign |
         (((exponent + 14) << 10) + (int)rint(ldexp(fabs(x), 10 - exponent)));
}

#define READ(T)                                                                \
  ({                                                                           \
    T x;                                                                       \
    memcpy(&x, p, sizeof x);                                                   \
    x;                                                                         \
  })
static number get(enum type type, const char *p) {
  switch (type) {
  case F16:
    return (number){from_half(READ(uint16_t)), 0};
  case BF16: {
    uint32_t bits = (uint32_t)READ(uint16_t) << 16;
    p = (char *)&bits;
    return (number){READ(float), 0};
  }
  case F32:
    return (number){READ(float), 0};
  case F64:
    return (number){READ(double), 0};
  case S8:
    return of(READ(int8_t));
  case U8:
    return of(READ(uint8_t));
  case S16:
    return of(READ(int16_t));
  case U16:
    return of(READ(uint16_t));
  case S32:
    return of(READ(int32_t));
  case U32:
    return (number){0, READ(uint32_t)};
  default:
    return (number){0, READ(uint64_t)};
  }
}

static void put(enum type type, char *p, number x) {
  uint16_t half = to_half(x.real);
  float single = (float)x.real;
  uint32_t bits;
  memcpy(&bits, &single, 4);
  uint16_t brain =
      isnan(single) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  const void *sources[] = {&half, &brain, &single, &x.real};
  memcpy(p, type <= F64 ? sources[type] : &x.whole, sizes[type]);
}

static uint64_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 32;
}

// Floats are small integers, so that a sum is exact in any order. Integers take any value, and
// often their least or greatest.
static number any(enum type type) {
  uint64_t top = 1ull << (8 * sizes[type] - 1), edges[] = {top, top - 1, -1ull};
  return (number){(int)(next() % 7) - 3,
                  next() % 4 ? next() : edges[next() % 3]};
}

static int differ(number x, number y) {
  return x.whole != y.whole ||
         (x.real != y.real && !(isnan(x.real) && isnan(y.real)));
}

#ifdef __wasm__
// WebAssembly cannot protect a page.
static char *new_arena(void) { return aligned_alloc(PAGE, ARENA); }
#else
static void report_fault(int signal) {
  printf("%s: signal %d\n", running, signal);
  exit(1);
}

static char *new_arena(void) {
  signal(SIGSEGV, report_fault);
  char *arena = (char *)mmap(0, ARENA + 2 * PAGE, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
                PAGE;
  mprotect(arena, ARENA, PROT_READ | PROT_WRITE);
  return arena;
}
#endif
