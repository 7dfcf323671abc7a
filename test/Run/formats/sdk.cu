// CUDA's own classes stand for the formats, and hold the same values.
// REQUIRES: cuda-sdk
// RUN: %clangxx %cuda_sdk --offload-host-only -w %s -o %t \
// RUN:   -L%cuda_root/lib64 -Wl,-rpath,%cuda_root/lib64 -lcudart
// RUN: %t

#include "Inputs/number_cases.h"
#include <assert.h>
#include <cuda_fp4.h>
#include <cuda_fp8.h>

using namespace tessera;

template <class Ours, class Theirs> void check(float X, Ours Code) {
  static_assert(__is_same(detail::format_of<Theirs>, Ours));
  Theirs Vendor(X);
  assert(Vendor.__x == Code.bits() && Ours(Vendor).bits() == Code.bits());
  assert(static_cast<Theirs>(Code).__x == Code.bits());
  assert(Code != Code || float(Vendor) == float(Code));
}

int main() {
  for (uint32_t Bits : boundaries<uint32_t>(8, 127)) {
    float X = __builtin_bit_cast(float, Bits);
    check<e4m3, __nv_fp8_e4m3>(X, e4m3(X));
    check<e5m2, __nv_fp8_e5m2>(X, e5m2(X));
    check<e2m1, __nv_fp4_e2m1>(X, e2m1(X));
    check<e8m0, __nv_fp8_e8m0>(X, e8m0::ceil(X)); // CUDA's class rounds up.
  }
  assert(e4m3(__half(1.5f)) == e4m3(__nv_bfloat16(1.5f)));
  assert(float(static_cast<__half>(e2m1(3))) == 3);
  assert(float(static_cast<__nv_bfloat16>(s4(-8))) == -8);
  assert(float(static_cast<__nv_fp8_e5m2>(e4m3(448))) == 448);
}
