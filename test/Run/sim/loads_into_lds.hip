// AMD's loads into LDS land at their wait, and its transposing reads deal out
// elements as Triton and AMD's emulator say.
// REQUIRES: clang-20+
// RUN: tessera-sim --arch=gfx950 %s -o %t && %t 0 | FileCheck %s --check-prefixes=CHECK,CDNA
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not %t 2 2>&1 | FileCheck %s --check-prefix=BASE
// RUN: tessera-sim --arch=gfx1250 %s -o %t && %t 0 | FileCheck %s --check-prefixes=CHECK,GFX1250
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=EARLY

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define LDS __attribute__((address_space(3)))
#define GLOBAL __attribute__((address_space(1)))
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));

__global__ void kernel(short *in, int mistake) {
  alignas(16) __shared__ short lds[2][512];
  unsigned lane = threadIdx.x;
#if defined(__gfx950__)
  for (int i = 0; i < 2; ++i)
    __builtin_amdgcn_global_load_lds(
        (GLOBAL void *)(in + 512 * i + 8 * lane),
        (LDS void *)(lds[i] + 8 * lane * (mistake == 2)), 16, 0, 0);
  __builtin_amdgcn_s_waitcnt(0x71); // vmcnt(1) lgkmcnt(0)
  __builtin_amdgcn_s_barrier();
  auto halves = __builtin_amdgcn_ds_read_tr16_b64_v4i16(
      (LDS vec<short, 4> *)(lds[mistake] + 4 * lane));
  auto words = __builtin_amdgcn_ds_read_tr8_b64_v2i32(
      (LDS vec<int, 2> *)(lds[0] + 4 * lane));
  __builtin_amdgcn_s_waitcnt(0);
#elif defined(__gfx1250__)
  for (int i = 0; i < 2; ++i)
    __builtin_amdgcn_global_load_async_to_lds_b128(
        (GLOBAL vec<int, 4> *)(in + 512 * i + 8 * lane),
        (LDS vec<int, 4> *)(lds[i] + 8 * lane), 0, 0);
  __builtin_amdgcn_s_wait_asynccnt(1);
  __syncthreads();
  auto halves = __builtin_amdgcn_ds_load_tr16_b128_v8i16(
      (LDS vec<short, 8> *)(lds[mistake] + 8 * lane));
  auto words = __builtin_amdgcn_ds_load_tr8_b64_v2i32(
      (LDS vec<int, 2> *)(lds[0] + 4 * lane));
  __builtin_amdgcn_s_wait_asynccnt(0);
#else
  vec<short, 4> halves = lds[0][0];
  vec<int, 2> words = *in + mistake;
#endif
  if (lane == 26)
    printf("lane 26: %d %d %d %d, %08x %08x\n", halves[0], halves[1], halves[2],
           halves[3], words[0], words[1]);
}

// CHECK: lane 26:
// Lanes 18, 22, 26 and 30 give the halves, and 17, 19 and so on the bytes.
// CDNA-SAME: 74 90 106 122, 5d554d45 7d756d65
// Lanes 24 to 27 give these halves; 20 to 23, and 28 to 31, the bytes.
// GFX1250-SAME: 194 202 210 218, 5d595551 7d797571
// EARLY: error: race
// EARLY: races with the asynchronous write
// BASE: needs the same LDS address in every lane

int main(int, char **argv) {
  short *in = nullptr;
  (void)hipMallocManaged(&in, 2048);
  for (int i = 0; i < 1024; ++i)
    in[i] = short(i);
  hipDeviceProp_t device;
  (void)hipGetDeviceProperties(&device, 0);
  kernel<<<1, device.warpSize>>>(in, atoi(argv[1]));
}
