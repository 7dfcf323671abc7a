// Blackwell's instructions, as kernels write them.

#include "hopper.h"

#define ONE ".cta_group::1"
#define TWO ".cta_group::2"
#define ALLOCATE(group, slot, columns)                                         \
  PTX("tcgen05.alloc" group ".sync.aligned.shared::cta.b32 [%0], %1;",         \
      SHARED(&slot), "r"(columns))
#define FREE(group, address, columns)                                          \
  PTX("tcgen05.dealloc" group ".sync.aligned.b32 %0, %1;", "r"(address),       \
      "r"(columns))

DEVICE void fence_before() { PTX("tcgen05.fence::before_thread_sync;"); }
DEVICE void fence_after() { PTX("tcgen05.fence::after_thread_sync;"); }
DEVICE void fenced_sync() { fence_before(), __syncthreads(), fence_after(); }
DEVICE void wait_ld() { PTX("tcgen05.wait::ld.sync.aligned;"); }
DEVICE void wait_st() { PTX("tcgen05.wait::st.sync.aligned;"); }
DEVICE void commit(Barrier &b) {
  PTX("tcgen05.commit" ONE ".mbarrier::arrive::one.shared::cluster.b64 [%0];",
      SHARED(&b));
}

// Each thread has the lane of its number.
DEVICE unsigned own(unsigned address) {
  return address + (threadIdx.x % 128 / 32 << 21);
}
template <class T = float> DEVICE T ld(unsigned address) {
  unsigned x;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];"
               : "=r"(x)
               : "r"(own(address)));
  return __builtin_bit_cast(T, x);
}
template <class T> DEVICE void st(unsigned address, T x) {
  PTX("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};", "r"(own(address)),
      "r"(__builtin_bit_cast(unsigned, x)));
}

DEVICE uint64_t describe5(const void *tile) {
  return describe(tile) | 1ULL << 46;
}

// f16 into f32.
constexpr unsigned shape(int m, int n) { return m << 20 | n << 14 | 16; }
#define MMA(a)                                                                 \
  "{ .reg .pred p; setp.ne.b32 p, %4, 0; tcgen05.mma" ONE                      \
  ".kind::f16 [%0], " a ", %2, %3, p; }"
DEVICE void mma(unsigned d, uint64_t a, uint64_t b, unsigned how, int adds) {
  PTX(MMA("%1"), "r"(d), "l"(a), "l"(b), "r"(how), "r"(adds));
}
DEVICE void mma(unsigned d, unsigned a, uint64_t b, unsigned how, int adds) {
  PTX(MMA("[%1]"), "r"(d), "r"(a), "l"(b), "r"(how), "r"(adds));
}
