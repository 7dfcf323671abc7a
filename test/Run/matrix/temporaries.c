// Statements on matrices far larger than the stack, where the C library's allocator is off limits.
// DEFINE: %{run} = %s -o %t && (ulimit -s 256 && %t)
// RUN: %clang -O0 %{run}
// RUN: %clang -O2 %{run}
// RUN: %clang -O2 -fno-builtin -fexceptions -march=native %{run}
#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>

enum { N = 512 };
typedef float M __attribute__((matrix_type(N, N)));
static M a, b, c;
static volatile int yes = 1;

// The program's own, with the arguments the other way round.
__attribute__((used)) static void *aligned_alloc(unsigned long size,
                                                 unsigned long alignment) {
  __builtin_trap();
}

__attribute__((noinline)) M twice(const M *x) { return *x + *x; }
__attribute__((noinline)) M less(M x, M y) { return x - y; }

__attribute__((noinline)) void either(M *z, const M *x, const M *y) {
  *z = yes ? __builtin_matrix_multiply_add(*x, __builtin_matrix_transpose(*y),
                                           *z)
           : *x + *y;
}

static void on_signal(int number) { c = __builtin_matrix_transpose(c); }

static jmp_buf place;
static float jump(void) {
  if (yes)
    longjmp(place, 1);
  return 1;
}
static float leave(void) {
  if (yes)
    pthread_exit(0);
  return 1;
}
__attribute__((noinline)) void abandon(M *x, float (*scale)(void)) {
  *x = (*x + b) * scale();
}
static void *in_thread(void *unused) { return abandon(&c, leave), unused; }

static long megabytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

int main(void) {
  a = a + 1.f;
  b = twice(&a), b = twice(&b), b = twice(&b), b = less(b, a),
  b = less(twice(&b), b);
  assert(b[N - 1][N - 1] == 7);
  either(&c, &a, &b);
  either(&a, &a, &a);
  assert(c[3][N - 1] == 7 * N && a[N - 1][5] == N + 1);

  c[0][1] = 5;
  signal(SIGUSR1, on_signal);
  raise(SIGUSR1);
  assert(c[1][0] == 5);

  // Each of these leaves a megabyte behind, which the next must take over.
  long before = megabytes();
  for (volatile int i = 0; i < 200; ++i) {
    if (!setjmp(place))
      abandon(&c, jump);
    pthread_t thread;
    pthread_create(&thread, 0, in_thread, 0);
    pthread_join(thread, 0);
  }
  assert(megabytes() - before < 16 && c[1][0] == 5);
}
