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
#include "Lower/Matrix/Emit/Shuffles.h"
#include "Lower/Matrix/Product/Costs.h"
#include "Lower/Matrix/Product/Stepping.h"
#include <cmath>

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned MaxVectors = 8, MaxColumns = 28, MaxFlatSteps = 8;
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
/// Nor do this many multiplications hide its wait for two stores that overlap.
constexpr unsigned MaxWorkOfOverlap = 80;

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
  bool fitsTurning(const Panel &Band) const;
  void chooseSums(Panel &Band) const;
  SmallVector<Panel, 3> waysToLoad(Panel Band) const;
  void searchColumns(Panel Band, Timed<Panel> &Best) const;
  unsigned maxVectors() const {
    return Context.IsATransposed ? 2 * MaxVectors : MaxVectors;
  }

  Timed<Panel> bestPanel(unsigned Rows, unsigned Count, unsigned Width) const;
  void searchPanels(unsigned Width, Timed<Plan> &Best) const;
  void searchDense(unsigned Width, Timed<Plan> &Best) const;
  void unroll(Plan &Chosen) const;
  void shapeLoop(Panel &Band, unsigned Group, unsigned Most) const;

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
  if (Band.IndexesB)
    Operands = Band.Columns + std::min(Vectors, 4U) + Mul.needsAddition();
  else if (Context.IsATransposed && !Band.IsPacked)
    Operands = 0;
  // The register allocator spills if it is left no room. It needs the least
  // where broadcasts are part of the multiplications, and the most where each
  // goes through a register for one use.
  unsigned Eighths = 6;
  if (Vectors == 1 && Unit.HasMasks && Mul.IsFused)
    Eighths = Band.Spread == 1 ? 7 : 4;
  return Sums <= Unit.Registers * Eighths / 8 &&
         Sums + Operands <= Unit.Registers && fitsTurning(Band);
}

/// Whether the tile that reads a transposed A has room for a group of steps.
bool Planner::fitsTurning(const Panel &Band) const {
  if (!Context.IsATransposed || Band.PacksApart)
    return true;
  unsigned Columns = !Band.IsPacked  ? Band.Columns
                     : Mul.IsBBiased ? 1
                                     : Band.narrowestTile(N);
  unsigned Sums = (Band.vectors() + Mul.IsABiased) * Columns * Band.Chains;
  unsigned HoldingB = Band.registersHoldingB(Columns);
  return Sums +
             (Band.IndexesB ? HoldingB
                            : std::min(Band.registersHoldingA(), HoldingB)) +
             Mul.needsAddition() + Mul.IsABiased <=
         Unit.Registers;
}

SmallVector<Panel, 3> Planner::waysToLoad(Panel Band) const {
  unsigned Segment = std::clamp(SegmentBits / Cost.bits(1), 1U, Band.Width);
  // Neon has no such multiplication of 8 or 64 bits, and lets one of 16 bits
  // index only half of the registers.
  Band.IndexesB = Unit.IndexesElements && !IsCompact && Band.Spread == 1 &&
                  Segment > 1 &&
                  (Cost.bits(1) == 32 || Mul.Sum->isDoubleTy()) &&
                  !(Context.IsBTransposed && Mul.Dot);
  Band.Group = Context.IsATransposed || Band.IndexesB
                   ? std::max(Segment / Band.Spread, 1U)
                   : 1;
  Band.ReachesBack = !Unit.HasMasks && !Context.KeepsSums && Band.Spread == 1 &&
                     Band.Rows > Band.Width &&
                     popcount(Band.Rows % Band.Width) > 1 &&
                     uint64_t(M) * N * (K + 4) > MaxWorkOfOverlap * Band.Width;
  // Narrow columns are zipped before they are widened, in their own order.
  Band.DealsRows = !Unit.HasMasks && Band.Spread > 1 &&
                   Band.Spread <= Segment && Segment < Band.Width &&
                   (Context.IsATransposed || P.operandType() == Mul.Sum);
  SmallVector<Panel, 3> Ways{Band};
  if (!Context.IsATransposed)
    return Ways;

  // Shuffles and a shift can double the width of an integer or a bf16.
  Type *Given = P.operandType();
  if ((Given->isIntegerTy() || Given->isBFloatTy()) && !Mul.IsABiased &&
      2 * Given->getScalarSizeInBits() == Mul.Operand->getScalarSizeInBits() &&
      !Mul.isWidening() && Cost.bits(Segment) == SegmentBits &&
      Band.Spread <= Segment) {
    Panel &Late = Ways.emplace_back(Band);
    Late.WidensLate = true;
    Late.Group *= 2;
  }

  // AVX-512 shuffles any two vectors of whole words in one instruction.
  Panel Flat = Band;
  Flat.FlatLoad = Unit.HasMasks && K % Mul.depth() == 0 ? Band.Width : Segment;
  Flat.Group = bit_ceil(Cost.steps(Band));
  if (Context.IsADense && Band.Spread < Flat.FlatLoad &&
      Flat.Group <= (Flat.FlatLoad > Segment ? MaxFlatSteps : Band.Group))
    Ways.push_back(Flat);
  return Ways;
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
                                    : (Sums >= 12 && !Unit.HasSeparateAdders);
  Band.StartsFromC =
      CanStart && (IsHidden || Unit.IsGPU ||
                   (Steps == 1 && (Context.KeepsSums || Sums >= InFlight)));
}

void Planner::searchColumns(Panel Band, Timed<Panel> &Best) const {
  auto Consider = [&](bool IsPacked, bool PacksApart) {
    Band.IsPacked = IsPacked;
    Band.PacksApart = PacksApart;
    if (fits(Band))
      Best.consider(Band, Band.Count * Cost.panelCycles(Band) +
                              (Price ? Price * Cost.length(Band) : 0));
  };
  Band.Columns = std::min(N, Context.IsBStrided ? 8 : MaxColumns);
  for (; Band.Columns; --Band.Columns) {
    chooseSums(Band);
    Consider(false, false);
    if (!Unit.IsGPU && !IsCompact && Band.Columns < N)
      Consider(true, false);
    if (Context.IsATransposed && Band.Group > 1)
      Consider(true, true);
  }
}

Timed<Panel> Planner::bestPanel(unsigned Rows, unsigned Count,
                                unsigned Width) const {
  bool MaySpread =
      P.MayReorder && !IsCompact && !Context.IsBTransposed && !Context.IsStrict;
  Timed<Panel> Best;
  Panel Band;
  Band.Rows = Rows;
  Band.Count = Count;
  for (; Band.Spread <= (MaySpread ? Width : 1); Band.Spread *= 2) {
    Band.Width = std::clamp(bit_ceil(Rows * Band.Spread), Mul.MinWidth, Width);
    if (Band.vectors() > maxVectors() || !Cost.repaysSpread(Band))
      break;
    for (const Panel &Way : waysToLoad(Band))
      searchColumns(Way, Best);
  }
  return Best;
}

/// Tries bands of whole vectors, with one band of another height below them.
void Planner::searchPanels(unsigned Width, Timed<Plan> &Best) const {
  double Fixed = Cost.widthCycles(Width);
  if (Timed<Panel> All = bestPanel(M, 1, Width); All.Cycles < HUGE_VAL)
    Best.consider({{All.Choice}}, Fixed + All.Cycles);
  // The rows of a transposed A can each fill a vector, so fewer will do.
  unsigned Fewest = Context.IsATransposed ? std::min(Width, 2U) : Width;
  for (unsigned Rows = Fewest; Rows <= MaxVectors * Width && Rows < M;
       Rows += std::min(Rows, Width)) {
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
  for (Panel Way :
       Context.IsATransposed ? waysToLoad(Tile) : SmallVector<Panel, 3>{Tile}) {
    Way.IndexesB = false;
    Best.consider({{Way}, /*IsDense=*/true},
                  IsAsKept ? 0 : Cost.denseCycles(Way));
  }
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
    if (Context.IsATransposed && Band.IsPacked) {
      Panel First = Band;
      First.IsPacked = false;
      All += uint64_t(Band.Count) * Cost.steps(Band) *
             Cost.instructionsPerStep(First, 0);
    }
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
  unsigned Most = std::min(Copies, MaxBodies / Bodies);
  if (IsCompact || Unit.IsGPU || Context.IsCrowded)
    Most = 1;
  for (Panel &Band : Chosen.Panels)
    shapeLoop(Band, Chosen.groupOf(Band), Most);
}

/// Chooses the loop along k, with at most \p Most steps in and around it.
void Planner::shapeLoop(Panel &Band, unsigned Group, unsigned Most) const {
  unsigned Steps = Stepping(Band, Mul, K, Context.IsATransposed).regular();
  unsigned Least = std::max(Band.Chains, Group);
  unsigned Longest = std::min<unsigned>(
      8, divideCeil(LongBody, Cost.instructionsPerStep(Band, Band.Columns)));
  // A first step multiplies where the loop would add to copies of -0. In a last
  // one, a ragged vector cannot be loaded whole.
  unsigned First = Mul.IsFused && !Mul.Dot && !Band.StartsFromC ? Least : 0;
  unsigned Last = !Context.IsATransposed && !Band.IsPacked &&
                  !Band.ReachesBack && !Unit.HasMasks && Band.Rows % Band.Width;
  if (Least + First + Last > std::min(Most, Steps))
    First = Last = 0;
  auto Outside = [&](unsigned Unroll) {
    return First + Last + (Steps - First - Last) % Unroll;
  };
  Band.Unroll = Least;
  for (unsigned U = Least; U <= Longest; U += Least)
    if (U + Outside(U) <= std::min<unsigned>(Most, Longest + 3))
      Band.Unroll = U;
  Band.Peeled = First ? alignDown(Outside(Band.Unroll) - Last, Group) : 0;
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
  Chosen.TurnsA = Context.IsATransposed;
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
