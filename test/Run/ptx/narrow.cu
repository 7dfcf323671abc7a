// What goes with narrow formats: packed sums in memory, and the mistakes in
// their use. ../sim/narrow_* check the products and conversions themselves.
// REQUIRES: clang-20+
// RUN: %cases --arch=sm_120a
// RUN: not tessera-sim --arch=sm_120 %s -- scale_is_nan 2>&1 | FileCheck %s
// CHECK: PTX's 'mma.sync.aligned.kind::mxf4.block_scale{{.*}}' with these operands on sm_120 is not modelled

#include "../sim/Inputs/cases.h"

CASE(packed_sums, 1, 32) {
  float2 old;
  asm volatile("red.global.add.v4.f32 [%2], {%3, %4, %4, %3};"
               "atom.global.add.v2.f32 {%0, %1}, [%2 + 16], {%3, %4};"
               "red.global.add.noftz.bf16x2 [%2 + 24], %5;"
               : "=f"(old.x), "=f"(old.y)
               : "l"(g), "f"(1.0f), "f"(2.0f), "r"(0x40003f80)
               : "memory");
  __syncthreads();
  const float sums[] = {32, 64, 64, 32, 32, 64};
  EXPECT(((float *)g)[T % 6] == sums[T % 6]);
  EXPECT(old.x < 32 && old.y < 64 && g[6] == 0x42804200);
}

// Every element is 1. The selectors are A's.
__device__ float product(int scales, short byte, short thread) {
  float4 d = {};
  asm("mma.sync.aligned.kind::mxf4.block_scale.m16n8k64.row.col.f32.e2m1.e2m1."
      "f32.ue8m0 {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4},"
      "{%0, %1, %2, %3}, %5, {%6, %7}, %8, {0, 0};"
      : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
      : "r"(0x22222222), "r"(scales), "h"(byte), "h"(thread), "r"(0x7f7f));
  return d.x;
}

CASE(other_lanes_are_ignored, 1, 32) {
  int scales = T % 4 < 2 ? ((int *)fresh)[0] : 0x807fffff;
  EXPECT(product(scales, 2, 1) == 96);
}

CASE(scale_is_nan, 1, 32) { EXPECT(isnan(product(0xff7f, 0, 0))); }

CASE(unwritten_scale, 1, 32) {                     // reports: unwritten
  fresh[1 + T] = product(((int *)fresh)[0], 0, 0); // here
}

CASE(odd_byte, 1, 32) {        // reports: no byte-id 1 with thread-id 0 for A
  fresh[T] = product(0, 1, 0); // here
}

CASE(selectors_differ, 1, 32) {    // reports: the same byte-id and thread-id
  fresh[T] = product(0, 0, T % 2); // here
}

#define TO_E2M1                                                                \
  "{ .reg .b8 both; cvt.rn.satfinite.e2m1x2.f32 both, %1, %2;"                 \
  "cvt.u32.u8 %0, both; }"
CASE(unwritten_nibble, 1, 1) {
  int both;
  asm(TO_E2M1 : "=r"(both) : "f"(fresh[0]), "f"(-3.0f));
  EXPECT((both & 15) == 13);
}

#define OVERFLOWS "cvt.rn.e4m3x2.f32 %0, 0f3f800000, 0f3f800000;"
CASE(must_saturate, 1, 1) {           // reports: 'cvt.rn.e4m3x2.f32'
  asm(OVERFLOWS : "=h"(*(short *)g)); // here
}
