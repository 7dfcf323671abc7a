//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times array conversions to bf16 beside stock Clang. The two take turns, on
/// data that stays in the cache, and the best round of each counts.
///
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

namespace {

constexpr size_t Count = 2048;
constexpr int Rounds = 200, Repeats = 20;

double nanosecondsPerElement(Kernel Run, void *Out, const void *In) {
  auto Start = std::chrono::steady_clock::now();
  for (int I = 0; I < Repeats; ++I)
    Run(Out, In, Count);
  std::chrono::duration<double, std::nano> Time =
      std::chrono::steady_clock::now() - Start;
  return Time.count() / (Repeats * Count);
}

/// \returns whether both compilers gave the same results.
template <class From> bool compare(const char *Name, Kernel Kernels::*Which) {
  std::mt19937 Generator(1);
  std::normal_distribution<float> Normal(0, 1000);
  std::vector<From> In(Count);
  for (From &X : In)
    X = static_cast<From>(Normal(Generator));

  std::vector<unsigned short> StockOut(Count), TesseraOut(Count);
  double StockTime = 1e9, TesseraTime = 1e9;
  for (int Round = 0; Round < Rounds; ++Round) {
    StockTime =
        std::min(StockTime, nanosecondsPerElement(Stock.*Which, StockOut.data(),
                                                  In.data()));
    TesseraTime = std::min(
        TesseraTime,
        nanosecondsPerElement(Tessera.*Which, TesseraOut.data(), In.data()));
  }
  std::printf("%-16s %8.3f %8.3f %7.1fx%s\n", Name, StockTime, TesseraTime,
              StockTime / TesseraTime,
              StockOut == TesseraOut ? "" : "  results differ");
  return StockOut == TesseraOut;
}

} // namespace

int main() {
  std::printf("%-16s %8s %8s %8s\n", "ns per element", "stock", "Tessera",
              "ratio");
  bool Agree = compare<float>("float to bf16", &Kernels::FromFloat);
  Agree &= compare<double>("double to bf16", &Kernels::FromDouble);
  Agree &= compare<int>("int to bf16", &Kernels::FromInt);
  Agree &= compare<__bf16>("bf16 times 3", &Kernels::Scale);
  return Agree ? 0 : 1;
}
