//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// cuBLASLt's GEMM on e4m3, taken from the machine if it is there.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_GPU_CUBLASLT_H
#define TESSERA_BENCH_GPU_CUBLASLT_H

#include "timing.h"

#ifndef __TESSERA_SIM__
#include <cublasLt.h>
#endif

/// The scales of A and B: a `float` for each row or column, or an e8m0 for each
/// 32 elements.
enum class Scaling { Lines, Blocks };

/// C = A * Bᵀ in halves, all of size \p N. \returns null if cuBLASLt is
/// missing, or lacks that form on this GPU. It reads block scales in an order
/// of its own, which changes the result but not the time.
inline std::function<void()>
cublasLtGemm([[maybe_unused]] const void *A, [[maybe_unused]] const void *B,
             [[maybe_unused]] const void *ScalesOfA,
             [[maybe_unused]] const void *ScalesOfB,
             [[maybe_unused]] Scaling How, [[maybe_unused]] void *C,
             [[maybe_unused]] int N) {
#ifdef __TESSERA_SIM__
  return nullptr;
#else
  void *Library = openLibrary("libcublasLt.so");
  if (!Library || N % 128)
    return nullptr;
#define LT(Name)                                                               \
  reinterpret_cast<decltype(cublasLt##Name) *>(dlsym(Library, "cublasL"        \
                                                              "t" #Name))
  cublasLtHandle_t Handle = nullptr;
  cublasLtMatmulDesc_t Product = nullptr;
  cublasLtMatrixLayout_t Bytes = nullptr, Halves = nullptr;
  cublasLtMatmulPreference_t Preference = nullptr;
  if (LT(Create)(&Handle) ||
      LT(MatmulDescCreate)(&Product, CUBLAS_COMPUTE_32F, CUDA_R_32F) ||
      LT(MatrixLayoutCreate)(&Bytes, CUDA_R_8F_E4M3, N, N, N) ||
      LT(MatrixLayoutCreate)(&Halves, CUDA_R_16F, N, N, N) ||
      LT(MatmulPreferenceCreate)(&Preference))
    return nullptr;
  auto Set = [&](cublasLtMatmulDescAttributes_t Attribute, auto Value) {
    return LT(MatmulDescSetAttribute)(Product, Attribute, &Value, sizeof Value);
  };
  int32_t Mode = How == Scaling::Lines
                     ? CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F
                     : CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
  size_t Room = size_t(32) << 20;
  cublasLtMatmulHeuristicResult_t Best{};
  int Found = 0;
  // To column-major cuBLASLt, this is Cᵀ = B Aᵀ. Like the example, it leaves
  // the sums to the matrix unit.
  if (Set(CUBLASLT_MATMUL_DESC_TRANSA, int32_t(CUBLAS_OP_T)) ||
      Set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, int8_t(How == Scaling::Lines)) ||
      Set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, Mode) ||
      Set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, Mode) ||
      Set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, ScalesOfB) ||
      Set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, ScalesOfA) ||
      LT(MatmulPreferenceSetAttribute)(Preference,
                                       CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                       &Room, sizeof Room) ||
      LT(MatmulAlgoGetHeuristic)(Handle, Product, Bytes, Bytes, Halves, Halves,
                                 Preference, 1, &Best, &Found) ||
      !Found)
    return nullptr;
  void *Workspace = nullptr;
  require(cudaMalloc(&Workspace, Room));
  return [=, Multiply = LT(Matmul)] {
    float One = 1, Zero = 0;
    if (Multiply(Handle, Product, &One, B, Bytes, A, Bytes, &Zero, C, Halves, C,
                 Halves, &Best.algo, Workspace, Room, nullptr))
      require(cudaErrorLaunchFailure);
  };
#undef LT
#endif
}

#endif // TESSERA_BENCH_GPU_CUBLASLT_H
