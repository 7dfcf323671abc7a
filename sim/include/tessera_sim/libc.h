//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The C library, and the parts of it that device code may call.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INCLUDE_LIBC_H
#define TESSERA_SIM_INCLUDE_LIBC_H

// The C headers alone. libstdc++'s <math.h> would bring all of <cmath>, which
// takes longer to compile than most programs.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#include <stdlib.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern "C" {
__device__ int __tessera_sim_printf(const char *, const uint64_t *, int);
__device__ void __tessera_sim_assert(const char *);
__device__ void *__tessera_sim_malloc(size_t);
__device__ void __tessera_sim_free(void *);
}

namespace tessera_sim {

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
  using type = T;
};
template <bool Condition, class T = void>
using enable_if_t = typename enable_if<Condition, T>::type;

template <class T> TESSERA_SIM_DEVICE uint64_t printf_argument(T x) {
  if constexpr (__is_floating_point(T))
    return __builtin_bit_cast(uint64_t, double(x));
  else
    return uint64_t(x);
}

} // namespace tessera_sim

template <class... T>
TESSERA_SIM_DEVICE int printf(const char *format, T... arguments) {
  const uint64_t words[] = {tessera_sim::printf_argument(arguments)..., 0};
  return __tessera_sim_printf(format, words, sizeof...(T));
}

TESSERA_SIM_DEVICE void __assert_fail(const char *condition, const char *,
                                      unsigned, const char *) {
  __tessera_sim_assert(condition);
}
TESSERA_SIM_DEVICE void abort() { __builtin_trap(); }
TESSERA_SIM_DEVICE void *malloc(size_t n) { return __tessera_sim_malloc(n); }
TESSERA_SIM_DEVICE void free(void *p) { __tessera_sim_free(p); }
TESSERA_SIM_DEVICE void *memcpy(void *to, const void *from, size_t n) {
  return __builtin_memcpy(to, from, n);
}
TESSERA_SIM_DEVICE void *memset(void *to, int byte, size_t n) {
  return __builtin_memset(to, byte, n);
}

#endif // TESSERA_SIM_INCLUDE_LIBC_H
