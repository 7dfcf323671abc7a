// A program with many kernels, of which its argument picks one; see cases.py.

#include "expect.h"

constexpr int W = warpSize;
constexpr uint64_t everyone = ~0ULL >> (64 - W);

struct Case {
  const char *name;
  void (*kernel)(int *, float *, float *);
  int blocks, threads;
  Case *next = last;
  static inline Case *last;
};

// `g` is zeroed. Nothing has written `fresh` or the managed `untouched`.
#define CASE(name, blocks, threads)                                            \
  __global__ void name(int *g, float *fresh, float *untouched);                \
  Case name##_case{#name, name, blocks, threads};                              \
  Case *name##_link = Case::last = &name##_case;                               \
  __global__ void name(int *g, float *fresh, float *untouched)

#define T int(threadIdx.x)
#define B int(blockIdx.x)

int main(int argc, char **argv) {
  constexpr int count = 1 << 18;
  int *g;
  float *fresh;
  EXPECT(!cudaMalloc(&g, count * sizeof *g) &&
         !cudaMemset(g, 0, count * sizeof *g));
  EXPECT(!cudaMalloc(&fresh, count * sizeof *fresh));
#ifdef PREPARE
  PREPARE(g);
#endif
  for (Case *c = Case::last; c; c = c->next)
    if (argc == 1)
      puts(c->name);
    else if (!strcmp(argv[1], c->name))
      c->kernel<<<c->blocks, c->threads>>>(g, fresh, managed<float>(count));
  return cudaGetLastError();
}
