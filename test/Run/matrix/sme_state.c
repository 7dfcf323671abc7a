// A product leaves SME's state as the ABI asks, from a caller in any mode. It needs none of the
// ABI's support routines, which Debian 12 lacks, even where the target has no SVE.
// REQUIRES: aarch64, clang-22+
// DEFINE: %{cc} = %clang --target=aarch64-linux-gnu -O2 -fplugin-arg-tessera-cpu-unit=matrix \
// DEFINE:   -Rpass=tessera %s -o %t
// RUN: %{cc} -march=armv8-a+sme -g -Xclang -verify && %run_aarch64 %t
// RUN: %{cc} -march=armv9-a+sme -DMODES -Xclang -verify=expected,modes && %run_aarch64 %t
#include <assert.h>
#include <stdint.h>
#include <string.h>

enum { N = 40, MAX_BYTES = 256 };
typedef float matrix __attribute__((matrix_type(N, N)));
static union {
  matrix whole;
  float at[N][N];
} a, b, c;
static const matrix zero;
#define PRODUCT c.whole = __builtin_matrix_multiply_add(a.whole, b.whole, zero)

static void expect_product(void) {
  for (int j = 0; j < N; ++j)
    for (int i = 0; i < N; ++i) {
      float sum = 0;
      for (int k = 0; k < N; ++k)
        sum += a.at[k][i] * b.at[j][k];
      assert(c.at[j][i] == sum);
      c.at[j][i] = -1;
    }
}

#define READ(name)                                                             \
  ({                                                                           \
    uint64_t value;                                                            \
    asm volatile("mrs %0, " name : "=r"(value)::"memory");                     \
    value;                                                                     \
  })

static _Alignas(16) unsigned char mine[MAX_BYTES * MAX_BYTES],
    saved[sizeof mine];
static long bytes;

#define EACH_SLICE(instruction, memory)                                        \
  for (long i = 0; i < bytes; ++i)                                             \
  asm volatile("mov x12, %0\n" instruction " za[w12, 0], [%1]" ::"r"(i),       \
               "r"(memory + i * bytes)                                         \
               : "x12", "memory")

__attribute__((noinline)) void plain(void) {
  PRODUCT; // expected-remark {{uses fmopa in SME tiles}}
}

#ifdef MODES
__attribute__((noinline)) void streaming(void) __arm_streaming {
  PRODUCT; // modes-remark {{uses fmopa in SME tiles}}
}
__attribute__((noinline)) void either(void) __arm_streaming_compatible {
  PRODUCT; // modes-remark {{uses fused multiply-add in scalable vectors}}
}
__attribute__((noinline)) void holding(void) __arm_streaming __arm_inout("za") {
  PRODUCT; // modes-remark {{uses fused multiply-add in scalable vectors}}
}
// Clang would refuse to call it from a function that has no state.
void holding_unchecked(void) __arm_streaming asm("holding");
static void (*volatile call_holding)(void) __arm_streaming = holding_unchecked;
__attribute__((noinline)) void either_streaming(void) __arm_streaming {
  either();
}
#endif

int main(void) {
  asm("rdsvl %0, #1" : "=r"(bytes));
  for (int i = 0; i < N * N; ++i) {
    a.at[i / N][i % N] = i % 7 - 3;
    b.at[i / N][i % N] = i % 11 - 4;
  }
  for (unsigned i = 0; i < sizeof mine; ++i)
    mine[i] = i % 251;

  plain();
  assert(READ("svcr") == 0);
  expect_product();

  // This caller's ZA is dormant, so the product must save it.
  _Alignas(16) struct {
    void *buffer;
    uint16_t slices, reserved[3];
  } block = {saved, bytes};
  asm volatile("smstart za" ::: "memory");
  EACH_SLICE("ldr", mine);
  asm volatile("msr tpidr2_el0, %0" ::"r"(&block) : "memory");
  plain();
  assert(READ("svcr") == 0 && READ("tpidr2_el0") == 0);
  assert(!memcmp(saved, mine, bytes * bytes));
  expect_product();

#ifdef MODES
  streaming();
  expect_product();
  either();
  expect_product();
  either_streaming();
  expect_product();

  memset(saved, 0, sizeof saved);
  asm volatile("smstart za" ::: "memory");
  EACH_SLICE("ldr", mine);
  call_holding();
  EACH_SLICE("str", saved);
  asm volatile("smstop za" ::: "memory");
  assert(!memcmp(saved, mine, bytes * bytes));
  expect_product();
#endif
}
