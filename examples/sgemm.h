//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A single-precision GEMM in the manner of BLIS: blocks of A and B are packed,
/// and a micro-kernel keeps one tile of C in registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_SGEMM_H
#define TESSERA_EXAMPLES_SGEMM_H

#include <stddef.h>

/// `C += A * B`, where A is m x k and B is k x n, all column-major.
void sgemm(size_t m, size_t n, size_t k, const float *a, size_t lda,
           const float *b, size_t ldb, float *c, size_t ldc);

#endif // TESSERA_EXAMPLES_SGEMM_H
