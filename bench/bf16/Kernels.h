//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loops that produce arrays of bf16, as two compilers made them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_BF16_KERNELS_H
#define TESSERA_BENCH_BF16_KERNELS_H

#include <cstddef>

using Kernel = void (*)(void *Out, const void *In, size_t Count);

struct Kernels {
  Kernel FromFloat, FromDouble, FromInt, Scale;
};

extern const Kernels Stock, Tessera;

#endif // TESSERA_BENCH_BF16_KERNELS_H
