//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operands that all contenders share, and how a call is checked and timed.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_MATRIX_TRIALS_H
#define TESSERA_BENCH_MATRIX_TRIALS_H

#include "Products.h"
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>

/// Staggered, so that no two operands start at the same place in a page.
struct alignas(4096) Operands {
  static constexpr int Bytes = 2 << 20;
  char A[Bytes + 1024], B[Bytes + 1024], C[Bytes];
};
inline Operands Data;

/// A kernel with its first argument, in which LIBXSMM 2 takes all three.
struct Call {
  Kernel Run = nullptr;
  const void *First = Data.A;

  void operator()() const { Run(First, Data.B, Data.C); }
};

/// Each is null if that version is missing.
[[gnu::weak]] Call libxsmm1Call(const Problem &P);
[[gnu::weak]] Call libxsmm2Call(const Problem &P);

template <class Visitor> auto withElements(Types Kind, Visitor Visit) {
  switch (Kind) {
  case F32:
    return Visit(Elements<F32>());
  case F64:
    return Visit(Elements<F64>());
  case BF16:
    return Visit(Elements<BF16>());
  case U8S8:
    return Visit(Elements<U8S8>());
  case S8S8:
    break;
  }
  return Visit(Elements<S8S8>());
}

/// Fills the operands with small integers, whose products are exact.
inline void fill(const Problem &P) {
  withElements(P.Kind, [&]<class E>(E) {
    auto Fill = []<class T>(T *Into, int Count) {
      for (int I = 0; I < Count; ++I)
        Into[I] = std::array{T(0), T(1), T(-1), T(2), T(-2)}[std::rand() % 5];
    };
    Fill(reinterpret_cast<typename E::A *>(Data.A), P.M * P.K);
    Fill(reinterpret_cast<typename E::B *>(Data.B), P.K * P.N);
  });
  std::memset(Data.C, 0, P.M * P.N * sizeof(double));
}

inline bool isRight(const Problem &P, Call Run, bool IsATransposed = false) {
  fill(P);
  Run();
  Run();
  return withElements(P.Kind, [&]<class E>(E) {
    auto *A = reinterpret_cast<typename E::A *>(Data.A);
    auto *B = reinterpret_cast<typename E::B *>(Data.B);
    for (int I = 0; I < P.M * P.N; ++I) {
      double Sum = 0;
      for (int K = 0; K < P.K; ++K)
        Sum += float(A[IsATransposed ? I % P.M * P.K + K : K * P.M + I % P.M]) *
               float(B[I / P.M * P.K + K]);
      if (reinterpret_cast<typename E::C *>(Data.C)[I] != 2 * Sum)
        return false;
    }
    return true;
  });
}

/// Operations per second over about a tenth of a millisecond.
inline double sample(Call Run, double Operations) {
  int Calls = 1 + int(8e6 / (Operations + 1000));
  auto Time = [&] {
    auto Start = std::chrono::steady_clock::now();
    for (int I = 0; I < Calls; ++I)
      Run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         Start);
  };
  Time(); // Warms the caches, the predictors and the vector unit.
  return Calls * Operations / std::min(Time(), Time()).count();
}

#endif // TESSERA_BENCH_MATRIX_TRIALS_H
