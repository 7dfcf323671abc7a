// mma.sync on narrow formats, as inline PTX and as LLVM's intrinsics. -DKINDS
// adds those of sm_120a.

#include "narrow.h"

struct Sums {
  float x, y, z, w;
};

// clang-format off
#define WORDS2(r) "r"(r.at<int>(0)), "r"(r.at<int>(1))
#define WORDS4(r) WORDS2(r), "r"(r.at<int>(2)), "r"(r.at<int>(3))
// The sums are %0 to %3, A starts at %4 and B at %8, and the scales are %10 and %11.
#define PTX(form, operands) ({ \
    int4 d = c; \
    asm("mma.sync.aligned." form " " operands ";" : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w) \
        : WORDS4(a), WORDS2(b), "r"(int(sa)), "r"(int(sb))); \
    d; })
#define SUMS4 "{%0, %1, %2, %3}"
#define SMALL "{%0, %1}, {%4}, {%8}, {%0, %1}"
#define SHORT SUMS4 ", {%4, %5}, {%8}, " SUMS4
#define LONG SUMS4 ", {%4, %5, %6, %7}, {%8, %9}, " SUMS4
#define HALVES "{%0, %1}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1}"

#define ROWS(shape, block) "SM120_" #shape "_TN_VS" #block
#define SCALED(expression, rows, S, A, byteA, threadA, B, byteB, threadB) \
  CHECK_NARROW(expression, rows, f32, {rows, A, rows, S, byteA, threadA}, {rows, B, rows, S, byteB, threadB})
#define SCALED_PTX(form, rows, S, A, byteA, threadA, B, byteB, threadB) \
  SCALED(PTX(form, LONG ", %10, {" #byteA ", " #threadA "}, %11, {" #byteB ", " #threadB "}"), \
         rows, S, A, byteA, threadA, B, byteB, threadB)

// Clang has no builtins for these, so they are declared by their IR names.
#define TYPES int, int, int, int, int, int, float, float, float, float
#define VALUES a.at<int>(0), a.at<int>(1), a.at<int>(2), a.at<int>(3), b.at<int>(0), b.at<int>(1), \
               c.at<float>(0), c.at<float>(1), c.at<float>(2), c.at<float>(3)
#define SCALES int, short, short, int, short, short
__device__ Sums fp8(TYPES) asm("llvm.nvvm.mma.m16n8k32.row.col.f32.e4m3.e5m2.f32");
__device__ Sums mixed(TYPES) asm("llvm.nvvm.mma.m16n8k32.row.col.kind.f8f6f4.f32.e2m1.e4m3.f32");
__device__ Sums mxfp8(TYPES, SCALES)
    asm("llvm.nvvm.mma.block.scale.m16n8k32.row.col.mxf8f6f4.f32.e4m3.e5m2.f32.ue8m0");
__device__ Sums mxfp4(TYPES, SCALES)
    asm("llvm.nvvm.mma.block.scale.m16n8k64.row.col.mxf4.scale.2x.f32.e2m1.e2m1.f32.ue8m0");
__device__ Sums nvfp4(TYPES, SCALES)
    asm("llvm.nvvm.mma.block.scale.m16n8k64.row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3");

void checkAll() {
  const char *bytes = "SM89_16x8x32_F32E4M3E4M3F32_TN";
  CHECK_PLAIN(PTX("m8n8k32.row.col.s32.s4.u4.s32", SMALL), "SM80_8x8x32_S32S4S4S32_TN", s4, u4, s32)
  CHECK_PLAIN(PTX("m16n8k32.row.col.s32.u4.s4.s32", SHORT), "SM80_16x8x32_S32S4S4S32_TN", u4, s4, s32)
  CHECK_PLAIN(PTX("m16n8k64.row.col.satfinite.s32.s4.s4.s32", LONG), "SM80_16x8x64_S32S4S4S32_TN", s4, s4, s32)
  CHECK_PLAIN(PTX("m16n8k16.row.col.f32.e5m2.e4m3.f32", SHORT), "mma.m16n8k16.fp8", e5m2, e4m3, f32)
  CHECK_PLAIN(PTX("m16n8k32.row.col.f16.e4m3.e4m3.f16", HALVES), bytes, e4m3, e4m3, f16)
  CHECK_PLAIN(fp8(VALUES), bytes, e4m3, e5m2, f32)
#ifdef KINDS
  const char *kind = "SM120_16x8x32_TN";
  CHECK_PLAIN(PTX("kind::f8f6f4.m16n8k32.row.col.f16.e5m2.e2m1.f16", HALVES), kind, e5m2, e2m1InByte, f16)
  CHECK_PLAIN(mixed(VALUES), kind, e2m1InByte, e4m3, f32)
  SCALED_PTX("kind::mxf8f6f4.block_scale.scale_vec::1X.m16n8k32.row.col.f32.e2m1.e4m3.f32.ue8m0",
             ROWS(16x8x32, 32), e8m0, e2m1InByte, 3, 1, e4m3, 1, 2)
  SCALED_PTX("kind::mxf4nvf4.block_scale.scale_vec::2X.m16n8k64.row.col.f32.e2m1.e2m1.f32.ue8m0",
             ROWS(16x8x64, 32), e8m0, e2m1, 0, 0, e2m1, 2, 3)
  SCALED(mxfp8(VALUES, sa, 1, 0, sb, 2, 1), ROWS(16x8x32, 32), e8m0, e4m3, 1, 0, e5m2, 2, 1)
  SCALED(mxfp4(VALUES, sa, 2, 1, sb, 0, 0), ROWS(16x8x64, 32), e8m0, e2m1, 2, 1, e2m1, 0, 0)
  SCALED(nvfp4(VALUES, sa, 0, 1, sb, 0, 3), ROWS(16x8x64, 16), e4m3, e2m1, 0, 1, e2m1, 0, 3)
#endif
}
// clang-format on
