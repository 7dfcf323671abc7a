// --profile counts by each family's rules, and in the widths that the back end chooses.
// RUN: tessera-sim --arch=sm_80 --profile --no-unwritten %s 2>&1 | FileCheck %s --check-prefix=NV
// RUN: tessera-sim --arch=gfx942 --profile --no-unwritten %s 2>&1 | FileCheck %s --check-prefix=CDNA3
// RUN: tessera-sim --arch=gfx950 --profile --no-unwritten %s 2>&1 | FileCheck %s --check-prefix=CDNA4
// RUN: tessera-sim --arch=gfx1201 --profile --no-unwritten --seed=1 %s 2>&1 | FileCheck %s --check-prefix=RDNA4
//
// DEFINE: %{flags} = -O2 -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h -S -o - %s
// RUN: %cuda_device --offload-arch=sm_80 %{flags} -Xclang -target-sdk-version=12.0 | FileCheck %s --check-prefix=PTX
// RUN: %hip_device --offload-arch=gfx942 %{flags} | FileCheck %s --check-prefix=GCN

#include "Inputs/expect.h"

#define T threadIdx.x
extern __shared__ __align__(16) float s[];

// Each kernel is one wave. The figures are requests, passes and conflicts.
// NV: shared memory

// PTX-LABEL: .entry merged
// PTX-COUNT-2: st.shared.{{[bf]}}64
// GCN-LABEL: merged:
// GCN: ds_write_b128
extern "C" __global__ void merged(double x, double y) {
  // NV: 2 8 4 store {{.*}}:[[@LINE+3]]
  // CDNA3: 1 8 0 store {{.*}}:[[@LINE+2]]
  // RDNA4: 1 4 0 store {{.*}}:[[@LINE+1]]
  ((double *)s)[2 * T] = x, ((double *)s)[2 * T + 1] = y;
}

__global__ void columns(float *out, int stride) {
  // Twice: with rows of 32 floats, and of 33.
  // NV: 2 33 31 load {{.*}}:[[@LINE+4]]
  // CDNA3: 2 66 62 load {{.*}}:[[@LINE+3]]
  // CDNA4: 2 33 31 load {{.*}}:[[@LINE+2]]
  // RDNA4: 2 33 31 load {{.*}}:[[@LINE+1]]
  float x = s[T * stride];
  // NV: 2 2 0 load {{.*}}:[[@LINE+1]]
  out[T] = x + s[T / 8];
}

__global__ void wide(float4 *out) {
  // Lanes 0 to 3 share their banks with lanes 20 to 23, but with none of their neighbours.
  // NV: 1 4 0 load {{.*}}:[[@LINE+3]]
  // CDNA3: 1 16 8 load {{.*}}:[[@LINE+2]]
  // RDNA4: 1 4 0 load {{.*}}:[[@LINE+1]]
  float4 x = ((float4 *)s)[T ^ T / 4 % 8 / 4 * 4];
  // Pairs of lanes that read the same need half the passes.
  // NV: 1 2 0 load {{.*}}:[[@LINE+1]]
  float4 y = ((float4 *)s)[T / 2];
  out[T] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

// The lanes of a loop are counted by iteration, whichever of them take part.
__global__ void diverged(int n) {
#pragma nounroll
  for (int i = 0; i < n; ++i)
    if (T % 4 == i) {
      // NV: 4 8 4 store {{.*}}:[[@LINE+1]]
      s[T * 2] = i;
      asm volatile("" ::: "memory");
    }
}

// NV: global memory, in sectors of 32 bytes
// CDNA3: global memory, in sectors of 128 bytes
// The figures are requests, sectors fetched and sectors used.
__global__ void gather(float *out, const float *in, int stride) {
  // NV: 1 32 4 load {{.*}}:[[@LINE+2]]
  // CDNA3: 1 32 2 load {{.*}}:[[@LINE+1]]
  float x = in[T * stride];
  // NV: 1 5 4 store {{.*}}:[[@LINE+2]]
  // CDNA3: 1 3 2 store {{.*}}:[[@LINE+1]]
  out[T + 1] = x;
}

int main() {
  float *p = managed<float>(4096);
  cudaMemset(p, 0, 4096 * sizeof *p);
  merged<<<1, warpSize, 16384>>>(1, 2);
  columns<<<1, warpSize, 16384>>>(p, 32),
      columns<<<1, warpSize, 16384>>>(p, 33);
  wide<<<1, warpSize, 16384>>>((float4 *)p);
  diverged<<<1, warpSize, 16384>>>(4);
  gather<<<1, warpSize, 16384>>>(p, p + 2048, 16);
}
