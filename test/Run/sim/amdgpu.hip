// AMD's instructions other than the matrix ones, against values from the
// instruction set guides.
// RUN: tessera-sim --arch=gfx90a %s
// RUN: tessera-sim --arch=gfx1100 -O0 %s
// RUN: tessera-sim --arch=gfx1100 -mwavefrontsize64 %s
// RUN: tessera-sim --arch=gfx1201 -mwavefrontsize64 %s

#include "Inputs/expect.h"

typedef _Float16 h2 __attribute__((ext_vector_type(2)));
typedef short s2 __attribute__((ext_vector_type(2)));
#define DPP(control, ...)                                                      \
  __builtin_amdgcn_update_dpp(-1, lane, control, __VA_ARGS__)

__global__ void lanes() {
  int lane = __lane_id(), last = warpSize - 1;
  EXPECT(lane == threadIdx.x % warpSize);
  EXPECT(__builtin_amdgcn_wavefrontsize() == warpSize);
  int reach = last;
#ifdef __GFX11__
  reach = 31;
#endif
  EXPECT(__builtin_amdgcn_ds_bpermute(4 * (last - lane), lane) ==
         (lane ^ reach));
  EXPECT(__builtin_amdgcn_ds_swizzle(lane, 17 << 10 | 2 << 5 | 27) ==
         (((lane & ~4) | 2) ^ 17));
  EXPECT(__builtin_amdgcn_ds_swizzle(lane, 0x8000 | 0b00011011) == (lane ^ 3));
  EXPECT(__builtin_amdgcn_readlane(lane * 3, last) == last * 3);
  if (lane >= 5)
    EXPECT(__builtin_amdgcn_readfirstlane(lane) == 5);

  EXPECT(DPP(0b10110001, 15, 15, false) == (lane ^ 1));
  EXPECT(DPP(0x102, 15, 15, true) == (lane % 16 < 14 ? lane + 2 : 0));
  EXPECT(DPP(0x113, 15, 15, false) == (lane % 16 < 3 ? -1 : lane - 3));
  EXPECT(DPP(0x121, 15, 15, false) == (lane % 16 ? lane - 1 : lane + 15));
  EXPECT(DPP(0x140, 0b1101, 15, true) == (lane / 16 == 1 ? -1 : lane ^ 15));
  EXPECT(DPP(0x141, 15, 0b1110, true) == (lane % 16 < 4 ? -1 : lane ^ 7));
#if defined(__GFX11__) || defined(__GFX12__)
  EXPECT(DPP(0x16a, 15, 15, false) == (lane ^ 10));
  EXPECT(__builtin_amdgcn_permlanex16(0, lane, 0x67452301, 0xefcdab89, false,
                                      false) == (lane ^ 17));
  EXPECT(__builtin_amdgcn_permlane64(lane) == (lane ^ (warpSize - 32)));
#endif
}

// `zero` keeps the optimiser from knowing the answers.
__global__ void arithmetic(int zero) {
  EXPECT(__builtin_amdgcn_perm(0x77665544 + zero, 0x33228100, 0x0d0c0602) ==
         0xff006622);
  EXPECT(__builtin_amdgcn_perm(0x77665544 + zero, 0x33228100, 0x0b0a0908) ==
         0xff);
  EXPECT(__builtin_amdgcn_udot4(0xff020304 + zero, 0xff010203, 1, false) ==
         1 + 255 * 255 + 20);
  EXPECT(__builtin_amdgcn_udot4(0xff + zero, 2, ~0u - 5, true) == ~0u);
  h2 x = {_Float16(1.5f + zero), -2}, y = {4, 0.25};
  EXPECT(__builtin_amdgcn_fdot2(x, y, 1, false) == 6.5f);
#ifdef __GFX9__
  EXPECT(__builtin_amdgcn_sdot4(0xff020304 + zero, 0xff010203, 1, false) == 22);
  EXPECT(__builtin_amdgcn_sdot2(s2{short(zero - 3), 2}, s2{5, 7}, INT_MIN,
                                true) == INT_MIN);
#else
  EXPECT(__builtin_amdgcn_sudot4(true, 0xff020304 + zero, false, 0xff010203, 1,
                                 false) == 21 - 255);
  EXPECT(__builtin_amdgcn_fdot2_f32_bf16(s2{short(0x4000 + zero), 0x3f80},
                                         s2{0x4040, 0x4080}, 1, false) == 11);
#endif
  EXPECT(__builtin_amdgcn_exp2f(zero + 3) == 8);
  EXPECT(__builtin_amdgcn_exp2f(zero - 130) == 0);
  EXPECT(__builtin_amdgcn_rcpf(zero + 4) == 0.25f);
  asm volatile("" : "+v"(x), "+s"(zero));
  __builtin_amdgcn_sched_barrier(0);
  EXPECT(x.y == -2 && zero == 0);
}

// Shared pointers have 32 bits here, and 64 on the host.
struct Link {
  __attribute__((address_space(3))) int *to;
  int after;
};
__device__ __attribute__((noinline)) int follow(const Link *l) {
  return *l[1].to + l[1].after;
}
__global__ void pointers() {
  __shared__ int value;
  value = 40;
  Link links[2];
  links[1].after = 2;
  links[1].to = (__attribute__((address_space(3))) int *)&value;
  EXPECT(follow(links) == 42);
}

int main() {
  lanes<<<1, 128>>>();
  arithmetic<<<1, 1>>>(0);
  pointers<<<1, 1>>>();
}
