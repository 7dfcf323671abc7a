//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times contenders in turns, so that a noisy machine favours none of them.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BENCH_TURNS_H
#define TESSERA_BENCH_TURNS_H

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <vector>

/// The seconds of one call of each contender: the best of \p Rounds rounds of
/// at least a tenth of a millisecond. An empty contender takes for ever.
inline std::vector<double>
timeInTurns(const std::vector<std::function<void()>> &Contenders, int Rounds) {
  auto Time = [](const std::function<void()> &Run, int Calls) {
    auto Start = std::chrono::steady_clock::now();
    for (int I = 0; I < Calls; ++I)
      Run();
    std::chrono::duration<double> Taken =
        std::chrono::steady_clock::now() - Start;
    return Taken.count() / Calls;
  };
  std::vector<double> Best(Contenders.size(), HUGE_VAL);
  for (int Round = 0; Round < Rounds; ++Round)
    for (size_t I = 0; I < Contenders.size(); ++I)
      if (const auto &Run = Contenders[I]) {
        // The first call warms the caches.
        double Estimate = std::min(Time(Run, 1), Best[I]);
        Best[I] = std::min(Best[I], Time(Run, 1 + int(1e-4 / Estimate)));
      }
  return Best;
}

/// Collects ratios of speed.
struct Ratios {
  std::vector<double> All;

  double add(double Ratio) { return All.emplace_back(Ratio); }
  double mean() const {
    double Logs = 0;
    for (double Ratio : All)
      Logs += std::log(Ratio);
    return std::exp(Logs / All.size());
  }
  double least() const { return *std::min_element(All.begin(), All.end()); }
  double most() const { return *std::max_element(All.begin(), All.end()); }
};

#endif // TESSERA_BENCH_TURNS_H
