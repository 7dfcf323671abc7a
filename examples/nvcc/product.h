//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the two compilers share: the SDK's types, and nothing of Tessera.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_EXAMPLES_NVCC_PRODUCT_H
#define TESSERA_EXAMPLES_NVCC_PRODUCT_H

#include <cuda_fp16.h>
#include <cuda_runtime.h>

/// Queues C = A * transpose(B), on row-major matrices.
cudaError_t product(float *c, const __half *a, const __half *b, int m, int n,
                    int k, cudaStream_t stream);

#endif // TESSERA_EXAMPLES_NVCC_PRODUCT_H
