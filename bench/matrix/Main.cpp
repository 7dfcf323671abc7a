//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times every contender on every problem, in turns, and prints their shares of
/// peak as CSV.
///
//===----------------------------------------------------------------------===//

#include "Peak.h"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <libxsmm.h>
#include <vector>

namespace {

constexpr const char *TypeNames[] = {"f32", "f64", "bf16", "u8s8", "s8s8"};
constexpr const char *GroupNames[] = {"table", "square", "random"};

/// Staggered, so that no two operands start at the same place in a page.
struct alignas(4096) {
  char A[(128 << 10) + 1024], B[(128 << 10) + 1024], C[128 << 10];
} Data;

Kernel libxsmmKernel(const Problem &P) {
  int Flags = LIBXSMM_GEMM_FLAG_NONE, Prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  auto Dispatch = [&](auto Function) {
    return reinterpret_cast<Kernel>(reinterpret_cast<void *>(
        Function(P.M, P.N, P.K, nullptr, nullptr, nullptr, nullptr, nullptr,
                 &Flags, &Prefetch)));
  };
  return P.Kind == F32   ? Dispatch(libxsmm_smmdispatch)
         : P.Kind == F64 ? Dispatch(libxsmm_dmmdispatch)
                         : nullptr;
}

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
void fill(const Problem &P) {
  withElements(P.Kind, [&]<class E>(E) {
    auto Fill = []<class T>(T *Into, int Count) {
      for (int I = 0; I < Count; ++I)
        Into[I] = std::array{T(0), T(1), T(-1), T(2), T(-2)}[std::rand() % 5];
    };
    Fill(reinterpret_cast<typename E::A *>(Data.A), P.M * P.K);
    Fill(reinterpret_cast<typename E::B *>(Data.B), P.K * P.N);
  });
  std::memset(Data.C, 0, sizeof Data.C);
}

bool isRight(const Problem &P, Kernel Run) {
  fill(P);
  Run(Data.A, Data.B, Data.C);
  Run(Data.A, Data.B, Data.C);
  return withElements(P.Kind, [&]<class E>(E) {
    auto *A = reinterpret_cast<typename E::A *>(Data.A);
    auto *B = reinterpret_cast<typename E::B *>(Data.B);
    for (int I = 0; I < P.M * P.N; ++I) {
      double Sum = 0;
      for (int K = 0; K < P.K; ++K)
        Sum += float(A[K * P.M + I % P.M]) * float(B[I / P.M * P.K + K]);
      if (reinterpret_cast<typename E::C *>(Data.C)[I] != 2 * Sum)
        return false;
    }
    return true;
  });
}

/// Operations per second over about a tenth of a millisecond.
double sample(Kernel Run, double Operations) {
  int Calls = 1 + int(8e6 / (Operations + 1000));
  auto Time = [&] {
    auto Start = std::chrono::steady_clock::now();
    for (int I = 0; I < Calls; ++I)
      Run(Data.A, Data.B, Data.C);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         Start);
  };
  Time(); // Warms the caches, the predictors and the vector unit.
  return Calls * Operations / std::min(Time(), Time()).count();
}

struct Row {
  /// The peak loop comes first.
  std::array<Kernel, 6> Contenders;
  std::array<double, 6> Best{};
};

} // namespace

int main(int argc, char **argv) {
  int Rounds = argc > 1 ? std::atoi(argv[1]) : 200;
  libxsmm_init();
  if (VectorBytes == 32)
    libxsmm_set_target_arch("hsw");

  std::vector<Row> Rows;
  for (size_t I = 0; I < Problems.size(); ++I) {
    const Problem &P = Problems[I];
    Rows.push_back({{peakOf(P.Kind).Loop, TesseraKernels[I], libxsmmKernel(P),
                     EigenKernels[I], StockKernels[I], ContractedKernels[I]}});
    for (size_t C = 1; C < Rows[I].Contenders.size(); ++C) {
      if (Kernel Run = Rows[I].Contenders[C]; Run && !isRight(P, Run)) {
        std::fprintf(stderr, "contender %zu is wrong at %dx%dx%d\n", C, P.M,
                     P.N, P.K);
        return 1;
      }
    }
  }

  for (int Round = 0; Round < Rounds; ++Round) {
    for (size_t I = 0; I < Problems.size(); ++I) {
      const Problem &P = Problems[I];
      auto &[Contenders, Best] = Rows[I];
      fill(P);
      for (size_t C = 0; C < Contenders.size(); ++C) {
        double Operations =
            C ? 2.0 * P.M * P.N * P.K : peakOf(P.Kind).operations();
        if (Contenders[C])
          Best[C] = std::max(Best[C], sample(Contenders[C], Operations));
      }
    }
  }

  std::puts("types,group,shape,instruction,peak,Tessera,LIBXSMM,Eigen,stock,"
            "stock contracted");
  for (size_t I = 0; I < Problems.size(); ++I) {
    const Problem &P = Problems[I];
    std::printf("%s,%s,%dx%dx%d,%s", TypeNames[P.Kind], GroupNames[P.From], P.M,
                P.N, P.K, peakOf(P.Kind).Instruction);
    for (double Speed : Rows[I].Best)
      std::printf(",%.2f", Speed / 1e9);
    std::puts("");
  }
}
