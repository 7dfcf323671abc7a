//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The products as kernels of LIBXSMM, which are dispatched beforehand. This is
/// compiled once for each VERSION, with its header.
///
//===----------------------------------------------------------------------===//

#include "Trials.h"
#include <libxsmm.h>

/// Holds LIBXSMM to the vectors that the other contenders have.
static void start() {
  libxsmm_init();
#ifndef __AVX512F__
  libxsmm_set_target_arch("hsw");
#endif
}

template <class Function> static Kernel kernelOf(Function *Code) {
  return reinterpret_cast<Kernel>(reinterpret_cast<void *>(Code));
}

#if VERSION == 2
Call libxsmm2Call(const Problem &P) {
  if (P.Kind > F64)
    return {};
  start();
  static libxsmm_gemm_param Addresses;
  Addresses.a.primary = Data.A;
  Addresses.b.primary = Data.B;
  Addresses.c.primary = Data.C;
  libxsmm_datatype T =
      P.Kind == F64 ? LIBXSMM_DATATYPE_F64 : LIBXSMM_DATATYPE_F32;
  return {
      kernelOf(libxsmm_dispatch_gemm(
          libxsmm_create_gemm_shape(P.M, P.N, P.K, P.M, P.K, P.M, T, T, T, T),
          LIBXSMM_GEMM_FLAG_NONE, LIBXSMM_GEMM_PREFETCH_NONE)),
      &Addresses};
}
#else
Call libxsmm1Call(const Problem &P) {
  if (P.Kind > F64)
    return {};
  start();
  int Flags = LIBXSMM_GEMM_FLAG_NONE, Prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  auto Dispatch = [&](auto Function) {
    return kernelOf(Function(P.M, P.N, P.K, nullptr, nullptr, nullptr, nullptr,
                             nullptr, &Flags, &Prefetch));
  };
  return {P.Kind == F64 ? Dispatch(libxsmm_dmmdispatch)
                        : Dispatch(libxsmm_smmdispatch)};
}
#endif
