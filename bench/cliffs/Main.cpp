//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times each pair in turns, on data that stays in the cache. The best round of
/// each side counts. An argument picks the groups whose names contain it.
///
//===----------------------------------------------------------------------===//

#include "Cliffs.h"
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <vector>

namespace {

constexpr int Rounds = 100;
constexpr double RoundNanoseconds = 1e5;

/// The gaps keep the operands from sharing their sets of the cache.
struct alignas(64) Operand {
  char Bytes[OperandBytes], Gap[1344];
} Out, Wanted, A, B;

std::map<std::string, std::vector<Pair>> &groups() {
  static std::map<std::string, std::vector<Pair>> All;
  return All;
}

double nanoseconds(Kernel Run, int Count, int Repeats) {
  std::memset(Out.Bytes, 0, OperandBytes);
  auto Start = std::chrono::steady_clock::now();
  for (int I = 0; I < Repeats; ++I)
    Run(Out.Bytes, A.Bytes, B.Bytes, Count);
  std::chrono::duration<double, std::nano> Time =
      std::chrono::steady_clock::now() - Start;
  return Time.count() / Repeats;
}

/// \returns the time of the written form, as a multiple of the plain one's.
double compare(const Pair &P, bool &AllAgree) {
  P.Fill(A.Bytes);
  P.Fill(B.Bytes);
  nanoseconds(P.Plain, P.Count, 1);
  Wanted = Out;
  nanoseconds(P.Written, P.Count, 1);
  bool Differ = P.Agree && std::memcmp(Out.Bytes, Wanted.Bytes, OperandBytes);
  AllAgree &= !Differ;

  int Repeats = 1 + int(RoundNanoseconds / nanoseconds(P.Plain, P.Count, 10));
  double Written = INFINITY, Plain = INFINITY;
  for (int Round = 0; Round < Rounds; ++Round) {
    Written = std::min(Written, nanoseconds(P.Written, P.Count, Repeats));
    Plain = std::min(Plain, nanoseconds(P.Plain, P.Count, Repeats));
  }
  std::printf("  %-40s %9.1f %9.1f %6.2f%s\n", P.Name.c_str(), Written, Plain,
              Written / Plain, Differ ? "  results differ" : "");
  return Written / Plain;
}

} // namespace

bool add(Pair New) {
  groups()[New.Group].push_back(New);
  return true;
}

int main(int Count, char **Arguments) {
  bool AllAgree = true;
  std::printf("%-42s %9s %9s %6s\n", "ns per call", "written", "plain",
              "ratio");
  for (const auto &[Name, Pairs] : groups()) {
    if (Count > 1 && Name.find(Arguments[1]) == std::string::npos)
      continue;
    std::printf("%s\n", Name.c_str());
    double Logarithms = 0, Worst = 0;
    for (const Pair &P : Pairs) {
      double Ratio = compare(P, AllAgree);
      Logarithms += std::log(Ratio);
      Worst = std::max(Worst, Ratio);
    }
    std::printf("  geometric mean %.2f, worst %.2f\n",
                std::exp(Logarithms / Pairs.size()), Worst);
  }
  return AllAgree ? 0 : 1;
}
