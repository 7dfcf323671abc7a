//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// CUDA's dot products of packed integers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_DOT_PRODUCTS_H
#define TESSERA_SIM_INCLUDE_DOT_PRODUCTS_H

#define TS_DOT(T, Byte, Short, Bytes)                                          \
  TESSERA_SIM_DEVICE T __dp4a(T a, T b, T c) {                                 \
    unsigned sum = c;                                                          \
    for (int shift = 0; shift < 32; shift += 8)                                \
      sum += Byte(a >> shift) * Byte(b >> shift);                              \
    return sum;                                                                \
  }                                                                            \
  TESSERA_SIM_DEVICE T __dp4a(Bytes a, Bytes b, T c) {                         \
    return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);      \
  }                                                                            \
  TESSERA_SIM_DEVICE T __dp2a_lo(T a, T b, T c) {                              \
    return unsigned(c) + Short(a) * Byte(b) + Short(a >> 16) * Byte(b >> 8);   \
  }                                                                            \
  TESSERA_SIM_DEVICE T __dp2a_hi(T a, T b, T c) {                              \
    return __dp2a_lo(a, b >> 16, c);                                           \
  }
TS_DOT(int, int8_t, int16_t, char4)
TS_DOT(unsigned, uint8_t, uint16_t, uchar4)
#undef TS_DOT

#endif // TESSERA_SIM_INCLUDE_DOT_PRODUCTS_H
