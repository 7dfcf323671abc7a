//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Times `C += transpose(A) * B` beside `C += A * B`, in turns, on shapes of
/// several kinds that are drawn from the seed.
///
//===----------------------------------------------------------------------===//

#include "../Turns.h"
#include "Trials.h"
#include <cstdio>
#include <vector>

namespace {

template <class T, int Rows, int Columns>
using Matrix = T __attribute__((matrix_type(Rows, Columns)));

/// The least and the most of M, N and K.
struct Family {
  const char *Name;
  int Extents[3][2];
};

constexpr Family Families[] = {{"tiny", {{2, 8}, {1, 8}, {2, 8}}},
                               {"small", {{9, 32}, {9, 32}, {9, 32}}},
                               {"vector", {{9, 128}, {1, 1}, {9, 128}}},
                               {"few columns", {{9, 96}, {2, 7}, {9, 96}}},
                               {"short rows", {{16, 96}, {1, 4}, {2, 8}}},
                               {"large", {{64, 256}, {64, 256}, {64, 256}}}};
constexpr int Kinds = std::size(TypeNames), Draws = 3;

/// By family, then by type.
constexpr auto Shapes = [] {
  std::array<Problem, std::size(Families) * Kinds * Draws> All{};
  Dice Extents;
  for (size_t I = 0; I < All.size(); ++I) {
    auto Draw = [&](int Which) {
      auto [Least, Most] = Families[I / Draws / Kinds].Extents[Which];
      return Extents.between(Least, Most);
    };
    All[I] = {Types(I / Draws % Kinds), Random, Draw(0), Draw(1), Draw(2)};
  }
  return All;
}();

template <Problem P, bool IsTransposed>
void product(const void *X, const void *Y, void *Z) {
  using E = Elements<P.Kind>;
  auto &A = *static_cast<const Matrix<typename E::A, IsTransposed ? P.K : P.M,
                                      IsTransposed ? P.M : P.K> *>(X);
  auto &B = *static_cast<const Matrix<typename E::B, P.K, P.N> *>(Y);
  auto &C = *static_cast<Matrix<typename E::C, P.M, P.N> *>(Z);
  if constexpr (IsTransposed)
    C = __builtin_matrix_multiply_add(__builtin_matrix_transpose(A), B, C);
  else
    C = __builtin_matrix_multiply_add(A, B, C);
}

struct Trial {
  Problem P;
  Call Plain, Transposed;
  double BestPlain = 0, BestTransposed = 0;

  double ratio() const { return BestPlain / BestTransposed; }
};

/// Prints the geometric mean of the trials that \p Counts, and the worst.
template <class Filter>
void printCell(const std::vector<Trial> &Trials, Filter Counts) {
  Ratios Cell;
  for (size_t I = 0; I < Trials.size(); ++I)
    if (Counts(I))
      Cell.add(Trials[I].ratio());
  std::printf(" %.2f (%.2f) |", Cell.mean(), Cell.most());
}

void printSummary(const std::vector<Trial> &Trials) {
  constexpr size_t Rows = std::size(Families);
  std::printf("\nTime as a multiple of the plain product's, in geometric mean "
              "(and at worst)\n\n| Shapes |");
  for (const char *Name : TypeNames)
    std::printf(" %s |", Name);
  std::puts(" all |\n|---|--:|--:|--:|--:|--:|--:|");
  for (size_t Row = 0; Row <= Rows; ++Row) {
    std::printf("| %s |", Row < Rows ? Families[Row].Name : "all");
    for (int Kind = 0; Kind <= Kinds; ++Kind)
      printCell(Trials, [&](size_t I) {
        return (Row == Rows || I / Draws / Kinds == Row) &&
               (Kind == Kinds || Trials[I].P.Kind == Kind);
      });
    std::puts("");
  }
}

} // namespace

int main(int argc, char **argv) {
  int Rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  auto Trials = []<size_t... I>(std::index_sequence<I...>) {
    return std::vector<Trial>{{Shapes[I],
                               {product<Shapes[I], false>},
                               {product<Shapes[I], true>}}...};
  }(std::make_index_sequence<Shapes.size()>());

  for (const Trial &T : Trials) {
    if (isRight(T.P, T.Plain) && isRight(T.P, T.Transposed, true))
      continue;
    std::fprintf(stderr, "%s %dx%dx%d is wrong\n", TypeNames[T.P.Kind], T.P.M,
                 T.P.N, T.P.K);
    return 1;
  }
  for (int Round = 0; Round < Rounds; ++Round) {
    for (Trial &T : Trials) {
      double Operations = 2.0 * T.P.M * T.P.N * T.P.K;
      fill(T.P);
      T.BestPlain = std::max(T.BestPlain, sample(T.Plain, Operations));
      T.BestTransposed =
          std::max(T.BestTransposed, sample(T.Transposed, Operations));
    }
  }
  for (const Trial &T : Trials)
    std::printf(
        "%-4s %3d x %3d x %3d  plain %6.1f Gop/s, transposed %6.1f: %.2f\n",
        TypeNames[T.P.Kind], T.P.M, T.P.N, T.P.K, T.BestPlain / 1e9,
        T.BestTransposed / 1e9, T.ratio());
  printSummary(Trials);
}
