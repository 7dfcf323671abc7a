// NVIDIA's instructions other than mma.sync, against values from the PTX ISA.
// The test of copies reads them early on purpose.
// REQUIRES: clang-20+
// RUN: tessera-sim --arch=sm_80 --no-races --no-unwritten %s
// RUN: not tessera-sim --arch=sm_80 %s -- row 2>&1 | FileCheck %s --check-prefix=ROW
// RUN: not tessera-sim --arch=sm_80 %s -- global 2>&1 | FileCheck %s --check-prefix=GLOBAL
// ROW: misaligned access: ldmatrix{{.*}} needs 16-byte alignment
// ROW-NEXT: lane 1
// GLOBAL: shared access to memory that is not shared: ldmatrix

#include "Inputs/expect.h"

#define SHARED __attribute__((address_space(3)))
#define GLOBAL __attribute__((address_space(1)))
#define LDMATRIX(form)                                                         \
  asm("llvm.nvvm.ldmatrix.sync.aligned.m8n8." form ".b16.p0")
struct Two {
  unsigned x, y;
};
struct Four {
  unsigned x, y, z, w;
};
__device__ unsigned load1(const void *) LDMATRIX("x1");
__device__ Two load2Transposed(const void *) LDMATRIX("x2.trans");
__device__ Four load4(const void *) LDMATRIX("x4");
__device__ int dp4a(int, int, int) asm("llvm.nvvm.idp4a.s.u");
__device__ int dp2a(int, int, bool, int) asm("llvm.nvvm.idp2a.u.s");

__global__ void matrices(int pitch, const void *other) {
  __shared__ __align__(16) unsigned short m[32 * 24];
  unsigned lane = threadIdx.x;
  for (int column = 0; column < 8; ++column)
    m[lane * pitch + column] = lane << 8 | column;
  __syncwarp();
  const void *row = other ? other : m + lane * pitch;
  auto at = [](unsigned r, unsigned c) { return r << 8 | c; };
  unsigned g = lane / 4, t = lane % 4 * 2;
  auto along = [&](unsigned i) {
    return at(8 * i + g, t) | at(8 * i + g, t + 1) << 16;
  };
  auto down = [&](unsigned i) {
    return at(8 * i + t, g) | at(8 * i + t + 1, g) << 16;
  };
  Four four = load4(row);
  EXPECT(four.x == along(0) && four.y == along(1) && four.w == along(3));
  Two two = load2Transposed(row);
  EXPECT(two.x == down(0) && two.y == down(1));
  EXPECT(load1(lane < 8 ? row : nullptr) == along(0));
}

__global__ void copies(const int *from) {
  __shared__ __align__(16) int to[12];
  auto *s = (SHARED int *)to;
  auto *g = (const GLOBAL int *)from;
  __nvvm_cp_async_cg_shared_global_16(s, g);
  __nvvm_cp_async_commit_group();
  __nvvm_cp_async_ca_shared_global_16(s + 4, g + 4, 4);
  __nvvm_cp_async_commit_group();
  __nvvm_cp_async_ca_shared_global_4(s + 8, g + 1);
  __nvvm_cp_async_ca_shared_global_8(s + 10, g + 1000, 0);
  EXPECT(to[0] == -1);
  __nvvm_cp_async_wait_group(1);
  EXPECT(to[0] == 10 && to[3] == 13 && to[4] == -1);
  __nvvm_cp_async_wait_group(0);
  EXPECT(to[4] == 14 && to[5] == 0 && to[7] == 0 && to[8] == -1);
  __nvvm_cp_async_wait_all();
  EXPECT(to[8] == 11 && to[10] == 0);
}

__global__ void shuffles() {
  int lane = threadIdx.x;
  constexpr int eights = 24 << 8;
  EXPECT(__nvvm_shfl_sync_idx_i32(~0u, lane, 10, eights | 31) ==
         (lane & 24) + 2);
  EXPECT(__nvvm_shfl_sync_up_i32(~0u, lane, 2, eights) ==
         (lane % 8 < 2 ? lane : lane - 2));
  EXPECT(__nvvm_shfl_sync_down_f32(~0u, lane, 3, 31) ==
         (lane > 28 ? lane : lane + 3));
  EXPECT(__nvvm_shfl_sync_bfly_i32(~0u, lane, 21, 31) == (lane ^ 21));
  // Two groups, each with its own mask.
  unsigned mask = lane % 2 ? 0xaaaaaaaa : 0x55555555;
  EXPECT(__nvvm_vote_ballot_sync(mask, lane < 4) == (mask & 15));
  EXPECT(__nvvm_vote_all_sync(mask, lane != 1) == (lane % 2 == 0));
}

// `zero` keeps the optimiser from knowing the answers.
__global__ void arithmetic(int zero) {
  EXPECT(dp4a(0xff020304 + zero, 0xff010203, 1000) == 1000 - 255 + 2 + 6 + 12);
  EXPECT(dp2a(0xffff0002 + zero, 0xff030000, true, 1) == 1 + 6 - 65535);
  EXPECT(__nvvm_prmt(0x33221180 + zero, 0x77665544, 0x8741) == 0xff774411);
  EXPECT(__nvvm_f2tf32_rna(1 + 0x1p-11f + zero) == 0x3f802000);
  EXPECT(__nvvm_f2bf16_rn(1 + 0x3p-8f + zero) == __bf16(1 + 0x1p-6f));
  EXPECT(__nvvm_f2bf16_rz(1 + 0x3p-8f + zero) == __bf16(1 + 0x1p-7f));
  EXPECT(__builtin_bit_cast(int, __nvvm_ff2bf16x2_rn(1 + zero, 2)) ==
         0x3f804000);
  EXPECT(__nvvm_ex2_approx_f(zero - 130) == 0x1p-130f);
  EXPECT(__nvvm_ex2_approx_ftz_f(zero - 130) == 0);
  int held = zero + 5;
  asm volatile("" : "+r"(held) : : "memory");
  EXPECT(held == 5);
}

int main(int argc, char **argv) {
  int *numbers = managed<int>(8);
  for (int i = 0; i < 8; ++i)
    numbers[i] = 10 + i;
  char fault = argc > 1 ? argv[1][0] : 0;
  matrices<<<1, 32>>>(fault == 'r' ? 12 : 24, fault == 'g' ? numbers : nullptr);
  copies<<<1, 1>>>(numbers);
  shuffles<<<1, 32>>>();
  arithmetic<<<1, 1>>>(0);
}
