//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stand-in for HIP's older bfloat16 type, which computes in float.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_HIP_HIP_BFLOAT16_H
#define TESSERA_SIM_INCLUDE_HIP_HIP_BFLOAT16_H

#include <tessera_sim/small_float.h>

struct hip_bfloat16 {
  uint16_t data;

  hip_bfloat16() = default;
  TESSERA_SIM_BOTH explicit hip_bfloat16(float x)
      : data(tessera_sim::narrow<7>(x)) {}
  TESSERA_SIM_BOTH hip_bfloat16 &operator=(float x) {
    return *this = hip_bfloat16(x);
  }
  TESSERA_SIM_BOTH operator float() const {
    return tessera_sim::widen<7>(data);
  }
  static TESSERA_SIM_BOTH hip_bfloat16 round_to_bfloat16(float x) {
    return hip_bfloat16(x);
  }
};

#define TS_OPERATOR(op)                                                        \
  TESSERA_SIM_BOTH hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {  \
    return hip_bfloat16(float(a) op float(b));                                 \
  }                                                                            \
  TESSERA_SIM_BOTH hip_bfloat16 &operator op## =                               \
      (hip_bfloat16 & a, hip_bfloat16 b) {                                     \
    return a = a op b;                                                         \
  }
TS_OPERATOR(+)
TS_OPERATOR(-)
TS_OPERATOR(*)
TS_OPERATOR(/)
#undef TS_OPERATOR

TESSERA_SIM_BOTH hip_bfloat16 operator+(hip_bfloat16 a) { return a; }
TESSERA_SIM_BOTH hip_bfloat16 operator-(hip_bfloat16 a) {
  return a.data ^= 0x8000, a;
}

#endif // TESSERA_SIM_INCLUDE_HIP_HIP_BFLOAT16_H
