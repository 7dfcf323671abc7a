//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Searches for the tiles of a product: counts the instructions of each kind
/// that a candidate needs, and takes the busiest port as its time.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Plan.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned MaxVectors = 8, MaxColumns = 28;
/// Limits on code, in instructions: all of it if there is no loop, all loop
/// bodies together, and the length past which a body gains nothing.
constexpr unsigned MaxStraight = 400, MaxBodies = 480, LongBody = 120;
/// The instructions of a whole statement, and of one transposition in it.
constexpr double MaxLength = 1500, LengthOfTransposition = 250;
/// The instructions that finish one tile.
constexpr unsigned MaxFinish = 200;
/// Broadcasts of B, or plain stores, that take less time than a load from a
/// masked store.
constexpr unsigned MaxBriefSteps = 32;
/// The cycles of a multiply-add.
constexpr double Latency = 4;

/// What a kind of core loses beyond the time of its busiest port. The figures
/// are fitted to timings of many plans for many shapes.
struct Losses {
  /// In cycles: the start and end of a tile; each sum beyond HiddenSums; each
  /// shuffle; each column whose cache lines two bands share; and each store to
  /// the copy of a band.
  double Tile, LargeTile, Shuffle, SharedLine, Copy;
  /// How many loads one across two cache lines is worth.
  double Straddle;
  /// Fewer steps never repay the adding up of lanes that share an element.
  unsigned MinSpreadSteps;
  /// The most sums whose end the next tile can hide.
  unsigned HiddenSums;
};

const Losses &lossesOf(const VectorUnit &Unit) {
  static constexpr Losses Skylake{4, 0, 0, 0, 1, 1.5, 4, 16};
  static constexpr Losses Zen4{2, 3, 0.3, 1, 0.6, 1.5, 3, 12};
  static constexpr Losses Zen5{2, 3, 0.2, 2, 0.6, 2.75, 4, 16};
  if (!Unit.HasSeparateAdders)
    return Skylake;
  return Unit.DatapathBits < 512 ? Zen4 : Zen5;
}

/// Instructions, counted once for each pass through the datapath.
struct Work {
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
double chainCycles(double Steps) {
  constexpr double Slack = 1.7, Overlap = 24;
  return Slack * Latency * Steps - Overlap;
}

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
          Surroundings Around, double Price)
      : P(P), M(P.Size.M), N(P.Size.N), K(P.Size.K), Mul(Mul),
        Unit(Target.Unit), Loss(lossesOf(Unit)), Around(Around),
        IsCompact(Target.IsCompact || Mul.isEmulated()), Price(Price) {}

  Plan run() const;
  /// How many more instructions \p Chosen could have, before it is unrolled.
  double room(const Plan &Chosen) const;

private:
  unsigned bits(unsigned Width) const {
    return Width * Mul.Sum->getScalarSizeInBits();
  }
  double passes(unsigned Width) const {
    return divideCeil(bits(Width), Unit.DatapathBits);
  }
  unsigned steps(const Panel &Band) const {
    return divideCeil(K, Band.Spread * Mul.depth());
  }

  /// The instructions for each that is counted. Without AVX-512, a 64-bit
  /// multiplication is made of smaller ones; SSE must copy what it overwrites.
  double expansion() const {
    return Mul.Sum->isIntegerTy(64) && !Unit.HasMasks ? 4
           : Unit.HasFMA                              ? 1
                                                      : 1.3;
  }

  double passesPerColumn(const Panel &Band) const;
  unsigned instructionsPerStep(const Panel &Band, unsigned Columns) const;
  double cycles(const Work &W, unsigned Width) const;

  Work readOfA(const Panel &Band) const;
  Work finish(const Panel &Band, unsigned Columns) const;
  double tileCycles(const Panel &Band, unsigned Columns) const;
  double missFactor(const Panel &Band) const;
  double panelCycles(const Panel &Band) const;
  double length(const Panel &Band) const;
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
  const Losses &Loss;
  Surroundings Around;
  bool IsCompact;
  /// The cycles that one instruction less of code is worth.
  double Price;
};

double Planner::passesPerColumn(const Panel &Band) const {
  return (Band.vectors() + Mul.IsABiased) * passes(Band.Width);
}

unsigned Planner::instructionsPerStep(const Panel &Band,
                                      unsigned Columns) const {
  unsigned Vectors = Band.vectors() + Mul.IsABiased;
  unsigned Reads =
      Band.IsPacked ? 1
                    : Band.Spread * Mul.depth() *
                          (Around.LengthOfA + (Mul.Dot || Around.IsAComputed));
  return Vectors * (Columns * (1 + Mul.needsAddition()) + Reads) +
         (Vectors > 1 || !Unit.HasMasks ? Columns : 0);
}

double Planner::cycles(const Work &W, unsigned Width) const {
  double Arithmetic = W.Multiplies + W.Adds;
  double Ports;
  if (Unit.HasSeparateAdders)
    Ports = std::max({W.Multiplies / 2, (W.Adds + W.Shuffles) / 2,
                      (W.Multiplies + 2 * W.Shuffles) / 3});
  else if (bits(Width) > 256) // One of the two multipliers is the shuffler.
    Ports = std::max((Arithmetic + W.Shuffles) / 2, W.Shuffles);
  else
    Ports = std::max(Arithmetic / 2, W.Shuffles);
  // No schedule is perfect: the other ports' work costs a little too.
  double Instructions = W.total() / passes(Width);
  double LoadsPerCycle = Unit.HasSeparateAdders ? 2 : 1.75;
  return std::max(
             {Ports, W.Loads / LoadsPerCycle, W.Stores, Instructions / 4}) +
         0.1 * (Instructions - W.Multiplies / passes(Width)) +
         Loss.Shuffle * W.Shuffles;
}

/// The work to bring one step's vectors of A from the user's matrix.
Work Planner::readOfA(const Panel &Band) const {
  double Passes = passesPerColumn(Band);
  unsigned Terms = Band.Spread * Mul.depth();
  bool IsOneRun = Band.Rows == M && Band.vectors() == 1;
  bool Straddles = bits(Band.Width) >= 256 && M % Band.Width != 0;
  Work W;
  W.Loads = Passes * (IsOneRun ? 1 : Terms) * (Straddles ? Loss.Straddle : 1);
  if (Terms > 1 && M > 1)
    W.Shuffles = Passes * (IsOneRun ? 1 : Terms - 1) * (Unit.HasMasks ? 1 : 2);
  W.Multiplies = Around.IsAComputed ? Passes : 0;
  return W;
}

/// The work to turn a tile's sums into stored elements.
Work Planner::finish(const Panel &Band, unsigned Columns) const {
  double Sums = passesPerColumn(Band) * Columns;
  double Results = std::max(Sums / Band.Spread, 1.0);
  Work W;
  W.Adds = Sums * (Band.Chains - 1);
  if (Band.Spread > 1) {
    double Halvings = std::max<double>(Sums - Results, Log2_32(Band.Spread));
    W.Adds += Halvings;
    W.Shuffles = Halvings * (Unit.HasMasks || Unit.Bits == 128 ? 2 : 4);
  }
  // Columns that share a vector, but not a stretch of memory, are parted.
  double Parts = Results;
  if (Band.Spread > 1 && (Band.Rows != M || !isPowerOf2_32(M)))
    Parts = std::max<double>(Results, Columns);
  unsigned Odd = popcount(Band.Rows % Band.Width);
  if (Odd > 1 && (Odd == 2 || !Unit.HasMasks))
    Parts += Columns * (Odd - 1);
  W.Shuffles += Parts - Results;
  if (K % (Band.Spread * Mul.depth()))
    W.Shuffles += Columns; // The last step pads B with zeros.
  W.Stores = Parts;
  if (P.C) {
    W.Loads = Parts;
    W.Adds += Band.StartsFromC ? 0 : Parts;
  }
  return W;
}

double Planner::tileCycles(const Panel &Band, unsigned Columns) const {
  double Passes = passesPerColumn(Band);
  Work Step = Band.IsPacked ? Work{0, 0, 0, Passes} : readOfA(Band);
  Step.Multiplies += Passes * Columns;
  Step.Adds += Mul.needsAddition() ? Passes * Columns : 0;
  // AVX2 broadcasts through a register, which holds up a step if each has one
  // use.
  bool IsLone = !Unit.HasMasks && Unit.Bits == 256 && Band.vectors() == 1;
  Step.Loads += Columns * (IsLone ? 1.15 : 1);
  // The end of one tile overlaps in part with the steps of the next.
  Work All = finish(Band, Columns);
  double InTurn =
      steps(Band) * cycles(Step, Band.Width) + cycles(All, Band.Width) / 2;
  All.add(Step, steps(Band));
  double Chain = chainCycles(double(steps(Band)) / Band.Chains);
  // Steps of one pass wait for their loads, which leaves time to finish.
  unsigned Sums = Band.vectors() * Columns, Exposed = 0;
  if (Band.vectors() * passes(Band.Width) > 1 && Sums > Loss.HiddenSums)
    Exposed = Sums - Loss.HiddenSums;
  return std::max({cycles(All, Band.Width), InTurn, Chain}) + Loss.Tile +
         Loss.LargeTile * Exposed + Latency * Log2_32(Band.Spread);
}

/// How much slower the tiles of a band are for not finding A in the first
/// cache. A stride that is a multiple of a big power of two uses few of its
/// sets.
double Planner::missFactor(const Panel &Band) const {
  constexpr uint64_t CachedBytes = 24 * 1024, WayBytes = 4096;
  uint64_t Element = Mul.Operand->getScalarSizeInBits() / 8,
           Column = Band.Rows * Element;
  uint64_t Spacing = Band.IsPacked
                         ? Column
                         : std::max(Column, std::gcd(M * Element, WayBytes));
  if (Unit.IsGPU || Spacing * K <= CachedBytes)
    return 1;
  // The prefetchers follow long runs.
  return Spacing == Column && (Column >= 256 || Band.IsPacked) ? 1.03 : 1.1;
}

double Planner::panelCycles(const Panel &Band) const {
  Panel First = Band;
  First.IsPacked = false;
  unsigned Narrow = Band.narrowestTile(N), Others = (N - Narrow) / Band.Columns;
  double Cycles = tileCycles(First, Narrow) * missFactor(First) +
                  tileCycles(Band, Band.Columns) * missFactor(Band) * Others;
  if (Band.IsPacked)
    Cycles += Loss.Copy * steps(Band) * passesPerColumn(Band) + Latency;
  return Cycles;
}

/// The instructions of a panel whose loops along k are not unrolled.
double Planner::length(const Panel &Band) const {
  unsigned Steps =
      std::min(steps(Band), Band.Chains + steps(Band) % Band.Chains +
                                (K % (Band.Spread * Mul.depth()) != 0));
  auto Tile = [&](unsigned Columns, bool ReadsPacked) {
    Panel Form = Band;
    Form.IsPacked = ReadsPacked;
    Work End = finish(Band, Columns);
    End.Adds += End.Stores * Around.LengthOfResult;
    return Steps * instructionsPerStep(Form, Columns) +
           Band.vectors() * Columns + End.total() / passes(Band.Width);
  };
  double Length = Tile(Band.Columns, Band.IsPacked);
  if (Band.IsPacked || N % Band.Columns)
    Length += Tile(Band.narrowestTile(N), Mul.IsBBiased && Band.IsPacked);
  if (Mul.IsBBiased)
    Length += Tile(1, false);
  return Length * expansion();
}

double Planner::room(const Plan &Chosen) const {
  double Room = MaxLength - LengthOfTransposition * Around.Transpositions *
                                (Unit.HasMasks ? 1 : 1.5);
  for (const Panel &Band : Chosen.Panels)
    Room -= length(Band);
  return Room;
}

bool Planner::fits(const Panel &Band) const {
  unsigned Vectors = Band.vectors() + Mul.IsABiased;
  unsigned Sums = Vectors * Band.Columns * Band.Chains;
  // A long expression on many sums is too much code.
  unsigned Results = Band.vectors() * Band.Columns;
  if (Band.Columns > 1 && Results * Around.LengthOfResult > MaxFinish)
    return false;
  if (Band.vectors() > 1 &&
      Band.vectors() * Around.LengthOfResult > MaxFinish / 2)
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
  unsigned Sums = Band.vectors() * Band.Columns, Steps = steps(Band);
  constexpr unsigned InFlight = 8, MinChain = 4;
  Band.Chains = 1;
  while (P.MayReorder && !IsCompact && !Unit.IsGPU && !Mul.IsABiased &&
         Band.Chains * Sums < InFlight &&
         2 * Band.Chains * Sums <= Unit.Registers * 3 / 4 - 2 &&
         2 * Band.Chains * MinChain <= Steps)
    Band.Chains *= 2;

  // Starting from C saves an addition, but a product that follows another on
  // the same C must then wait for it. Only a big tile hides that wait.
  bool CanStart = P.C && Band.Spread == 1 && Mul.Sum == P.resultType() &&
                  !Mul.IsABiased && !Mul.IsBBiased;
  bool IsHidden = Around.KeepsSums ? Sums >= InFlight
                                   : Sums >= 12 && !Unit.HasSeparateAdders;
  Band.StartsFromC =
      CanStart && (IsHidden || Unit.IsGPU ||
                   (Steps == 1 && (Around.KeepsSums || Sums >= InFlight)));
}

Timed<Panel> Planner::bestPanel(unsigned Rows, unsigned Count,
                                unsigned Width) const {
  bool MaySpread = P.MayReorder && !IsCompact && !Around.IsBTransposed;
  bool MayPack = !Unit.IsGPU && !IsCompact;
  unsigned Columns = std::min(N, Around.IsBStrided ? 8 : MaxColumns);
  Timed<Panel> Best;
  Panel Band;
  Band.Rows = Rows;
  Band.Count = Count;
  for (; Band.Spread <= (MaySpread ? Width : 1); Band.Spread *= 2) {
    Band.Width = std::clamp(bit_ceil(Rows * Band.Spread), Mul.MinWidth, Width);
    if (Band.vectors() > MaxVectors ||
        (Band.Spread > 1 && steps(Band) < Loss.MinSpreadSteps))
      break;

    for (Band.Columns = Columns; Band.Columns; --Band.Columns) {
      chooseSums(Band);
      if (!fits(Band))
        continue;
      for (bool IsPacked : {false, true}) {
        Band.IsPacked = IsPacked;
        if (!IsPacked || (MayPack && Band.Columns < N))
          Best.consider(Band, Count * panelCycles(Band) + Price * length(Band));
      }
    }
  }
  return Best;
}

/// Tries bands of whole vectors, with one band of another height below them.
void Planner::searchPanels(unsigned Width, Timed<Plan> &Best) const {
  // The widest vectors take longer to pass from a store to a load.
  double Fixed = bits(Width) > 256 ? 4 : 0;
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
        Cycles += Last.Cycles + (M % Width ? Loss.SharedLine * N : 0);
      }
      Best.consider(Candidate, Cycles);
    }
  }
}

/// Tries one tile with several columns to a vector, and shuffled operands.
void Planner::searchDense(unsigned Width, Timed<Plan> &Best) const {
  unsigned Vectors = divideCeil(M * N, Width);
  if (IsCompact || Mul.Dot || M >= Width || N == 1 ||
      (Around.KeepsSums && !sharesVectors(P.extent(), Width)) ||
      Vectors + 4 > Unit.Registers ||
      Vectors * (K * (2 + Around.LengthOfA) + Around.LengthOfResult) >
          MaxStraight)
    return;
  double Passes = Vectors * passes(Width);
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

  Panel Tile{0, M, 1, N, Width};
  Tile.StartsFromC =
      P.C && K == 1 && Around.KeepsSums && Mul.Sum == P.resultType();
  bool IsAsKept = Around.KeepsSums && K <= 4;
  Best.consider({{Tile}, /*IsDense=*/true},
                IsAsKept ? 0
                         : std::max(cycles(W, Width), chainCycles(K)) +
                               Loss.Tile + (bits(Width) > 256 ? 4 : 0));
}

void Planner::unroll(Plan &Chosen) const {
  unsigned Straight = 0, Bodies = 0;
  for (const Panel &Band : Chosen.Panels) {
    unsigned Main = instructionsPerStep(Band, Band.Columns);
    unsigned Rest =
        N % Band.Columns ? instructionsPerStep(Band, N % Band.Columns) : 0;
    uint64_t All =
        uint64_t(Band.Count) * steps(Band) * (N / Band.Columns * Main + Rest);
    if (N > Band.Columns || Band.Count > 1)
      All += uint64_t(Band.Count) * Band.vectors() * N * Around.LengthOfResult;
    Straight += std::min<uint64_t>(All, UINT16_MAX);
    Bodies += Main + Rest;
  }
  // A GPU has no cheap memory to index, in a loop, what was in registers.
  unsigned Limit = IsCompact ? 8 : Unit.IsGPU ? 2 * MaxStraight : MaxStraight;
  Chosen.IsStraight = Chosen.IsDense || Straight <= Limit;
  unsigned Stores = Chosen.IsDense ? 1 : popcount(M % Chosen.Panels[0].Width);
  Chosen.IsBrief =
      Chosen.IsStraight && N * std::max(K, Stores) <= MaxBriefSteps;

  unsigned Copies =
      1 + unsigned(std::max(room(Chosen), 0.0) / (Bodies * expansion()));
  for (Panel &Band : Chosen.Panels) {
    unsigned Steps = K / (Band.Spread * Mul.depth());
    unsigned Most = std::min<unsigned>(
        {8, Copies, MaxBodies / Bodies,
         unsigned(
             divideCeil(LongBody, instructionsPerStep(Band, Band.Columns)))});
    if (IsCompact || Unit.IsGPU)
      Most = 1;
    // Steps that are left over are code too.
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
    if (Around.KeepsSums || bits(Width) <= Unit.MinBits)
      break;
  }
  Plan &Chosen = Best.Choice;
  // New sums beside the kept ones would not fit; few are made at a time.
  for (Panel &Band : Chosen.Panels)
    if (Around.KeepsSums && !Band.StartsFromC && !Chosen.IsDense && K <= 2)
      Band.Columns = 1;
  unroll(Chosen);
  return Chosen;
}

} // namespace

Plan planProduct(const Product &P, const Multiplier &Mul, const Machine &Target,
                 Surroundings Around) {
  // Code is free until there is too much. A rising price then shrinks first the
  // tiles that save the least time.
  Plan Chosen;
  for (double Price : {0.0, 0.1, 0.4, 1.6, 6.4, 25.0, 100.0, 1000.0}) {
    Planner Search(P, Mul, Target, Around, Price);
    Chosen = Search.run();
    if (Chosen.IsStraight || Around.KeepsSums || Search.room(Chosen) >= 0)
      break;
  }
  return Chosen;
}

} // namespace tessera::matrix
