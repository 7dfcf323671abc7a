//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times products with run-time extents beside their peers, and prints
/// Markdown. Usage: dynamic [SEED [ROUNDS [NAME OF ONE SUITE]]]
///
//===----------------------------------------------------------------------===//

#include "../Turns.h"
#include "Problem.h"
#include <cstdio>
#include <cstring>
#include <random>
#include <string>

namespace {

struct Peer {
  const char *Name;
  Run (*Prepare)(const Problem &);
};

struct Suite {
  const char *Name;
  Work Kind;
  int Shapes;
  /// The bounds of M and K, and of N.
  int Least, Most, MostColumns;
  std::vector<Peer> Peers;
  /// The summary compares with the fastest of this many peers.
  size_t Rivals;
};

const Peer Matmul{"oneDNN matmul", withDnnlMatmul}, Ggml{"ggml", withGgml};
const Suite Suites[] = {
    {"f32",
     Work::Dense,
     48,
     8,
     512,
     512,
     {{"dnnl_sgemm", withDnnlGemm}, Matmul, {"Eigen", withEigen}},
     2},
    {"packed-f32", Work::PackedF32, 12, 64, 2048, 256, {Matmul}, 1},
    {"packed-s8", Work::PackedS8, 20, 64, 2048, 256, {Matmul}, 1},
    {"q8_0", Work::Q8_0, 14, 256, 4096, 64, {Ggml}, 1},
    {"q4_0",
     Work::Q4_0,
     14,
     256,
     4096,
     64,
     {Ggml, {"ggml repacked", withGgmlRepacked}},
     1}};

std::mt19937 Random;

/// A number whose logarithm is uniform.
int64_t draw(int Least, int Most) {
  return int64_t(Least * std::pow((Most + 1.0) / Least, Random() / 0x1p32));
}

/// Staggered, so that no two operands start at the same place in a page.
struct alignas(4096) {
  char A[(18 << 20) + 1024], B[(4 << 20) + 1024];
  float C[1 << 20], Expected[1 << 20], Scales[4096];
} Data;

Problem drawProblem(const Suite &S, int Index) {
  Problem P{S.Kind, draw(S.Least, S.Most),
            0,      draw(S.Least, S.Most),
            true,   false,
            Data.A, Data.B,
            Data.C, Data.Scales};
  if (S.Kind == Work::Dense) {
    P.N = draw(Index % 4 ? S.Least : 1, S.MostColumns);
    P.IsAByRows = Random() % 2;
    P.IsBByRows = Random() % 2;
    return P;
  }
  // Layers have round sizes. The counts of columns rise from 1 to the most.
  P.M = P.M / 32 * 32;
  P.K = P.K / 32 * 32;
  P.N = std::lround(std::pow(S.MostColumns, Index / (S.Shapes - 1.0)));
  return P;
}

void fill(const Problem &P) {
  auto Fill = [](auto *To, int64_t Count, int Least, int Range) {
    std::generate_n(To, Count, [&] { return Least + int(Random() % Range); });
  };
  if (P.Kind == Work::PackedS8) {
    // Without VNNI, oneDNN saturates on pairs of larger products.
    Fill(static_cast<int8_t *>(P.A), P.M * P.K, -64, 128);
    Fill(static_cast<uint8_t *>(P.B), P.K * P.N, 0, 256);
    return Fill(P.Scales, P.M, 1, 4);
  }
  Fill(static_cast<float *>(P.B), P.K * P.N, -127, 255);
  if (P.Kind < Work::PackedS8)
    return Fill(static_cast<float *>(P.A), P.M * P.K, -3, 7);
  int Words = P.Kind == Work::Q8_0 ? 17 : 9;
  auto *Blocks = static_cast<uint16_t *>(P.A);
  Fill(Blocks, P.M * P.K / 32 * Words, 0, 1 << 16);
  for (int64_t I = 0; I < P.M * P.K / 32; ++I)
    Blocks[I * Words] = 0x2000 + Random() % 0x1000;
}

/// Blocks round B, and each library does so in its own way.
bool agrees(const Problem &P, const Run &Other) {
  std::fill_n(P.C, P.M * P.N, NAN);
  Other();
  double Error = 0, Size = 0;
  for (int64_t I = 0; I < P.M * P.N; ++I) {
    Error += std::fabs(P.C[I] - Data.Expected[I]);
    Size += std::fabs(Data.Expected[I]);
  }
  return Error <= Size * (P.Kind < Work::Q8_0 ? 1e-6 : 2e-3);
}

bool runSuite(const Suite &S, int Rounds) {
  std::printf("\n| %s, Gop/s | Tessera |", S.Name);
  std::string Rule = "|---|--:|--:|";
  for (const Peer &Other : S.Peers) {
    std::printf(" %s |", Other.Name);
    Rule += "--:|";
  }
  std::printf(" Ratio |\n%s\n", Rule.c_str());

  std::vector<Ratios> Each(S.Peers.size());
  Ratios OfRivals;
  for (int Index = 0; Index < S.Shapes; ++Index) {
    Problem P = drawProblem(S, Index);
    fill(P);
    std::vector<Run> Runs{withTessera(P)};
    Runs[0]();
    std::copy_n(P.C, P.M * P.N, Data.Expected);
    for (const Peer &Other : S.Peers)
      if (Runs.emplace_back(Other.Prepare(P)) && !agrees(P, Runs.back()))
        return std::printf("%s has another result\n", Other.Name), false;

    std::vector<double> Times = timeInTurns(Runs, Rounds);
    std::printf("| %ld×%ld×%ld %c%c |", P.M, P.N, P.K, "NT"[P.IsAByRows],
                "NT"[P.IsBByRows]);
    for (size_t I = 0; I < Runs.size(); ++I) {
      std::printf(Runs[I] ? " %.1f |" : " |",
                  2e-9 * P.M * P.N * P.K / Times[I]);
      if (I && Runs[I])
        Each[I - 1].add(Times[I] / Times[0]);
    }
    double Rival = *std::min_element(&Times[1], &Times[1] + S.Rivals);
    std::printf(Runs[1] ? " %.2f |\n" : " |\n", OfRivals.add(Rival / Times[0]));
  }

  std::puts("");
  auto Summarize = [&](const char *Name, const Ratios &R) {
    if (R.All.empty())
      std::printf("%s: %s is missing, and left out\n", S.Name, Name);
    else
      std::printf("%s: %.2f× %s in geometric mean, from %.2f× to %.2f×\n",
                  S.Name, R.mean(), Name, R.least(), R.most());
  };
  for (size_t I = 0; I < Each.size(); ++I)
    Summarize(S.Peers[I].Name, Each[I]);
  if (S.Rivals > 1 && !Each[0].All.empty())
    Summarize("the faster of oneDNN's two", OfRivals);
  return true;
}

} // namespace

int main(int argc, char **argv) {
  for (const Suite &S : Suites) {
    Random.seed(argc > 1 ? std::atoi(argv[1]) : 1);
    if ((argc <= 3 || !std::strcmp(argv[3], S.Name)) &&
        !runSuite(S, argc > 2 ? std::atoi(argv[2]) : 40))
      return 1;
  }
}
