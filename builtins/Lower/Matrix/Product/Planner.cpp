//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Searches for the tiles of a product that fit the registers and take the
/// least time.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Planner.h"
#include "IR/Verify.h"
#include "Lower/Matrix/Product/Costs.h"
#include <cmath>

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned MaxVectors = 8, MaxColumns = 28;
/// Limits on code, in instructions: all of it if there is no loop, all loop
/// bodies together, and the length past which a body gains nothing.
constexpr unsigned MaxStraight = 400, MaxBodies = 480, LongBody = 120;
/// Where there are many products, only those that a loop would slow down much
/// go without one.
constexpr unsigned MaxStraightInCrowd = 100;
/// The instructions of a whole statement, which keep it under 12 KB.
constexpr double MaxLength = 1500;
/// The instructions that finish one tile.
constexpr unsigned MaxFinish = 200;
/// This many broadcasts of B, or plain stores, take less time than a load takes
/// to get its value from a masked store.
constexpr unsigned MaxStepsWithoutMasks = 32;

template <class T> struct Timed {
  T Choice;
  double Cycles = HUGE_VAL;

  void consider(const T &Other, double OtherCycles) {
    if (OtherCycles < Cycles)
      *this = {Other, OtherCycles};
  }
};

class Planner {
public:
  Planner(const Product &P, const Multiplier &Mul, const Machine &Target,
          ProductContext Context, double Price)
      : P(P), M(P.Size.M), N(P.Size.N), K(P.Size.K), Mul(Mul),
        Unit(Target.Unit), Cost(P, Mul, Unit, Context), Context(Context),
        IsCompact(Target.IsCompact || Mul.isEmulated()), Price(Price) {}

  Plan run() const;
  /// How many more instructions \p Chosen could have, before it is unrolled.
  double room(const Plan &Chosen) const {
    return MaxLength - Cost.length(Chosen);
  }

private:
  bool fits(const Panel &Band) const;
  void chooseSums(Panel &Band) const;

  Timed<Panel> bestPanel(unsigned Rows, unsigned Count, unsigned Width) const;
  void searchPanels(unsigned Width, Timed<Plan> &Best) const;
  void searchDense(unsigned Width, Timed<Plan> &Best) const;
  void unroll(Plan &Chosen) const;

  const Product &P;
  unsigned M, N, K;
  const Multiplier &Mul;
  const VectorUnit &Unit;
  Costs Cost;
  ProductContext Context;
  bool IsCompact;
  /// The cycles that one instruction less of code is worth.
  double Price;
};

bool Planner::fits(const Panel &Band) const {
  unsigned Vectors = Band.vectors() + Mul.IsABiased;
  unsigned Sums = Vectors * Band.Columns * Band.Chains;
  // The expression round the product is emitted once for each vector of sums,
  // so a long one limits the size of a tile.
  unsigned Results = Band.vectors() * Band.Columns;
  if (Band.Columns > 1 && Results * Context.LengthOfResult > MaxFinish)
    return false;
  if (Band.vectors() > 1 &&
      Band.vectors() * Context.LengthOfResult > MaxFinish / 2)
    return false;
  if (IsCompact)
    return Results <= (Mul.isEmulated() ? 1U : 4U);
  unsigned Operands =
      (Band.Columns > 1 ? Vectors : 1) + 1 + Mul.needsAddition();
  // The register allocator spills if it is left no room. It needs the least
  // where broadcasts are part of the multiplications, and the most where each
  // goes through a register for one use.
  unsigned Eighths = 6;
  if (Vectors == 1 && Unit.HasMasks && Mul.IsFused)
    Eighths = Band.Spread == 1 ? 7 : 4;
  return Sums <= Unit.Registers * Eighths / 8 &&
         Sums + Operands <= Unit.Registers;
}

void Planner::chooseSums(Panel &Band) const {
  unsigned Sums = Band.vectors() * Band.Columns, Steps = Cost.steps(Band);
  constexpr unsigned InFlight = 8, MinChain = 4;
  Band.Chains = 1;
  while (P.MayReorder && !IsCompact && !Unit.IsGPU && !Mul.IsABiased &&
         Band.Chains * Sums < InFlight &&
         2 * Band.Chains * Sums <= Unit.Registers * 3 / 4 - 2 &&
         2 * Band.Chains * MinChain <= Steps)
    Band.Chains *= 2;

  // Starting from C saves an addition, but a product that follows another on
  // the same C must then wait for it. Only a big tile hides that wait.
  bool CanStart = (Context.ResumesSums || (P.C && Mul.Sum == P.resultType())) &&
                  Band.Spread == 1 && !Mul.IsABiased && !Mul.IsBBiased;
  bool IsHidden = Context.KeepsSums ? Sums >= InFlight
                                    : Sums >= 12 && !Unit.HasSeparateAdders;
  Band.StartsFromC =
      CanStart && (IsHidden || Unit.IsGPU ||
                   (Steps == 1 && (Context.KeepsSums || Sums >= InFlight)));
}

Timed<Panel> Planner::bestPanel(unsigned Rows, unsigned Count,
                                unsigned Width) const {
  bool MaySpread =
      P.MayReorder && !IsCompact && !Context.IsBTransposed && !Context.IsStrict;
  bool MayPack = !Unit.IsGPU && !IsCompact;
  unsigned Columns = std::min(N, Context.IsBStrided ? 8 : MaxColumns);
  Timed<Panel> Best;
  Panel Band;
  Band.Rows = Rows;
  Band.Count = Count;
  for (; Band.Spread <= (MaySpread ? Width : 1); Band.Spread *= 2) {
    Band.Width = std::clamp(bit_ceil(Rows * Band.Spread), Mul.MinWidth, Width);
    if (Band.vectors() > MaxVectors || !Cost.repaysSpread(Band))
      break;

    for (Band.Columns = Columns; Band.Columns; --Band.Columns) {
      chooseSums(Band);
      if (!fits(Band))
        continue;
      for (bool IsPacked : {false, true}) {
        Band.IsPacked = IsPacked;
        if (!IsPacked || (MayPack && Band.Columns < N))
          Best.consider(Band, Count * Cost.panelCycles(Band) +
                                  Price * Cost.length(Band));
      }
    }
  }
  return Best;
}

/// Tries bands of whole vectors, with one band of another height below them.
void Planner::searchPanels(unsigned Width, Timed<Plan> &Best) const {
  double Fixed = Cost.widthCycles(Width);
  if (Timed<Panel> All = bestPanel(M, 1, Width); All.Cycles < HUGE_VAL)
    Best.consider({{All.Choice}}, Fixed + All.Cycles);
  for (unsigned Rows = Width; Rows <= MaxVectors * Width && Rows < M;
       Rows += Width) {
    for (unsigned Count = M / Rows; Count && Count + 1 >= M / Rows; --Count) {
      Timed<Panel> Main = bestPanel(Rows, Count, Width);
      Plan Candidate{{Main.Choice}};
      double Cycles = Fixed + Main.Cycles;
      if (unsigned Rest = M - Count * Rows) {
        Timed<Panel> Last = bestPanel(Rest, 1, Width);
        Last.Choice.First = Count * Rows;
        Candidate.Panels.push_back(Last.Choice);
        Cycles += Last.Cycles + Cost.seamCycles(Width);
      }
      Best.consider(Candidate, Cycles);
    }
  }
}

/// Tries one tile with several columns to a vector, and shuffled operands.
void Planner::searchDense(unsigned Width, Timed<Plan> &Best) const {
  unsigned Vectors = divideCeil(M * N, Width);
  if (IsCompact || Mul.Dot || Context.IsStrict || M >= Width || N == 1 ||
      (Context.KeepsSums && !sharesVectors(P.extent(), Width)) ||
      Vectors + 4 > Unit.Registers ||
      Vectors * (K * (2 + Context.LengthOfA) + Context.LengthOfResult) >
          MaxStraight)
    return;
  Panel Tile{0, M, 1, N, Width};
  Tile.StartsFromC =
      P.C && K == 1 && Context.KeepsSums && Mul.Sum == P.resultType();
  bool IsAsKept = Context.KeepsSums && K <= 4;
  Best.consider({{Tile}, /*IsDense=*/true},
                IsAsKept ? 0 : Cost.denseCycles(Width));
}

void Planner::unroll(Plan &Chosen) const {
  unsigned Straight = 0, Bodies = 0;
  for (const Panel &Band : Chosen.Panels) {
    unsigned Main = Cost.instructionsPerStep(Band, Band.Columns);
    unsigned Rest =
        N % Band.Columns ? Cost.instructionsPerStep(Band, N % Band.Columns) : 0;
    uint64_t All = uint64_t(Band.Count) * Cost.steps(Band) *
                   (N / Band.Columns * Main + Rest);
    if (N > Band.Columns || Band.Count > 1)
      All += uint64_t(Band.Count) * Band.vectors() * N * Context.LengthOfResult;
    Straight += std::min<uint64_t>(All, UINT16_MAX);
    Bodies += Main + Rest;
  }
  // A GPU has no cheap memory to index, in a loop, what was in registers.
  unsigned Limit = IsCompact ? 8 : Unit.IsGPU ? 2 * MaxStraight : MaxStraight;
  if (Context.IsCrowded && !Unit.IsGPU)
    Limit = std::min(Limit, MaxStraightInCrowd);
  Chosen.IsStraight = Chosen.IsDense || Straight <= Limit;
  Chosen.StraightLength = Chosen.IsStraight ? Straight : 0;
  unsigned Stores = Chosen.IsDense ? 1 : popcount(M % Chosen.Panels[0].Width);
  Chosen.AvoidsMasks =
      Chosen.IsStraight && N * std::max(K, Stores) <= MaxStepsWithoutMasks;

  unsigned Copies =
      1 + unsigned(std::max(room(Chosen), 0.0) / (Bodies * Cost.expansion()));
  for (Panel &Band : Chosen.Panels) {
    unsigned Steps = K / (Band.Spread * Mul.depth());
    unsigned Most = std::min<unsigned>(
        {8, Copies, MaxBodies / Bodies,
         unsigned(divideCeil(LongBody,
                             Cost.instructionsPerStep(Band, Band.Columns)))});
    if (IsCompact || Unit.IsGPU || Context.IsCrowded)
      Most = 1;
    // The steps that do not fill a trip are emitted after the loop, and so
    // count towards the limit too.
    Band.Unroll = Band.Chains;
    for (unsigned U = Band.Chains; U <= Most; U += Band.Chains)
      if (U + Steps % U <= Most)
        Band.Unroll = U;
    if (Chosen.IsStraight)
      Band.Unroll = std::max(Steps, 1U);
  }
}

Plan Planner::run() const {
  Timed<Plan> Best;
  for (unsigned Width = Mul.Width; Width >= Mul.MinWidth; Width /= 2) {
    searchPanels(Width, Best);
    searchDense(Width, Best);
    if (Context.KeepsSums || Cost.bits(Width) <= Unit.MinBits)
      break;
  }
  Plan &Chosen = Best.Choice;
  // A result that stays in registers leaves no room for a whole tile of new
  // sums, so they are made one column at a time.
  for (Panel &Band : Chosen.Panels)
    if (Context.KeepsSums && !Band.StartsFromC && !Chosen.IsDense && K <= 2)
      Band.Columns = 1;
  // Where terms must be added in order, a block starts from the sums of the
  // block before it.
  for (Panel &Band : Chosen.Panels)
    Band.StartsFromC |= Context.ResumesSums && !P.MayReorder;
  unroll(Chosen);
  return Chosen;
}

} // namespace

Plan planProduct(const Product &P, const Multiplier &Mul, const Machine &Target,
                 ProductContext Context) {
  // Code is free until there is too much. A rising price then shrinks first the
  // tiles that save the least time.
  Plan Chosen;
  for (double Price : {0.0, 0.1, 0.4, 1.6, 6.4, 25.0, 100.0, 1000.0}) {
    Planner Search(P, Mul, Target, Context, Price);
    Chosen = Search.run();
    if (Chosen.IsStraight || Context.KeepsSums || Search.room(Chosen) >= 0)
      break;
  }
  assertValid(Chosen, P.Size);
  return Chosen;
}

} // namespace tessera::matrix
