//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What Clang's CUDA headers take from the toolkit's header of this name.
///
//===----------------------------------------------------------------------===//

#define TS_MATCH(T, bits)                                                      \
  TESSERA_SIM_DEVICE unsigned __match_any_sync(unsigned mask, T value) {       \
    return __match##bits##_any_sync(mask, __builtin_bit_cast(uint##bits##_t, value)); \
  }                                                                            \
  TESSERA_SIM_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all) { \
    return __match##bits##_all_sync(mask, __builtin_bit_cast(uint##bits##_t, value), all); \
  }
TS_MATCH(int, 32)
TS_MATCH(unsigned, 32)
TS_MATCH(float, 32)
TS_MATCH(long, 64)
TS_MATCH(unsigned long, 64)
TS_MATCH(long long, 64)
TS_MATCH(unsigned long long, 64)
TS_MATCH(double, 64)
#undef TS_MATCH
