//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The batches as loops of calls to one LIBXSMM kernel, which is dispatched
/// beforehand. This is compiled once for each VERSION, with its header.
///
//===----------------------------------------------------------------------===//

#include "Batches.h"
#include <libxsmm.h>

/// \p Call takes the addresses of one product's matrices.
template <class Caller> static Batch loopOf(const Problem &P, Caller Call) {
  size_t Bytes = P.IsDouble ? 8 : 4,
         StepOfA = P.Shared == SharedA ? 0 : P.M * P.K * Bytes,
         StepOfB = P.Shared == SharedB ? 0 : P.K * P.N * Bytes,
         StepOfC = P.M * P.N * Bytes;
  return [=](const void *X, const void *Y, void *Z, size_t Count) {
    auto *A = static_cast<char *>(const_cast<void *>(X)),
         *B = static_cast<char *>(const_cast<void *>(Y)),
         *C = static_cast<char *>(Z);
    // Copies stay in registers across the calls.
    auto Each = Call;
    size_t NextA = StepOfA, NextB = StepOfB, NextC = StepOfC;
    for (; Count; --Count, A += NextA, B += NextB, C += NextC)
      Each(A, B, C);
  };
}

static int flagsOf(const Problem &P) {
  return P.Adds ? LIBXSMM_GEMM_FLAG_NONE : LIBXSMM_GEMM_FLAG_BETA_0;
}

#if VERSION == 2
Batch libxsmm2Batch(const Problem &P) {
  libxsmm_datatype T = P.IsDouble ? LIBXSMM_DATATYPE_F64 : LIBXSMM_DATATYPE_F32;
  libxsmm_gemmfunction Kernel = libxsmm_dispatch_gemm(
      libxsmm_create_gemm_shape(P.M, P.N, P.K, P.M, P.K, P.M, T, T, T, T),
      flagsOf(P), LIBXSMM_GEMM_PREFETCH_NONE);
  if (!Kernel)
    return nullptr;
  return loopOf(P, [Kernel](void *A, void *B, void *C) {
    libxsmm_gemm_param Operands;
    Operands.a.primary = A;
    Operands.b.primary = B;
    Operands.c.primary = C;
    Kernel(&Operands);
  });
}
#else
Batch libxsmm1Batch(const Problem &P) {
  auto Dispatch = [&]<class T>(T Alpha, auto Function) -> Batch {
    T Beta = P.Adds;
    int Flags = flagsOf(P), Prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    auto Kernel = Function(P.M, P.N, P.K, nullptr, nullptr, nullptr, &Alpha,
                           &Beta, &Flags, &Prefetch);
    if (!Kernel)
      return nullptr;
    return loopOf(P, [Kernel](void *A, void *B, void *C) {
      Kernel(static_cast<T *>(A), static_cast<T *>(B), static_cast<T *>(C));
    });
  };
  return P.IsDouble ? Dispatch(1.0, libxsmm_dmmdispatch)
                    : Dispatch(1.0F, libxsmm_smmdispatch);
}
#endif
