// The d16 bit and the number of data registers.
// REQUIRES: clang-22+
// DEFINE: %{compile} = %clang --target=amdgcn-amd-amdhsa -nogpulib -O2 -S %s -o %t.s
// DEFINE: %{check} = && %python %S/Inputs/summarise.py < %t.s \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not={{.+}} --check-prefixes
// RUN: %{compile} -mcpu=gfx700 %{check}=ALL,WIDE
// RUN: %{compile} -mcpu=gfx803 %{check}=ALL,D16,UNPACKED
// RUN: %{compile} -mcpu=gfx810 %{check}=ALL,D16,GFX810
// RUN: %{compile} -mcpu=gfx900 %{check}=ALL,D16,PACKED,GFX900
// RUN: %{compile} -mcpu=gfx1030 %{check}=ALL,D16,PACKED,RDNA
// RUN: %{compile} -mcpu=gfx1100 %{check}=ALL,D16,PACKED,RDNA
// RUN: %{compile} -mcpu=gfx1201 %{check}=ALL,D16,PACKED,RDNA
//
// What Tessera's builtins become on gfx810 also passes through the assembler.
// RUN: %{compile} -mcpu=gfx810 -DOWN_ONLY
// RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx810 -filetype=null %t.s

typedef _Float16 h1;
typedef _Float16 h2 __attribute__((ext_vector_type(2)));
typedef _Float16 h3 __attribute__((ext_vector_type(3)));
typedef _Float16 h4 __attribute__((ext_vector_type(4)));
typedef __bf16 b2 __attribute__((ext_vector_type(2)));
typedef float f4 __attribute__((ext_vector_type(4)));
typedef int i4 __attribute__((ext_vector_type(4)));
#define ARGS __amdgpu_texture_t t, i4 s, int x, float u

// WIDE: load1: load registers=1 dmask=0x1
// D16: load1: load registers=1 dmask=0x1 d16
h1 load1(ARGS) { return __builtin_image_load((h1)0, "1d", t, x); }

// WIDE: load2: load registers=2 dmask=0x3
// UNPACKED: load2: load registers=2 dmask=0x3 d16
// GFX810: load2: load registers=1 dmask=0x3 d16
// PACKED: load2: load registers=1 dmask=0x3 d16
h2 load2(ARGS) { return __builtin_image_load((h2)0, "2d", t, x, x); }

// WIDE: load3: load_mip registers=3 dmask=0x7
// UNPACKED: load3: load_mip registers=3 dmask=0x7 d16
// GFX810: load3: load_mip registers=2 dmask=0x7 d16
// PACKED: load3: load_mip registers=2 dmask=0x7 d16
h3 load3(ARGS) {
  return __builtin_image_load_level((h3)0, "3d", t, x, x, x, x);
}

// WIDE: sample4: sample_l registers=4 dmask=0xf
// UNPACKED: sample4: sample_l registers=4 dmask=0xf d16
// GFX810: sample4: sample_l registers=2 dmask=0xf d16
// PACKED: sample4: sample_l registers=2 dmask=0xf d16
h4 sample4(ARGS) {
  return __builtin_image_sample_level((h4)0, "2d", t, s, u, u, u);
}

// The back end works round hardware faults by reserving four registers for the
// packed gathers of gfx810 and gfx900, and for the packed stores of gfx810. The
// assembler rejects those of gfx810, which therefore keep 32-bit data.
// WIDE: gather: gather4_lz registers=4 dmask=0x4
// UNPACKED: gather: gather4_lz registers=4 dmask=0x4 d16
// GFX810: gather: gather4_lz registers=4 dmask=0x4
// GFX900: gather: gather4_lz registers=4 dmask=0x4 d16
// RDNA: gather: gather4_lz registers=2 dmask=0x4 d16
h4 gather(ARGS) { return __builtin_image_gather4((h4)0, "2d", 2, t, s, u, u); }

// WIDE: store4: store registers=4 dmask=0xf
// UNPACKED: store4: store registers=4 dmask=0xf d16
// GFX810: store4: store registers=4 dmask=0xf
// PACKED: store4: store registers=2 dmask=0xf d16
void store4(ARGS, h4 v) { __builtin_image_store(v, "2d", t, x, x); }

// ALL: floats: sample_lz registers=4 dmask=0xf
f4 floats(ARGS) { return __builtin_image_sample((f4)0, "cube", t, s, u, u, 1); }

// ALL: bfloats: load registers=2 dmask=0x3
// ALL: bfloats: store registers=2 dmask=0x3
void bfloats(ARGS) {
  __builtin_image_store(__builtin_image_load((b2)0, "1d", t, x), "1d", t, 0);
}

// WIDE: one_used: load registers=1 dmask=0x4
// D16: one_used: load registers=1 dmask=0x4 d16
h1 one_used(ARGS) { return __builtin_image_load((h4)0, "1d", t, x).z; }

// ALL: two_used: load registers=2 dmask=0xa
float two_used(ARGS) {
  f4 v = __builtin_image_load((f4)0, "1d", t, x);
  return v.y + v.w;
}

// WIDE: clangs: load registers=4 dmask=0xf
// WIDE: clangs: store registers=4 dmask=0xf
// D16: clangs: load registers={{[24]}} dmask=0xf d16
// D16: clangs: store registers={{[24]}} dmask=0xf d16
#ifndef OWN_ONLY
void clangs(ARGS) {
  h4 v = __builtin_amdgcn_image_load_2d_v4f16_i32(15, x, x, t, 0, 0);
  __builtin_amdgcn_image_store_1d_v4f16_i32(v, 15, x, t, 0, 0);
}
#endif

// WIDE: widened: store registers=4 dmask=0xf
// UNPACKED: widened: store registers=4 dmask=0xf d16
// GFX810: widened: store registers=4 dmask=0xf
// PACKED: widened: store registers=2 dmask=0xf d16
void widened(ARGS, h4 v) {
  __builtin_image_store(__builtin_convertvector(v, f4), "2d", t, x, x);
}

// The image of one of Clang's builtins may hold integers.
// ALL: clangs_widened: store registers=4 dmask=0xf
void clangs_widened(ARGS, h4 v) {
  __builtin_amdgcn_image_store_2d_v4f32_i32(__builtin_convertvector(v, f4), 15,
                                            x, x, t, 0, 0);
}

// WIDE: assembled: store registers=4 dmask=0xf
// UNPACKED: assembled: store registers=4 dmask=0xf d16
// GFX810: assembled: store registers=4 dmask=0xf
// PACKED: assembled: store registers=2 dmask=0xf d16
void assembled(ARGS, h2 v, h1 w) {
  __builtin_image_store((f4){v.y, v.x, w, 1}, "1d", t, x);
}

// ALL: inexact: store registers=4 dmask=0xf
void inexact(ARGS, h2 v, h1 w) {
  __builtin_image_store((f4){v.y, v.x, w, 0.1f}, "1d", t, x);
}

// A d16 read would truncate where this conversion rounds to nearest.
// ALL: converted: load registers=1 dmask=0x1
h1 converted(ARGS) { return __builtin_image_load(0.0f, "1d", t, x); }
