//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The SDKs' vector types.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_VECTOR_TYPES_H
#define TESSERA_SIM_INCLUDE_VECTOR_TYPES_H

namespace tessera_sim {
using llong = long long;
using ullong = unsigned long long;
} // namespace tessera_sim

#define TESSERA_SIM_VECTORS(name, T)                                           \
  struct name##1 { T x; };                                                     \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                           \
  struct name##3 { T x, y, z; };                                               \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                 \
    T x, y, z, w;                                                              \
  };                                                                           \
  TESSERA_SIM_BOTH name##1 make_##name##1(T x) { return {x}; }                 \
  TESSERA_SIM_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  TESSERA_SIM_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  TESSERA_SIM_BOTH name##4 make_##name##4(T x, T y, T z, T w) {                \
    return {x, y, z, w};                                                       \
  }
TESSERA_SIM_VECTORS(char, signed char)
TESSERA_SIM_VECTORS(uchar, unsigned char)
TESSERA_SIM_VECTORS(short, short)
TESSERA_SIM_VECTORS(ushort, unsigned short)
TESSERA_SIM_VECTORS(int, int)
TESSERA_SIM_VECTORS(uint, unsigned)
TESSERA_SIM_VECTORS(long, long)
TESSERA_SIM_VECTORS(ulong, unsigned long)
TESSERA_SIM_VECTORS(longlong, long long)
TESSERA_SIM_VECTORS(ulonglong, unsigned long long)
TESSERA_SIM_VECTORS(float, float)
TESSERA_SIM_VECTORS(double, double)
#undef TESSERA_SIM_VECTORS

// CUDA 13 states the alignment of the widest.
#define TESSERA_SIM_ALIGNED(name, T, bytes)                                    \
  struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; };                  \
  TESSERA_SIM_BOTH name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, \
                                                                T w) {         \
    return {x, y, z, w};                                                       \
  }
#define TESSERA_SIM_WIDE(name, T)                                              \
  TESSERA_SIM_ALIGNED(name, T, 16) TESSERA_SIM_ALIGNED(name, T, 32)
TESSERA_SIM_WIDE(long, long)
TESSERA_SIM_WIDE(ulong, unsigned long)
TESSERA_SIM_WIDE(longlong, long long)
TESSERA_SIM_WIDE(ulonglong, unsigned long long)
TESSERA_SIM_WIDE(double, double)
#undef TESSERA_SIM_WIDE
#undef TESSERA_SIM_ALIGNED

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#endif // TESSERA_SIM_INCLUDE_VECTOR_TYPES_H
