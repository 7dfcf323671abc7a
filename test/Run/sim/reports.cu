// Each mistake is reported with its kernel, lane and line.
// REQUIRES: clang-20+
// DEFINE: %{run} = not tessera-sim %s
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefix

#include "Inputs/expect.h"

typedef _Float16 h16 __attribute__((ext_vector_type(16)));
typedef float f8 __attribute__((ext_vector_type(8)));

static __device__ f8 multiply(f8 c) {
#ifdef __HIP__
  return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(h16(1), h16(1), c);
#else
  int a[8] = {};
  __hmma_m16n16k16_mma_f32f32((float *)&c, a, a, (float *)&c, 0, 0);
  return c;
#endif
}

extern "C" __global__ void faulty(int *p, int *other, int n) {
  int i = threadIdx.x;
  __shared__ int tile[64];
  extern __shared__ int dynamic[];

#if defined(PAST_END)
  // RUN: %{run} --arch=sm_80 -DPAST_END %{check}=PAST-END
  // PAST-END: error: access outside an allocation: store of 4 bytes at offset 512 of the 512-byte global allocation
  // PAST-END-NEXT: in kernel 'faulty', block (1,0,0), thread (40,0,0), wave 1, lane 8
  // PAST-END-NEXT: at {{.*}}reports.cu:[[@LINE+1]]
  p[blockIdx.x * 88 + i] = 0;
#elif defined(SHARED)
  // RUN: %{run} --arch=gfx1100 -DSHARED %{check}=SHARED
  // SHARED: access outside an allocation: load of 4 bytes at offset -4 of the 256-byte shared variable 'faulty::tile'
  tile[i] = i;
  __syncthreads();
  p[i] = tile[i - n];
#elif defined(DYNAMIC)
  // RUN: %{run} --arch=sm_80 -O0 -DDYNAMIC %{check}=DYNAMIC
  // DYNAMIC: store of 4 bytes at offset 100 of the 100-byte shared variable 'extern'
  dynamic[i] = i;
#elif defined(LOCAL)
  // RUN: %{run} --arch=gfx90a -O0 -DLOCAL %{check}=LOCAL
  // LOCAL: store of 4 bytes at offset 12 of a 12-byte local variable
  int local[3];
  local[i] = 0;
#elif defined(FREED)
  // RUN: %{run} --arch=gfx942 -DFREED %{check}=FREED
  // FREED: load of 4 bytes at address 0x{{.*}}, which is not device memory or was freed
  p[i] = *other;
#elif defined(MISALIGNED)
  // RUN: %{run} --arch=sm_80 -DMISALIGNED %{check}=MISALIGNED
  // MISALIGNED: misaligned access: {{load|store}} of 16 bytes at offset 8 of the 512-byte global allocation needs 16-byte alignment
  // MISALIGNED-NEXT: lane 1
  *(int4 *)(p + 2 * i) = *(int4 *)(p + 64);
#elif defined(EXITED)
  // RUN: %{run} --arch=sm_80 -DEXITED %{check}=EXITED
  // RUN: %{run} --arch=gfx1100 -DEXITED %{check}=EXITED
  // EXITED: 2 of 32 lanes miss the wave-wide operation {{.*}}wmma{{.*}}: lane 30 has exited
  // EXITED-NEXT: in kernel 'faulty'
  if (i < 30)
    p[i] = multiply(p[i])[0];
#elif defined(TWO_CALLS)
  // RUN: %{run} --arch=gfx1100 -O0 -DTWO_CALLS %{check}=DIVERGED
  // DIVERGED: 16 of 32 lanes miss the wave-wide operation {{.*}}: lane {{[01]}} took another path
  p[i] = i % 2 ? multiply(1)[0] : multiply(2)[0];
#elif defined(TWO_ITERATIONS)
  // RUN: %{run} --arch=gfx1100 -DTWO_ITERATIONS %{check}=DIVERGED
  for (int step = 0; step <= n; ++step)
    if (i % 2 == step)
      p[i] = multiply(p[i])[0];
#elif defined(BARRIER)
  // RUN: %{run} --arch=sm_80 -DBARRIER %{check}=DIVERGED
  if (i % 2)
    __syncthreads();
  p[i] = __shfl_xor_sync(~0u, i, 1);
#elif defined(SHUFFLE)
  // RUN: %{run} --arch=sm_80 -DSHUFFLE %{check}=SHUFFLE
  // RUN: %{run} --arch=gfx942 -DSHUFFLE %{check}=SHUFFLE
  // SHUFFLE: unwritten data
  // SHUFFLE: thread (15,0,0) reads lane 16, which misses this wave-wide operation
  if (i < 16 && blockIdx.x)
    p[i] = __shfl_down_sync(0xffffULL, i, 1);
#elif defined(ASSERT)
  // RUN: %{run} --arch=gfx1100 -DASSERT -include assert.h %{check}=ASSERT
  // ASSERT: assertion 'i != 33' failed
  // ASSERT-NEXT: wave 1, lane 1
  assert(i != 33);
#elif defined(DIVIDE)
  // RUN: %if host-x86_64 %{ %{run} --arch=sm_80 -DDIVIDE %{check}=DIVIDE %}
  // DIVIDE: integer division by zero
  // DIVIDE-NEXT: lane 5
  p[i] = n / (i - 5);
#elif defined(UNKNOWN)
  // RUN: %{run} --arch=gfx1100 -DUNKNOWN %{check}=UNKNOWN
  // UNKNOWN: llvm.amdgcn.s.getreg in waves of 32 on gfx1100 is not modelled
  p[i] = __builtin_amdgcn_s_getreg(1);
#elif defined(ASSEMBLY)
  // RUN: %{run} --arch=gfx1100 -DASSEMBLY %{check}=ASSEMBLY
  // ASSEMBLY: the inline assembly 'v_mov_b32 $0, 1' is not modelled
  asm("v_mov_b32 %0, 1" : "=v"(p[i]));
#elif defined(TOO_NEW)
  // RUN: %{run} --arch=sm_80 -DTOO_NEW %{check}=TOO-NEW
  // TOO-NEW: reports.cu:[[@LINE+2]]: error: sm_80 has no instruction for llvm.nvvm.wgmma.fence
  __device__ void fence() asm("llvm.nvvm.wgmma.fence.sync.aligned");
  fence();
#endif
}

// RUN: %{run} --arch=volta %{check}=ARCH
// ARCH: unknown architecture 'volta'
// RUN: %{run} %{check}=USAGE
// USAGE: no --arch was given
// RUN: %{run} --arch=sm_80 -fplugin-arg-tessera-colour=blue %{check}=OPTION
// OPTION: error: {{.*}}colour

int main() {
  int *p = managed<int>(128), *freed = managed<int>(1);
  cudaFree(freed);
  cudaMemset(p, 0, 512);
  faulty<<<2, 64, 100>>>(p, freed, 1);
}
