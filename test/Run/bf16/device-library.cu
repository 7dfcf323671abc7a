// <tessera/bf16.h> in device code, beside the SDKs' types.
// RUN: tessera-sim --arch=sm_80 %s
// RUN: tessera-sim --arch=gfx1100 %s

#include "Inputs/check.h"
#ifdef __HIP__
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
using VendorBF16 = __hip_bfloat16;
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
using VendorBF16 = __nv_bfloat16;
#endif
#include <tessera/bf16.h>

using tessera::convert;

ANYWHERE void checks(int *FailedLine) {
  __bf16 Two = opaque(2_bf16),
         Tiny = opaque(std::numeric_limits<__bf16>::denorm_min());
  EXPECT(std::sqrt(Two) == 1.4142_bf16 && std::exp(Two) == 7.389_bf16);
  EXPECT(std::pow(Two, -Two) == 0.25_bf16 && std::log2(Tiny) == -133);
  EXPECT(std::fma(Two + 15, Two + 15, Tiny) == 290);
  EXPECT(std::signbit(std::fmin(Two - Two, -(Two - Two))));
  EXPECT(std::fmax(opaque(std::numeric_limits<__bf16>::quiet_NaN()), Tiny) ==
         Tiny);
  EXPECT(std::hash<__bf16>()(-(Two - Two)) == std::hash<__bf16>()(0_bf16));

  VendorBF16 Vendor = convert<VendorBF16>(opaque(1.5_bf16));
  EXPECT(float(Vendor) == 1.5f && convert<__bf16>(Vendor) == 1.5_bf16);
  EXPECT(convert<_Float16>(Vendor) == 1.5f && convert<float>(Vendor) == 1.5f);
  EXPECT(float(convert<__half>(Vendor)) == 1.5f);
  EXPECT(bits(convert<__bf16>(convert<__half>(opaque(1.0048828125f)))) ==
         0x3f81);
  EXPECT(bits(convert<__bf16>(convert<VendorBF16>(opaque(1.01171875f)))) ==
         0x3f82);
}
