//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stands in for the functions that NVIDIA's libdevice and AMD's OCML both
/// have. They run in the host's math library. The includer defines
/// TESSERA_SIM_F32(name) and TESSERA_SIM_F64(name), which give its vendor's
/// names.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_MATH_LIBRARY_H
#define TESSERA_SIM_INCLUDE_MATH_LIBRARY_H

// clang-format off
#define TESSERA_SIM_DEFINE(result, name, parameters, ...) \
  extern "C" TESSERA_SIM_DEVICE result name parameters { return __VA_ARGS__; }

#define TESSERA_SIM_X(T) (T x)
#define TESSERA_SIM_XY(T) (T x, T y)
#define TESSERA_SIM_LIBM(name, parameters, ...) \
  TESSERA_SIM_DEFINE(float, TESSERA_SIM_F32(name), parameters(float), __builtin_##name##f(__VA_ARGS__)) \
  TESSERA_SIM_DEFINE(double, TESSERA_SIM_F64(name), parameters(double), __builtin_##name(__VA_ARGS__))
#define TESSERA_SIM_UNARY(name) TESSERA_SIM_LIBM(name, TESSERA_SIM_X, x)
#define TESSERA_SIM_BINARY(name) TESSERA_SIM_LIBM(name, TESSERA_SIM_XY, x, y)
/// One that is computed in double from others.
#define TESSERA_SIM_DERIVED(name, parameters, ...) \
  TESSERA_SIM_DEFINE(float, TESSERA_SIM_F32(name), parameters(float), float(__VA_ARGS__)) \
  TESSERA_SIM_DEFINE(double, TESSERA_SIM_F64(name), parameters(double), __VA_ARGS__)

namespace tessera_sim {

/// sin(pi * x), exactly zero at each whole number.
TESSERA_SIM_DEVICE double sin_pi(double x) {
  double turn = __builtin_remainder(x, 2), size = __builtin_fabs(turn);
  double sine = __builtin_sin(M_PI * __builtin_fmin(size, 1 - size));
  return __builtin_copysign(sine, sine == 0 ? x : turn);
}
TESSERA_SIM_DEVICE double cos_pi(double x) {
  return sin_pi(0.5 - __builtin_fabs(__builtin_remainder(x, 2)));
}

} // namespace tessera_sim

TESSERA_SIM_UNARY(acos) TESSERA_SIM_UNARY(acosh) TESSERA_SIM_UNARY(asin)
TESSERA_SIM_UNARY(asinh) TESSERA_SIM_UNARY(atan) TESSERA_SIM_UNARY(atanh)
TESSERA_SIM_UNARY(cbrt) TESSERA_SIM_UNARY(cos) TESSERA_SIM_UNARY(cosh)
TESSERA_SIM_UNARY(erf) TESSERA_SIM_UNARY(erfc) TESSERA_SIM_UNARY(exp)
TESSERA_SIM_UNARY(exp10) TESSERA_SIM_UNARY(exp2) TESSERA_SIM_UNARY(expm1)
TESSERA_SIM_UNARY(lgamma) TESSERA_SIM_UNARY(log) TESSERA_SIM_UNARY(log10)
TESSERA_SIM_UNARY(log1p) TESSERA_SIM_UNARY(log2) TESSERA_SIM_UNARY(logb)
TESSERA_SIM_UNARY(sin) TESSERA_SIM_UNARY(sinh) TESSERA_SIM_UNARY(tan)
TESSERA_SIM_UNARY(tanh) TESSERA_SIM_UNARY(tgamma)
TESSERA_SIM_BINARY(atan2) TESSERA_SIM_BINARY(fdim) TESSERA_SIM_BINARY(fmod)
TESSERA_SIM_BINARY(hypot) TESSERA_SIM_BINARY(nextafter) TESSERA_SIM_BINARY(pow)
TESSERA_SIM_BINARY(remainder)
TESSERA_SIM_DEFINE(int, TESSERA_SIM_F32(ilogb), (float x), __builtin_ilogbf(x))
TESSERA_SIM_DEFINE(int, TESSERA_SIM_F64(ilogb), (double x), __builtin_ilogb(x))

TESSERA_SIM_DERIVED(rsqrt, TESSERA_SIM_X, 1 / __builtin_sqrt(x))
TESSERA_SIM_DERIVED(rcbrt, TESSERA_SIM_X, 1 / __builtin_cbrt(x))
TESSERA_SIM_DERIVED(rhypot, TESSERA_SIM_XY, 1 / __builtin_hypot(x, y))
TESSERA_SIM_DERIVED(sinpi, TESSERA_SIM_X, tessera_sim::sin_pi(x))
TESSERA_SIM_DERIVED(cospi, TESSERA_SIM_X, tessera_sim::cos_pi(x))
// clang-format on

#endif // TESSERA_SIM_INCLUDE_MATH_LIBRARY_H
