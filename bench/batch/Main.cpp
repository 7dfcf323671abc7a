//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks each contender on each batch, times them in turns, and prints
/// nanoseconds a product. Arguments: the kilobytes that a batch's operands take
/// together, and the rounds.
///
//===----------------------------------------------------------------------===//

#include "Batches.h"
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

enum Contender { Plain, Interleaved, Libxsmm1, Libxsmm2, NumContenders };
constexpr const char *Names[] = {"plain", "interleaved", "LIBXSMM 1",
                                 "LIBXSMM 2"};
constexpr const char *SharingNames[] = {"none", "A", "B"};

/// One problem, with its operands one after another in memory.
struct Trial {
  Problem P;
  size_t Count, Bytes;
  std::array<Batch, NumContenders> Contenders;
  std::array<double, NumContenders> Best;
  char *A, *B, *C;

  Trial(size_t Index, char *Memory, size_t Size);
  template <class T> void fill() const;
  template <class T> bool isRight(Contender Which) const;
  void sample(Contender Which);
  double gain(Contender Which) const {
    return std::min(Best[Libxsmm1], Best[Libxsmm2]) / Best[Which];
  }
};

Trial::Trial(size_t Index, char *Memory, size_t Size)
    : P(Problems[Index]), Bytes(P.IsDouble ? 8 : 4),
      Contenders{plainBatch(Index), interleavedBatch(Index),
                 libxsmm1Batch ? libxsmm1Batch(P) : nullptr,
                 libxsmm2Batch ? libxsmm2Batch(P) : nullptr} {
  size_t OfA = P.M * P.K * Bytes, OfB = P.K * P.N * Bytes,
         OfC = P.M * P.N * Bytes;
  Count = std::max<size_t>(Size / (OfA + OfB + OfC) / 16, 1) * 16;
  A = Memory;
  B = A + Count * OfA;
  C = B + Count * OfB;
  Best.fill(INFINITY);
}

/// Small integers, whose products are exact.
template <class T> void Trial::fill() const {
  uint32_t State = 1;
  std::generate(
      reinterpret_cast<T *>(A), reinterpret_cast<T *>(C) + Count * P.M * P.N,
      [&] { return T(int((State = State * 1664525 + 1013904223) >> 29) - 4); });
}

template <class T> bool Trial::isRight(Contender Which) const {
  fill<T>();
  auto *Results = reinterpret_cast<T *>(C);
  std::vector<T> Old(Results, Results + Count * P.M * P.N);
  Contenders[Which](A, B, C, Count);

  auto At = [&](const void *Data, bool IsShared, int Elements, size_t I,
                int E) {
    size_t Group = Which == Interleaved ? 64 / sizeof(T) : 1;
    return static_cast<const T *>(
        Data)[IsShared ? E : (I / Group * Elements + E) * Group + I % Group];
  };
  for (size_t I = 0; I < Count; ++I)
    for (int E = 0; E < P.M * P.N; ++E) {
      T Sum = P.Adds ? At(Old.data(), false, P.M * P.N, I, E) : 0;
      for (int K = 0; K < P.K; ++K)
        Sum += At(A, P.Shared == SharedA, P.M * P.K, I, K * P.M + E % P.M) *
               At(B, P.Shared == SharedB, P.K * P.N, I, E / P.M * P.K + K);
      if (At(C, false, P.M * P.N, I, E) != Sum)
        return false;
    }
  return true;
}

/// Times about a tenth of a millisecond.
void Trial::sample(Contender Which) {
  size_t Calls = 1 + 8000 / Count;
  Contenders[Which](A, B, C, Count);
  auto Start = std::chrono::steady_clock::now();
  for (size_t I = 0; I < Calls; ++I)
    Contenders[Which](A, B, C, Count);
  std::chrono::duration<double, std::nano> Time =
      std::chrono::steady_clock::now() - Start;
  Best[Which] = std::min(Best[Which], Time.count() / double(Calls * Count));
}

void report(const std::vector<Trial> &Trials) {
  std::printf("type shared    shape count");
  for (const char *Name : Names)
    std::printf(" %11s", Name);
  std::puts("   gain: plain interleaved");
  for (const Trial &T : Trials) {
    std::printf("%s  %-6s %s %dx%dx%d %5zu", T.P.IsDouble ? "f64" : "f32",
                SharingNames[T.P.Shared], T.P.Adds ? "+=" : " =", T.P.M, T.P.N,
                T.P.K, T.Count);
    for (double Time : T.Best)
      std::isinf(Time) ? std::printf(" %11s", "")
                       : std::printf(" %11.2f", Time);
    if (std::isfinite(T.gain(Plain)))
      std::printf(" %13.2f %11.2f", T.gain(Plain), T.gain(Interleaved));
    std::puts("");
  }
  if (!std::isfinite(Trials[0].gain(Plain)))
    return;

  std::puts(
      "\nGain over the faster LIBXSMM on the cubes, in geometric mean (and "
      "at worst)");
  for (bool IsDouble : {false, true})
    for (Sharing Shared : {None, SharedA, SharedB}) {
      std::printf("%s, shared: %-4s", IsDouble ? "f64" : "f32",
                  SharingNames[Shared]);
      for (Contender Which : {Plain, Interleaved}) {
        double Logs = 0, Cubes = 0, Worst = INFINITY;
        for (const Trial &T : Trials)
          if (T.P.IsDouble == IsDouble && T.P.Shared == Shared &&
              T.P.isCube()) {
            Logs += std::log(T.gain(Which));
            Worst = std::min(Worst, T.gain(Which));
            ++Cubes;
          }
        std::printf("  %s %5.2f (%.2f)", Names[Which], std::exp(Logs / Cubes),
                    Worst);
      }
      std::puts("");
    }
}

} // namespace

int main(int argc, char **argv) {
  size_t Size = (argc > 1 ? std::atoi(argv[1]) : 24) * size_t{1024};
  int Rounds = argc > 2 ? std::atoi(argv[2]) : 100;
  // The slack is for the smallest batch, which has 16 products.
  char *Memory = static_cast<char *>(std::aligned_alloc(1024, Size + 32768));

  std::vector<Trial> Trials;
  for (size_t I = 0; I < Problems.size(); ++I)
    Trials.emplace_back(I, Memory, Size);
  for (int Which = 0; Which < NumContenders; ++Which) {
    if (!Trials[0].Contenders[Which])
      std::printf("%s is missing, and is left out\n", Names[Which]);
    for (const Trial &T : Trials)
      if (T.Contenders[Which] &&
          !(T.P.IsDouble ? T.isRight<double>(Contender(Which))
                         : T.isRight<float>(Contender(Which)))) {
        std::printf("%s is wrong at %dx%dx%d\n", Names[Which], T.P.M, T.P.N,
                    T.P.K);
        return 1;
      }
  }

  for (int Round = 0; Round < Rounds; ++Round)
    for (Trial &T : Trials) {
      T.P.IsDouble ? T.fill<double>() : T.fill<float>();
      for (int Which = 0; Which < NumContenders; ++Which)
        if (T.Contenders[Which])
          T.sample(Contender(Which));
    }
  std::printf("Nanoseconds a product, on at most %zu KB of operands\n",
              Size / 1024);
  report(Trials);
  std::free(Memory);
}
