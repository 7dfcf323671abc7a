//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The peer that nvcc compiles.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_GPU_GEMM_NVCUDA_H
#define TESSERA_BENCH_GPU_GEMM_NVCUDA_H

/// C = A * B, with halves in A and B. Only B is column-major.
/// The parameters are those of gemm::launch: <4, 32> or <8, 64>.
template <int Waves, int Depth>
void launch_nvcuda_gemm(const void *a, const void *b, float *c, int m, int n,
                        int k);

#endif // TESSERA_BENCH_GPU_GEMM_NVCUDA_H
