//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks that the filters agree, and times them in turns. The argument is the
/// number of rounds.
///
//===----------------------------------------------------------------------===//

#include "Filters.h"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

template <int N> static Matrix<N, N> randomCovariance() {
  Matrix<N, N> Root = Matrix<N, N>::Random();
  return Root.lazyProduct(Root.transpose()) + Matrix<N, N>::Identity();
}

int main(int argc, char **argv) {
  int Rounds = argc > 1 ? std::atoi(argv[1]) : 1000;
  using Square = Matrix<States, States>;
  const Inputs In{0.9 * Square::Identity() + 0.02 * Square::Random(),
                  randomCovariance<States>(),
                  Matrix<Measured, States>::Random(),
                  randomCovariance<Measured>(), Matrix<Measured, 1>::Random()};
  const Estimate Start{Matrix<States, 1>::Random(), randomCovariance<States>()};

  std::vector<Filter> Filters = eigenFilters();
  Filters.push_back(tesseraFilter());
  std::vector<double> Best(Filters.size(), INFINITY);
  // About a tenth of a millisecond.
  constexpr int Steps = 40;
  for (int Round = 0; Round < Rounds; ++Round) {
    Estimate Wanted;
    for (size_t I = 0; I < Filters.size(); ++I) {
      Estimate E = Start;
      Filters[I].Step(E, In);
      auto Begin = std::chrono::steady_clock::now();
      for (int Step = 0; Step < Steps; ++Step)
        Filters[I].Step(E, In);
      std::chrono::duration<double, std::nano> Time =
          std::chrono::steady_clock::now() - Begin;
      Best[I] = std::min(Best[I], Time.count() / Steps);
      if (I == 0)
        Wanted = E;
      if (!E.x.isApprox(Wanted.x, 1e-10) || !E.P.isApprox(Wanted.P, 1e-10)) {
        std::printf("%s disagrees\n", Filters[I].Name);
        return 1;
      }
    }
  }

  std::printf("%d states, %d measured, in f64\n", States, Measured);
  for (size_t I = 0; I < Filters.size(); ++I)
    std::printf("%-42s %6.0f ns a step, %.2f times Tessera's\n",
                Filters[I].Name, Best[I], Best[I] / Best.back());
}
