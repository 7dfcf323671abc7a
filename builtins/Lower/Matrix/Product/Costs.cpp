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
#include "Lower/Matrix/Emit/Temporaries.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace tessera::matrix {

/// The cycles of a multiply-add.
constexpr double Latency = 4;
/// Those that a load loses if its bytes come from two recent stores.
constexpr double ForwardingStall = 12;
/// What stays in the first cache, and in the second, of most cores.
constexpr uint64_t CachedBytes = 24 * 1024, SecondCacheBytes = 384 * 1024;
constexpr uint64_t WayBytes = 4096, LineBytes = 64;

/// What a kind of core loses beyond the time of its busiest port. The figures
/// are fitted to timings of many plans for many shapes.
struct Costs::Losses {
  /// In cycles: the start and end of a tile; each halving of its spread; and
  /// the test of overlap, which a plan of one tile does without.
  double Tile, Halving, Guard;
  /// In cycles: each shuffle; each instruction that is no multiplication; each
  /// column whose cache lines two bands share; and each store to a band's copy.
  double Shuffle, Other, SharedLine, Copy;
  /// How many loads one across two cache lines is worth, and how many a
  /// broadcast to a register for one use.
  double Straddle, Lone;
  /// How many multiplications a shuffle is worth on the pipelines that they
  /// share.
  double Rivalry;
  /// The most sums whose end the next tile can hide. Each further one costs
  /// LargeTile cycles, or LargeRow in a tile that is one pass high, and
  /// LargeStep in each step.
  double HiddenSums, LargeTile, LargeRow, LargeStep;
  /// The part of a tile's end that the next cannot hide in any case.
  double Exposed;
  /// Steps that wait for each other take Slack times their latency, less the
  /// cycles that overlap with the next tile.
  double Slack, Overlap;
  /// Fewer steps never repay the adding up of positions that share an element.
  unsigned MinSpreadSteps;
};

const Costs::Losses &Costs::lossesOf(const VectorUnit &Unit) {
  // clang-format off
  //                               tile        each instruction    loads             large tiles          chains
  static constexpr Losses Skylake {4, 4,   0,  0,   0.1, 0, 1,    1.5,  1.15,  2,    16, 0,   0,   0,     0.5,  1.7, 24,  4};
  static constexpr Losses Zen3    {1, 0.5, 3,  0.1, 0,   0, 0.1,  1.2,  0.9,   1.2,  9,  0.7, 3,   0.05,  0.3,  1,   10,  3};
  static constexpr Losses Zen4    {2, 4,   0,  0.3, 0.1, 1, 0.6,  1.5,  1.15,  2,    12, 3,   0,   0,     0.5,  1.7, 24,  3};
  static constexpr Losses Zen5    {2, 4,   0,  0.2, 0.1, 2, 0.6,  2.75, 1.15,  2,    16, 3,   0,   0,     0.5,  1.7, 24,  4};
  // clang-format on
  if (!Unit.HasSeparateAdders)
    return Skylake;
  return Unit.DatapathBits >= 512 ? Zen5 : Unit.HasMasks ? Zen4 : Zen3;
}

/// Instructions, counted once for each pass through the datapath.
struct Costs::Work {
  double Multiplies = 0, Adds = 0, Shuffles = 0, Loads = 0, Stores = 0;
  /// Shuffles that only one pipeline can do, and blends, which any can.
  double Crossings = 0, Blends = 0;

  double total() const {
    return Multiplies + Adds + Shuffles + Loads + Stores + Crossings + Blends;
  }
  void add(const Work &W, double Times) {
    Multiplies += Times * W.Multiplies;
    Adds += Times * W.Adds;
    Shuffles += Times * W.Shuffles;
    Loads += Times * W.Loads;
    Stores += Times * W.Stores;
    Crossings += Times * W.Crossings;
    Blends += Times * W.Blends;
  }
};

Costs::Costs(const Product &P, const Multiplier &Mul, const VectorUnit &Unit,
             ProductContext Context)
    : P(P), M(P.Size.M), N(P.Size.N), K(P.Size.K), Mul(Mul), Unit(Unit),
      Loss(lossesOf(Unit)), Context(Context) {}

/// The time of \p Steps that wait for each other.
double Costs::chainCycles(double Steps) const {
  // The sum of a dot product that has none of its own waits for one addition.
  return Mul.Dot && Mul.needsAddition()
             ? Steps
             : Loss.Slack * Latency * Steps - Loss.Overlap;
}

/// Whether vectors of \p Width have segments that few shuffles can cross.
bool Costs::hasSegments(unsigned Width) const {
  return !Unit.HasMasks && bits(Width) > SegmentBits;
}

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
  double Shuffles = W.Shuffles + W.Crossings,
         All = W.Multiplies + W.Adds + W.Blends + Shuffles;
  double Ports;
  if (Unit.HasSeparateAdders && Mul.Sum->isIntegerTy() && !Unit.HasMasks)
    Ports = std::max({W.Multiplies / 2, Shuffles / 2, W.Crossings});
  else if (Unit.HasSeparateAdders) // Crossings take one of the multipliers.
    Ports = std::max(
        {(W.Multiplies + W.Crossings) / 2, W.Crossings,
         (W.Adds + W.Shuffles) / 2,
         (W.Multiplies + W.Crossings + Loss.Rivalry * W.Shuffles) / 3});
  else if (Unit.IndexesElements) // Each of Neon's pipelines does everything.
    Ports = All / 2;
  else if (bits(Width) > 256) // One of the two multipliers is the shuffler.
    Ports = std::max(All / 2, Shuffles);
  else
    Ports = std::max({(W.Multiplies + W.Adds) / 2, Shuffles, All / 3});
  // No schedule is perfect, so the work of the other ports costs a little too.
  double Instructions = W.total() / passes(Width);
  double LoadsPerCycle = Unit.HasSeparateAdders ? 2 : 1.75;
  return std::max(
             {Ports, W.Loads / LoadsPerCycle, W.Stores, Instructions / 4}) +
         Loss.Other * (Instructions - W.Multiplies / passes(Width)) +
         Loss.Shuffle * Shuffles;
}

/// The work to bring one step's vectors of A from the rows of its transpose.
Costs::Work Costs::turnOfA(const Panel &Band) const {
  unsigned Run = Band.FlatLoad ? Band.FlatLoad
                               : (Band.Group >> Band.WidensLate) * Band.Spread;
  unsigned Runs = Band.Width / Run, Terms = Band.Spread * Mul.depth(),
           Steps = steps(Band);
  // The vectors that are loaded for each step, and the shuffles of each step.
  double Sources = double(alignTo(Steps, Band.Group)) / Steps,
         Shuffles = Log2_32(Band.Group) * (1 + Sources) / 2;
  if (Band.FlatLoad) {
    Sources = 1;
    Shuffles = Unit.HasMasks || (Steps == 2 && K % Terms == 0)
                   ? std::max(Steps - 1, 1U)
                   : 2 * Steps - 1;
  } else if (Band.WidensLate) {
    Sources /= 2;
    Shuffles = 1 + (Log2_32(Band.Group) - 1) * Sources;
  }

  double Passes = passes(Band.Width), Merges = Sources * (Runs - 1);
  bool Widens = P.operandType() != Mul.Operand && !Band.WidensLate;
  unsigned Bits = bits(Run) >> Widens;
  Work W;
  W.Loads = Sources * Runs * passes(Run);
  if (!Band.FlatLoad && K % (Band.Group * Terms))
    W.Loads *= 1 + (Loss.Straddle - 1) * std::min(Bits, 256U) / 256;
  W.Shuffles = Passes * Shuffles;
  W.Blends = K % Terms ? Passes / Steps : 0;
  // Whole segments are merged straight from memory, with no shuffler.
  (Bits < SegmentBits ? W.Shuffles : W.Blends) += Merges;
  if (Widens && Runs > 1)
    (hasSegments(Band.Width) ? W.Crossings : W.Shuffles) += 2 * Sources;
  if (Context.IsAComputed && !(Band.WidensLate && Context.LengthOfA <= 2))
    W.Multiplies = Passes * Sources;
  Work All;
  All.add(W, Band.vectors());
  return All;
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
  if (Band.DealsRows && !IsOneRun && Band.vectors() % Band.Spread == 0) {
    // Whole columns are zipped inside their segments.
    W.Loads /= Terms;
    W.Shuffles = Passes * Log2_32(Terms);
  } else if (hasSegments(Band.Width) && Terms > 1 && M > 1) {
    W.Shuffles = IsOneRun ? 0 : Passes * (Terms - 1);
    W.Crossings = 1.5 * Passes;
  } else if (Terms > 1 && M > 1)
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
    W.Adds += Merges;
    if (Unit.IndexesElements)
      continue;
    bool Crosses = hasSegments(Band.Width) && Added >= Segment;
    bool Blends = Crosses || (hasSegments(Band.Width) && Segment == 2);
    (Crosses ? W.Crossings : W.Shuffles) += Merges;
    (Blends ? W.Blends : W.Shuffles) += Merges;
  }
  // Rows end up out of order, unless they were dealt to enough vectors.
  if (hasSegments(Band.Width) && Band.Spread < Band.Width &&
      (!Band.DealsRows || Band.vectors() % Band.Spread) && Band.Spread > 1) {
    W.Crossings += Columns;
    W.Shuffles += Columns;
  }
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
                           : IsLone      ? Loss.Lone
                                         : 1);
  // Neon's broadcasts pass through a pipeline.
  if (Unit.IndexesElements && !Band.IndexesB && Band.Spread < Band.Width)
    Step.Shuffles += Columns;
  // The end of one tile overlaps in part with the steps of the next.
  Work All = finish(Band, Columns);
  double InTurn = steps(Band) * cycles(Step, Band.Width) +
                  Loss.Exposed * cycles(All, Band.Width);
  All.add(Step, steps(Band));
  double Chain = chainCycles(double(steps(Band)) / Band.Chains);
  double Excess = std::max(Band.vectors() * Columns - Loss.HiddenSums, 0.0);
  bool IsRow = Band.vectors() * passes(Band.Width) == 1;
  constexpr unsigned LongTile = 64;
  double Large = (IsRow ? Loss.LargeRow : Loss.LargeTile) +
                 Loss.LargeStep * std::min(steps(Band), LongTile);
  // A transposed A has many tiles with a spread, and each hides the last.
  double Halving = Context.IsATransposed ? 0.5 : Loss.Halving;
  return std::max({cycles(All, Band.Width), InTurn, Chain}) + Loss.Tile +
         Large * Excess + Halving * Log2_32(Band.Spread);
}

/// How much slower the tiles of a band are for not finding A in the first
/// cache. A stride that is a multiple of a big power of two uses few of its
/// sets.
double Costs::missFactor(const Panel &Band) const {
  uint64_t Element = Mul.Operand->getScalarSizeInBits() / 8,
           Column = Band.Rows * Element;
  bool IsOneRun = Band.IsPacked || Context.IsATransposed || Band.Rows == M;
  // A column that starts anywhere in a cache line takes up one more.
  uint64_t Alignment = std::gcd(M * Element, WayBytes),
           Spacing = IsOneRun ? Column
                              : std::max(Column + (Alignment < LineBytes
                                                       ? LineBytes - Alignment
                                                       : 0),
                                         Alignment);
  if (Unit.IsGPU ||
      Spacing * K <= (IsOneRun ? CachedBytes : CachedBytes * 2 / 3))
    return 1;
  // A miss costs less where more multiplications share it, and where A is read
  // in long runs from the second cache, which the prefetchers follow.
  bool IsStream = IsOneRun || (Column >= 256 && Alignment <= Column &&
                               Spacing * K <= SecondCacheBytes / 4);
  return IsStream ? 1 + 0.15 / Band.Columns
                  : std::max(1.1, 1 + 0.5 / Band.Columns);
}

/// What each band loses to factors that are too large for a cache. It reads all
/// of B again, and starts a new run in each column of A.
double Costs::fetchCycles() const {
  uint64_t Element = Mul.Operand->getScalarSizeInBits() / 8;
  auto CyclesOfLine = [&](uint64_t Elements) {
    uint64_t Bytes = Elements * Element;
    return Unit.IsGPU || Bytes <= CachedBytes ? 0
           : Bytes <= SecondCacheBytes        ? 0.25
                                              : 2;
  };
  double Cycles = CyclesOfLine(K * N) * K * N * Element / LineBytes;
  if (!Context.IsATransposed)
    Cycles += CyclesOfLine(M * K) * K * (M * Element % LineBytes ? 2 : 1);
  return Cycles;
}

double Costs::panelCycles(const Panel &Band) const {
  Panel First = Band;
  First.IsPacked = Band.PacksApart;
  unsigned Narrow = Band.narrowestTile(N), Others = (N - Narrow) / Band.Columns;
  double Cycles = tileCycles(First, Narrow) * missFactor(First) +
                  tileCycles(Band, Band.Columns) * missFactor(Band) * Others +
                  fetchCycles();
  if (Context.IsBPrepared && K % (Band.Spread * Mul.depth()) &&
      K % Mul.depth() == 0)
    Cycles += ForwardingStall / Band.Count;
  if (!Band.IsPacked)
    return Band.Rows == M && Band.Columns == N ? Cycles - Loss.Guard : Cycles;

  double Stores = Band.vectors() * passes(Band.Width);
  if (Band.PacksApart) {
    Work Copy = readOfA(Band);
    Copy.Stores = Stores;
    Cycles += steps(Band) * cycles(Copy, Band.Width) + Loss.Tile;
  } else {
    Cycles += Loss.Copy * steps(Band) * Stores + Latency;
  }
  // A copy that is too large for the stack has the product cut into blocks.
  constexpr double InBlocks = 1.15;
  uint64_t Bytes =
      uint64_t(steps(Band)) * Band.vectors() * bits(Band.Width) / 8;
  return Bytes > MaxStackTemporary ? InBlocks * Cycles : Cycles;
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
  return std::max(cycles(W, Width), chainCycles(K)) + Loss.Tile - Loss.Guard +
         widthCycles(Width);
}

double Costs::widthCycles(unsigned Width) const {
  // The widest vectors take longer to pass from a store to a load.
  return bits(Width) > 256 ? 4 : 0;
}

double Costs::seamCycles(unsigned Width) const {
  return 1 + (M % Width ? Loss.SharedLine * N : 0);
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
