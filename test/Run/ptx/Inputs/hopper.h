// Hopper's instructions, as kernels write them.

#include <cuda.h>

#define DEVICE __device__ __forceinline__
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define SHARED(p) "r"(unsigned(__cvta_generic_to_shared(p)))

using Barrier = uint64_t;

DEVICE void init(Barrier &b, int count) {
  PTX("mbarrier.init.shared.b64 [%0], %1;", SHARED(&b), "r"(count));
}
DEVICE void arrive(Barrier &b) {
  PTX("mbarrier.arrive.shared.b64 _, [%0];", SHARED(&b));
}
DEVICE void arrive(Barrier &b, int rank) {
  PTX("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
      "mbarrier.arrive.shared::cluster.b64 _, [there]; }",
      SHARED(&b), "r"(rank));
}
DEVICE void expect(Barrier &b, int bytes) {
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", SHARED(&b),
      "r"(bytes));
}
DEVICE void wait(Barrier &b, int parity) {
  PTX("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; "
      "@!p bra again; }",
      SHARED(&b), "r"(parity));
}
DEVICE void fence_proxy() { PTX("fence.proxy.async;"); }
DEVICE void cluster_sync() {
  PTX("barrier.cluster.arrive; barrier.cluster.wait;");
}

DEVICE void load(void *to, const CUtensorMap &map, int x, int y, Barrier &b) {
  PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::"
      "bytes"
      " [%0], [%1, {%2, %3}], [%4];",
      SHARED(to), "l"(&map), "r"(x), "r"(y), SHARED(&b));
}
DEVICE void multicast(void *to, const CUtensorMap &map, int x, int y,
                      Barrier &b, short ranks) {
  PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::"
      "bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;",
      SHARED(to), "l"(&map), "r"(x), "r"(y), SHARED(&b), "h"(ranks));
}
DEVICE void store(const CUtensorMap &map, int x, int y, const void *from) {
  PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], "
      "[%3];"
      "cp.async.bulk.commit_group;",
      "l"(&map), "r"(x), "r"(y), SHARED(from));
}

DEVICE void wgmma_fence() { PTX("wgmma.fence.sync.aligned;"); }
DEVICE void wgmma_commit() { PTX("wgmma.commit_group.sync.aligned;"); }
template <int Pending = 0> DEVICE void wgmma_wait() {
  PTX("wgmma.wait_group.sync.aligned %0;", "n"(Pending));
}

// The sums of m64n8, and A in registers.
struct Sums {
  float x[4] = {};
  DEVICE void pin() {
    asm volatile("" : "+f"(x[0]), "+f"(x[1]), "+f"(x[2]), "+f"(x[3])::"memory");
  }
};
#define SUMS "+f"(d.x[0]), "+f"(d.x[1]), "+f"(d.x[2]), "+f"(d.x[3])
#define WGMMA                                                                  \
  "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, "

template <int Transposed = 0>
DEVICE void wgmma(Sums &d, uint64_t a, uint64_t b) {
  asm volatile(WGMMA "%4, %5, 1, 1, 1, %6, %6;"
               : SUMS
               : "l"(a), "l"(b), "n"(Transposed));
}
template <int Transposed = 0, int Sign = 1>
DEVICE void wgmma(Sums &d, uint4 a, uint64_t b) {
  asm volatile(WGMMA "{%4, %5, %6, %7}, %8, 1, %10, 1, %9;"
               : SUMS
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b),
                 "n"(Transposed), "n"(Sign));
}

// Of rows of 128 bytes, swizzled.
DEVICE uint64_t describe(const void *tile) {
  return (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 64ULL << 32 |
         1ULL << 62;
}

inline CUresult encode(
    CUtensorMap &map, void *data, uint64_t width, uint64_t height,
    uint64_t stride, unsigned box_width, unsigned box_height, int swizzle = 0,
    CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, int fill = 0) {
  uint64_t sizes[] = {width, height};
  unsigned box[] = {box_width, box_height}, steps[] = {1, 1};
  return cuTensorMapEncodeTiled(
      &map, type, 2, data, sizes, &stride, box, steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(swizzle),
      CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(fill));
}
