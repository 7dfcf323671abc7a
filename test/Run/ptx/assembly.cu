// Inline PTX as libraries write it. test/fuzz/ptx.py checks the arithmetic.
// RUN: %cases --arch=sm_80
// RUN: %cases --arch=sm_90 -O0

#include "../sim/Inputs/cases.h"

CASE(loop_with_labels, 1, 4) {
  for (int round = 0; round < 2; ++round) {
    int sum;
    asm("{\n\t.reg .pred p; .reg .u32 i<2>; // A comment.\n"
        "  mov.u32 %0, 0; mov.u32 i1, %%tid.x;\n"
        "L%=: { .reg .u32 i1; mov.u32 i1, /* another */ 3; add.u32 %0, %0, i1; "
        "}\n"
        "  setp.ne.u32 p, i1, 0; sub.u32 i1, i1, 1;\n"
        "  @p bra.uni L%=;\n}"
        : "=r"(sum));
    EXPECT(sum == 3 * (T + 1));
  }
}

CASE(registers_across_statements, 1, 1) {
  int x;
  asm volatile("{ .reg .b32 kept;");
  asm volatile("mov.b32 kept, %0;" ::"r"(g[0] + 6));
  asm volatile("mul.lo.s32 %0, kept, (1 << 3) - 1; }" : "=r"(x));
  EXPECT(x == 42);
}

CASE(loads_and_stores, 1, 1) {
  alignas(16) __shared__ int s[4];
  int4 v = {-1, -1, -1, -1};
  int byte;
  asm volatile("st.global.v4.b32 [%0 + %1], {1, 2, 3, -4};" ::"l"(g), "n"(16)
               : "memory");
  asm volatile("{.reg.pred p; setp.ne.b32 p, %5, 0; @p "
               "ld.global.nc.L2::128B.v2.u32 {%0, %1}, [%4+-8];"
               "@!p ld.v2.u32 {%2, %3}, [%4 + 4000000];}"
               : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w)
               : "l"(g + 8), "r"(1)
               : "memory");
  EXPECT(v.x == 3 && v.y == -4 && v.z == -1);
  asm volatile("{ .reg .u64 wide; .reg .u32 narrow; cvta.to.shared.u64 wide, "
               "%1; cvt.u32.u64 narrow, wide;"
               "st.shared.u8 [narrow + 5], 0xfe; ld.shared.s8 %0, [wide + 5]; }"
               : "=r"(byte)
               : "l"(s)
               : "memory");
  EXPECT(byte == -2 && ((char *)s)[5] == -2);
}

CASE(atomics, 3, 32) {
  unsigned old;
  asm volatile("red.global.add.noftz.f16x2 [%1], %2; atom.acq_rel.gpu.inc.u32 "
               "%0, [%1 + 4], 999;"
               : "=r"(old)
               : "l"(g), "r"(0x40003c00)
               : "memory");
  EXPECT(old < 95 || (((_Float16 *)g)[0] == 96 && ((_Float16 *)g)[1] == 192));
}

CASE(warp, 1, 32) {
  unsigned below, votes, transposed;
  asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %%laneid, 2, 0, -1; "
               "vote.sync.ballot.b32 %1, !p, -1; }"
               "movmatrix.sync.aligned.m8n8.trans.b16 %2, %3;"
               : "=r"(below), "=r"(votes), "=r"(transposed)
               : "r"(T * 0x20002 + 0x10000));
  EXPECT(below == T - 2 * (T >= 2) && votes == 3);
  EXPECT(transposed == (T % 4 * 16 + T / 4) * 0x10001 + 0x80000);
}

CASE(named_barriers, 1, 64) {
  __shared__ int s;
  if (T == 32)
    s = 7;
  if (T >= 32) {
    asm volatile("bar.arrive %0, %1;" ::"r"(3), "n"(64) : "memory");
    asm volatile("exit;");
  }
  EXPECT(T < 32);
  asm volatile("barrier.cta.sync 3, 64;" ::: "memory");
  EXPECT(s == 7);
}

CASE(unreached, 1, 1) {
  if (g[0])
    asm volatile("this is no PTX");
}

CASE(arrival_orders_nothing_after_it, 1, 64) { // reports: race
  if (T == 0)
    g[0] = 1; // here
  if (T < 32)
    asm volatile("bar.sync 1, 64;" ::: "memory");
  else
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  if (T == 32)
    g[1] = g[0]; // here
}

CASE(misaligned, 1, 1) { // reports: needs 16-byte alignment
  asm volatile("st.global.v4.b32 [%0 + 8], {0, 0, 0, 0};" ::"l"(g)); // here
}

#define MAYBE "{ .reg .pred p; setp.ne.s32 p, %1, 0; @p ld.b32 %0, [%2]; }"
CASE(not_set, 1, 1) {                                      // reports: unwritten
  asm(MAYBE : "=f"(fresh[0]) : "r"(g[0]), "l"(fresh + 1)); // here
}

#define FETCH "tex.1d.v4.s32.s32 {%0, %0, %0, %0}, [%1, {%0}];"
CASE(unknown_instruction, 1, 1) {            // reports: 'tex.1d.v4.s32.s32'
  asm volatile(FETCH : "+r"(g[0]) : "l"(g)); // here
}

CASE(unknown_modifier, 1, 1) {                 // reports: 'add.blue.s32'
  asm("add.blue.s32 %0, %0, 1;" : "+r"(g[0])); // here
}

CASE(undeclared, 1, 1) { // reports: 'x' is not declared
  asm("{ .reg .b32 x; } mov.b32 %0, x;" : "=r"(g[0])); // here
}

CASE(no_semicolon, 1, 1) {           // reports: expected ';' but found the end
  asm("mov.b32 %0, 1" : "=r"(g[0])); // here
}
