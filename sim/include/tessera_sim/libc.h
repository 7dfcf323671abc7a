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

// Clang's device overloads must be declared before the standard library's.
#ifndef __HIP__
#include <__clang_cuda_math_forward_declares.h>
#endif

#include <climits>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" {
__device__ int printf(const char *, ...);
__device__ void __tessera_sim_assert(const char *);
__device__ void *__tessera_sim_malloc(size_t);
__device__ void __tessera_sim_free(void *);
}

TESSERA_SIM_DEVICE void __assert_fail(const char *condition, const char *,
                                      unsigned, const char *) {
  __tessera_sim_assert(condition);
}
#ifdef __HIP__
TESSERA_SIM_DEVICE void abort() { __builtin_trap(); }
#endif
TESSERA_SIM_DEVICE void *malloc(size_t n) { return __tessera_sim_malloc(n); }
TESSERA_SIM_DEVICE void free(void *p) { __tessera_sim_free(p); }

namespace std {
using ::free;
using ::malloc;
} // namespace std

#endif // TESSERA_SIM_INCLUDE_LIBC_H
