//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Counts the instructions of each kind that a tile needs, and takes the
/// busiest port as its time.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Costs.h"
#include "Lower/Matrix/Emit/Shuffles.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace tessera::matrix {

/// The cycles of a multiply-add.
constexpr double Latency = 4;

/// What a kind of core loses beyond the time of its busiest port. The figures
/// are fitted to timings of many plans for many shapes.
struct Costs::Losses {
  /// In cycles: the start and end of a tile; each sum beyond HiddenSums; each
  /// shuffle; each column whose cache lines two bands share; and each store to
  /// the copy of a band.
  double Tile, LargeTile, Shuffle, SharedLine, Copy;
  /// How many loads one across two cache lines is worth.
  double Straddle;
  /// Fewer steps never repay the adding up of positions that share an element.
  unsigned MinSpreadSteps;
  /// The most sums whose end the next tile can hide.
  unsigned HiddenSums;
};

const Costs::Losses &Costs::lossesOf(const VectorUnit &Unit) {
  static constexpr Losses Skylake{4, 0, 0, 0, 1, 1.5, 4, 16};
  static constexpr Losses Zen4{2, 3, 0.3, 1, 0.6, 1.5, 3, 12};
  static constexpr Losses Zen5{2, 3, 0.2, 2, 0.6, 2.75, 4, 16};
  if (!Unit.HasSeparateAdders)
    return Skylake;
  return Unit.DatapathBits < 512 ? Zen4 : Zen5;
}

/// Instructions, counted once for each pass through the datapath.
struct Costs::Work {
  double Multiplies = 0, Adds = 0, Shuffles = 0, Loads = 0, Stores = 0;

  double total() const { return Multiplies + Adds + Shuffles + Loads + Stores; }
  void add(const Work &W, double Times) {
    Multiplies += Times * W.Multiplies;
    Adds += Times * W.Adds;
    Shuffles += Times * W.Shuffles;
    Loads += Times * W.Loads;
    Stores += Times * W.Stores;
  }
};

/// The time of \p Steps that wait for each other. A short chain overlaps with
/// the next tile.
static double chainCycles(double Steps) {
  constexpr double Slack = 1.7, Overlap = 24;
  return Slack * Latency * Steps - Overlap;
}

Costs::Costs(const Product &P, const Multiplier &Mul, const VectorUnit &Unit,
             ProductContext Context)
    : P(P), M(P.Size.M), N(P.Size.N), K(P.Size.K), Mul(Mul), Unit(Unit),
      Loss(lossesOf(Unit)), Context(Context) {}

double Costs::passesPerColumn(const Panel &Band) const {
  return (Band.vectors() + Mul.IsABiased) * passes(Band.Width);
}

unsigned Costs::instructionsPerStep(const Panel &Band, unsigned Columns) const {
  unsigned Vectors = Band.vectors() + Mul.IsABiased;
  double Reads = Band.Spread * Mul.depth() *
                 (Context.LengthOfA + (Mul.Dot || Context.IsAComputed));
  if (Band.IsPacked)
    Reads = 1;
  else if (Context.IsATransposed)
    Reads = turnOfA(Band).total() / Band.vectors() / passes(Band.Width) +
            Context.LengthOfA - 1;
  unsigned OfB = Vectors > 1 || !Unit.HasMasks ? Columns : 0;
  return Vectors * Columns * (1 + Mul.needsAddition()) +
         unsigned(std::ceil(Vectors * Reads)) +
         (Band.IndexesB ? divideCeil(OfB, Band.Group) : OfB);
}

double Costs::cycles(const Work &W, unsigned Width) const {
  double Arithmetic = W.Multiplies + W.Adds;
  double Ports;
  if (Unit.HasSeparateAdders)
    Ports = std::max({W.Multiplies / 2, (W.Adds + W.Shuffles) / 2,
                      (W.Multiplies + 2 * W.Shuffles) / 3});
  else if (Unit.IndexesElements) // Each of Neon's pipelines does everything.
    Ports = (Arithmetic + W.Shuffles) / 2;
  else if (bits(Width) > 256) // One of the two multipliers is the shuffler.
    Ports = std::max((Arithmetic + W.Shuffles) / 2, W.Shuffles);
  else
    Ports = std::max(Arithmetic / 2, W.Shuffles);
  // No schedule is perfect, so the work of the other ports costs a little too.
  double Instructions = W.total() / passes(Width);
  double LoadsPerCycle = Unit.HasSeparateAdders ? 2 : 1.75;
  return std::max(
             {Ports, W.Loads / LoadsPerCycle, W.Stores, Instructions / 4}) +
         0.1 * (Instructions - W.Multiplies / passes(Width)) +
         Loss.Shuffle * W.Shuffles;
}

/// The work to bring one step's vectors of A from the rows of its transpose.
Costs::Work Costs::turnOfA(const Panel &Band) const {
  unsigned Load = Band.FlatLoad ? Band.FlatLoad : Band.Group * Band.Spread,
           Parts = Band.Width / Load, Terms = Band.Spread * Mul.depth();
  // The vectors that are loaded for each step, and the shuffles of each step.
  double Sources = double(alignTo(steps(Band), Band.Group)) / steps(Band),
         Shuffles = Log2_32(Band.Group) * (1 + Sources) / 2;
  if (Band.FlatLoad) {
    unsigned All = divideCeil(K, Terms);
    Sources = 1;
    Shuffles = Unit.HasMasks || (All == 2 && K % Terms == 0)
                   ? std::max(All - 1, 1U)
                   : 2 * All - 1;
  }
  bool Straddles = !Band.FlatLoad && K % (Load * Mul.depth()) != 0;
  double Passes = passes(Band.Width);
  Work W;
  W.Loads =
      Sources * Parts * passes(Load) *
      (Straddles ? 1 + (Loss.Straddle - 1) * std::min(bits(Load), 256U) / 256
                 : 1);
  // An insertion from memory is a blend, and needs no shuffler.
  W.Adds = Sources * (Parts - 1) + (K % Terms ? Passes / steps(Band) : 0);
  W.Shuffles = Passes * (Shuffles + Sources * (P.operandType() != Mul.Operand));
  W.Multiplies = Context.IsAComputed ? Passes * Sources : 0;
  Work All;
  All.add(W, Band.vectors());
  return All;
}

double Costs::readCycles(const Panel &Band) const {
  return cycles(readOfA(Band), Band.Width);
}

/// The work to bring one step's vectors of A from the user's matrix.
Costs::Work Costs::readOfA(const Panel &Band) const {
  if (Context.IsATransposed)
    return turnOfA(Band);
  double Passes = passesPerColumn(Band);
  unsigned Terms = Band.Spread * Mul.depth();
  bool IsOneRun = Band.Rows == M && Band.vectors() == 1;
  bool Straddles = bits(Band.Width) >= 256 && M % Band.Width != 0;
  Work W;
  W.Loads = Passes * (IsOneRun ? 1 : Terms) * (Straddles ? Loss.Straddle : 1);
  if (Terms > 1 && M > 1)
    W.Shuffles = Passes * (IsOneRun ? 1 : Terms - 1) * (Unit.HasMasks ? 1 : 2);
  W.Multiplies = Context.IsAComputed ? Passes : 0;
  return W;
}

/// The work to add up the positions that share an element.
Costs::Work Costs::addUp(const Panel &Band, unsigned Columns) const {
  unsigned Vectors = Band.vectors(), Segment = SegmentBits / bits(1);
  Work W;
  for (unsigned Added = 1; Added < Band.Spread; Added *= 2) {
    if (Vectors > 1)
      Vectors = divideCeil(Vectors, 2);
    else
      Columns = divideCeil(Columns, 2);
    double Merges = Vectors * Columns * passes(Band.Width);
    bool Blends = !Unit.HasMasks && (Added >= Segment || Segment == 2);
    W.Adds += Merges;
    W.Shuffles += Unit.IndexesElements ? 0 : Blends ? 1.5 * Merges : 2 * Merges;
  }
  // The rows of a vector that is not full end up out of order.
  if (!Unit.HasMasks && Band.Width > Segment && Band.Spread < Band.Width &&
      Band.vectors() % Band.Spread)
    W.Shuffles += 2 * Columns;
  return W;
}

/// The work to turn a tile's sums into stored elements.
Costs::Work Costs::finish(const Panel &Band, unsigned Columns) const {
  double Sums = passesPerColumn(Band) * Columns;
  double Results = std::max(Sums / Band.Spread, 1.0);
  Work W = addUp(Band, Columns);
  W.Adds += Sums * (Band.Chains - 1);
  // Columns that share a vector but do not lie side by side in memory each need
  // a store of their own.
  double Parts = Results;
  if (Band.Spread > 1 && (Band.Rows != M || !isPowerOf2_32(M)))
    Parts = std::max<double>(Results, Columns);
  unsigned Odd = popcount(Band.Rows % Band.Width);
  if (Odd > 1 && !Band.ReachesBack && (Odd == 2 || !Unit.HasMasks))
    Parts += Columns * (Odd - 1);
  W.Shuffles += Parts - Results;
  // A short last step pads B with zeros, unless it can reach back into the step
  // before, as one of integers does.
  if (unsigned Terms = Band.Spread * Mul.depth();
      K % Terms && !(Mul.Sum->isIntegerTy() && K >= Terms))
    W.Shuffles += Columns;
  W.Stores = Parts;
  if (P.C) {
    W.Loads = Parts;
    W.Adds += Band.StartsFromC ? 0 : Parts;
  }
  return W;
}

double Costs::tileCycles(const Panel &Band, unsigned Columns) const {
  double Passes = passesPerColumn(Band);
  Work Step = Band.IsPacked ? Work{0, 0, 0, Passes} : readOfA(Band);
  Step.Multiplies += Passes * Columns;
  Step.Adds += Mul.needsAddition() ? Passes * Columns : 0;
  // AVX2 broadcasts through a register, which holds up a step if each has one
  // use.
  bool IsLone = !Unit.HasMasks && Unit.Bits == 256 && Band.vectors() == 1;
  Step.Loads += Columns * (Band.IndexesB ? 1.0 / Band.Group
                           : IsLone      ? 1.15
                                         : 1);
  // Neon's broadcasts pass through a pipeline.
  if (Unit.IndexesElements && !Band.IndexesB && Band.Spread < Band.Width)
    Step.Shuffles += Columns;
  // The end of one tile overlaps in part with the steps of the next.
  Work All = finish(Band, Columns);
  double InTurn =
      steps(Band) * cycles(Step, Band.Width) + cycles(All, Band.Width) / 2;
  All.add(Step, steps(Band));
  double Chain = chainCycles(double(steps(Band)) / Band.Chains);
  // The next tile hides the end of only so many sums. A tile that is one pass
  // high has no such loss, because its steps wait for their loads anyway.
  unsigned Sums = Band.vectors() * Columns, Exposed = 0;
  if (Band.vectors() * passes(Band.Width) > 1 && Sums > Loss.HiddenSums)
    Exposed = Sums - Loss.HiddenSums;
  return std::max({cycles(All, Band.Width), InTurn, Chain}) + Loss.Tile +
         Loss.LargeTile * Exposed + Latency * Log2_32(Band.Spread);
}

/// How much slower the tiles of a band are for not finding A in the first
/// cache. A stride that is a multiple of a big power of two uses few of its
/// sets.
double Costs::missFactor(const Panel &Band) const {
  constexpr uint64_t CachedBytes = 24 * 1024, WayBytes = 4096;
  uint64_t Element = Mul.Operand->getScalarSizeInBits() / 8,
           Column = Band.Rows * Element;
  uint64_t Spacing = Band.IsPacked || Context.IsATransposed
                         ? Column
                         : std::max(Column, std::gcd(M * Element, WayBytes));
  if (Unit.IsGPU || Spacing * K <= CachedBytes)
    return 1;
  // A miss costs less where A is read in long runs, which the prefetchers
  // follow.
  return Spacing == Column && (Column >= 256 || Band.IsPacked) ? 1.03 : 1.1;
}

double Costs::panelCycles(const Panel &Band) const {
  Panel First = Band;
  First.IsPacked = false;
  unsigned Narrow = Band.narrowestTile(N), Others = (N - Narrow) / Band.Columns;
  if (Band.PacksApart) {
    Work Copy = readOfA(Band);
    Copy.Stores = Band.vectors() * passes(Band.Width);
    return steps(Band) * cycles(Copy, Band.Width) + 2 * Latency +
           (tileCycles(Band, Narrow) +
            tileCycles(Band, Band.Columns) * Others) *
               missFactor(Band);
  }
  double Cycles = tileCycles(First, Narrow) * missFactor(First) +
                  tileCycles(Band, Band.Columns) * missFactor(Band) * Others;
  if (Band.IsPacked)
    Cycles += Loss.Copy * steps(Band) * passesPerColumn(Band) + Latency;
  return Cycles;
}

double Costs::denseCycles(const Panel &Tile) const {
  unsigned Width = Tile.Width;
  double Passes = divideCeil(M * N, Width) * passes(Width);
  bool Repeats = isPowerOf2_32(M);
  // A shuffle takes two sources with AVX-512, and otherwise about one.
  unsigned Sources = std::min<unsigned>(
      divideCeil(divideCeil(Width, M) * K, Width), divideCeil(Width, M));
  double PerVector =
      Unit.HasMasks ? std::max(1U, Sources - 1) : 2 * Sources - 1;
  Work W;
  W.Multiplies = K * Passes;
  W.Adds = (Mul.needsAddition() ? K * Passes : 0) + (P.C ? Passes : 0);
  W.Shuffles = K * Passes * (PerVector + !Repeats);
  // A shuffle that crosses 128 bits loads its indices.
  bool Crosses = !Repeats || M * Mul.Sum->getScalarSizeInBits() > 128;
  W.Loads = K + Sources * Passes + Passes + (Crosses ? W.Shuffles : 0);
  W.Stores = Passes + popcount(M * N % Width) / 2.0;
  if (Context.IsATransposed)
    W.add(turnOfA(Tile), K * (Repeats ? 1 : Passes / passes(Width)));
  return std::max(cycles(W, Width), chainCycles(K)) + Loss.Tile +
         widthCycles(Width);
}

double Costs::widthCycles(unsigned Width) const {
  // The widest vectors take longer to pass from a store to a load.
  return bits(Width) > 256 ? 4 : 0;
}

double Costs::seamCycles(unsigned Width) const {
  return M % Width ? Loss.SharedLine * N : 0;
}

bool Costs::repaysSpread(const Panel &Band) const {
  // It spares a transposed A some shuffles, unless half of it is padding.
  if (Context.IsATransposed)
    return Band.Spread / 2 * Mul.depth() < K;
  return Band.Spread == 1 || steps(Band) >= Loss.MinSpreadSteps;
}

double Costs::expansion() const {
  // Without AVX-512, a 64-bit multiplication is made of smaller ones.
  if (Mul.Sum->isIntegerTy(64) && !Unit.HasMasks)
    return 4;
  return Unit.HasFMA ? 1 : 1.3; // SSE must copy what it overwrites.
}

double Costs::length(const Panel &Band) const {
  auto Steps = [&](bool ReadsPacked) {
    unsigned Trip =
        std::max(Band.Chains, ReadsPacked && !Band.IndexesB ? 1 : Band.Group);
    unsigned Irregular = K % (Band.Spread * Mul.depth()) ? Band.Group : 0;
    return std::min(steps(Band),
                    Trip + std::max(steps(Band) % Trip, Irregular));
  };
  auto Tile = [&](unsigned Columns, bool ReadsPacked) {
    Panel Form = Band;
    Form.IsPacked = ReadsPacked;
    Work End = finish(Band, Columns);
    End.Adds += End.Stores * Context.LengthOfResult;
    return Steps(ReadsPacked) * instructionsPerStep(Form, Columns) +
           Band.vectors() * Columns + End.total() / passes(Band.Width);
  };
  double Length = Tile(Band.Columns, Band.IsPacked);
  bool PacksFirst = Band.IsPacked && (Band.PacksApart || Mul.IsBBiased);
  if (Band.IsPacked != PacksFirst || N % Band.Columns)
    Length += Tile(Band.narrowestTile(N), PacksFirst);
  if (Mul.IsBBiased)
    Length += Tile(1, Band.PacksApart);
  if (Band.PacksApart) {
    // One loop serves all the whole vectors.
    Panel Part = Band;
    Part.IsPacked = false;
    Part.Rows = std::min(Band.Rows, Band.Width + Band.Rows % Band.Width);
    Length += Steps(false) * (instructionsPerStep(Part, 0) + Part.vectors());
  }
  return Length * expansion();
}

double Costs::length(const Plan &Chosen) const {
  double Length = Context.Transpositions * (Unit.HasMasks ? 250 : 375);
  for (const Panel &Band : Chosen.Panels)
    Length += length(Band);
  return Length;
}

} // namespace tessera::matrix
