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
#include "Trials.h"
#include <cstdio>
#include <vector>

namespace {

constexpr const char *GroupNames[] = {"table", "square", "random"};

struct Row {
  /// The peak loop comes first.
  std::array<Call, 7> Contenders;
  std::array<double, 7> Best{};
};

} // namespace

int main(int argc, char **argv) {
  int Rounds = argc > 1 ? std::atoi(argv[1]) : 200;
  if (!libxsmm1Call)
    std::fputs("LIBXSMM 1 is missing, and left out.\n", stderr);
  if (!libxsmm2Call)
    std::fputs("LIBXSMM 2 is missing, and left out.\n", stderr);

  std::vector<Row> Rows;
  for (size_t I = 0; I < Problems.size(); ++I) {
    const Problem &P = Problems[I];
    Rows.push_back(
        {{Call{peakOf(P.Kind).Loop}, Call{TesseraKernels[I]},
          libxsmm1Call ? libxsmm1Call(P) : Call(),
          libxsmm2Call ? libxsmm2Call(P) : Call(), Call{EigenKernels[I]},
          Call{StockKernels[I]}, Call{ContractedKernels[I]}}});
    for (size_t C = 1; C < Rows[I].Contenders.size(); ++C) {
      if (Call Run = Rows[I].Contenders[C]; Run.Run && !isRight(P, Run)) {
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
        if (Contenders[C].Run)
          Best[C] = std::max(Best[C], sample(Contenders[C], Operations));
      }
    }
  }

  std::puts("types,group,shape,instruction,peak,Tessera,LIBXSMM 1,LIBXSMM "
            "2,Eigen,stock,"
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
