// Arithmetic is the GPU's, whatever the host's environment.
// RUN: tessera-sim --arch=sm_80 -DFUSED=1 %s
// RUN: tessera-sim --arch=sm_80 -DFUSED=0 -ffp-contract=off %s
// RUN: tessera-sim --arch=gfx942 -DFUSED=1 -O0 %s
// RUN: tessera-sim --arch=gfx803 -DFUSED=0 %s
//
// The back ends agree.
// DEFINE: %{flags} = -O2 -isystem %build/share/tessera/sim/include -include tessera_sim/prelude.h -S -o - %s -DFUSED=0
// RUN: %cuda_device --offload-arch=sm_80 %{flags} -Xclang -target-sdk-version=12.0 | grep -c fma.rn | grep -x 3
// RUN: %hip_device --offload-arch=gfx942 %{flags} | grep -cE 'v_(pk_)?fmac?_f32' | grep -x '[23]'
// RUN: %hip_device --offload-arch=gfx803 %{flags} -DONLY_SUMS | not grep -E 'v_fmac?_f32'

#include "Inputs/expect.h"
#include <fenv.h>

__global__ void sums(float *out, float a, float b, float c, float d) {
  out[0] = a * a + c;
  out[2] = b * b - d;
  out[4] = d - a * b;
}

#ifndef ONLY_SUMS
__global__ void others(float *out, double three, float huge) {
  out[0] = 1 / three;
  out[1] = int(huge), out[2] = unsigned(-huge), out[3] = int(out[5]);
  out[4] = huge * huge;
}

int main() {
  float *p = managed<float>(6), a = 1 + 0x1p-12f, square = 1 + 0x1p-11f;
  sums<<<1, 1>>>(p, a, a, -square, square);
  EXPECT(p[0] == FUSED * 0x1p-24f && p[2] == p[0] && p[4] == -p[0]);

  p[5] = NAN;
  fesetround(FE_DOWNWARD);
  feenableexcept(FE_OVERFLOW | FE_INVALID);
  others<<<1, 1>>>(p, 3, 1e30f);
  EXPECT(fegetround() == FE_DOWNWARD);
  EXPECT(p[0] == 0x1.555556p-2f && p[1] == 0x1p31f && !p[2] && !p[3] &&
         p[4] == INFINITY);
}
#endif
