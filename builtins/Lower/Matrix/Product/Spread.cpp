//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adds up a tile's positions in a tree, each level of which makes one vector
/// of two: first inside segments, and then across them.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Spread.h"
#include "Lower/Matrix/Emit/Shuffles.h"

using namespace llvm;

namespace tessera::matrix {

/// A vector of sums. One with no cells only keeps two columns apart.
struct Spreader::Part {
  CellVector Cells;
  Value *Sums = nullptr;
};

Spreader::Spreader(const Panel &Form, const Multiplier &Mul,
                   const VectorUnit &Unit)
    : Form(Form), Unit(Unit),
      Segment(Unit.HasMasks
                  ? Form.Width
                  : std::clamp(SegmentBits / Mul.Sum->getScalarSizeInBits(), 1U,
                               Form.Width)) {}

Layout Spreader::rows(unsigned First, unsigned MinWidth) const {
  unsigned Width = Form.Width, Spread = Form.Spread;
  CellVector Cells;
  for (unsigned Row : seq(Form.Rows))
    Cells.append(Spread, {First + Row, 0});
  if (Form.ReachesBack) {
    unsigned Rest = Form.Rows % Width, Whole = Form.Rows - Rest;
    CellVector Repeated(
        ArrayRef(Cells).take_front(Whole).take_back(bit_ceil(Rest) - Rest));
    Cells.insert(Cells.begin() + Whole, Repeated.begin(), Repeated.end());
  }
  Layout L = cut(Cells, Width, Spread == 1 ? MinWidth : Width);
  if (!Form.DealsRows)
    return L;
  // Each Spread vectors become one, and are dealt their segments in turn.
  unsigned Dealt = alignDown(L.size(), Spread) * Width;
  Cells.resize(L.size() * Width);
  for (unsigned Index : seq(Dealt)) {
    unsigned Turn = Index % (Spread * Width) / Segment;
    L[alignDown(Index / Width, Spread) + Turn % Spread]
     [Turn / Spread * Segment + Index % Segment] = Cells[Index];
  }
  return L;
}

/// Adds each even word of \p Word positions to the odd one beside it. Each
/// \p Span positions of the result come from the same span of the \p Pair.
Spreader::Part Spreader::addNeighbours(Builder &B, ArrayRef<Part> Pair,
                                       unsigned Word, unsigned Span) const {
  if (!Pair.front().Sums)
    return {};
  bool IsFree = Segment == Form.Width, IsX86 = Unit.Bits > SegmentBits;
  Part Result;
  SmallVector<Pick> Even, Odd;
  for (unsigned Position : seq(Form.Width)) {
    unsigned Which = Position % Span / (Span / 2),
             Index = Position % (Span / 2);
    unsigned From =
        alignDown(Position, Span) + Index / Word * 2 * Word + Index % Word;
    if (Which >= Pair.size() || From >= Pair[Which].Cells.size() ||
        Pair[Which].Cells[From].isHole()) {
      if (!IsFree) {
        Result.Cells.emplace_back();
        Even.emplace_back();
        Odd.emplace_back();
      }
      continue;
    }
    Result.Cells.push_back(Pair[Which].Cells[From]);
    Even.push_back({Pair[Which].Sums, From});
    Odd.push_back({Pair[Which].Sums, From + Word});
    // This makes one of the two shuffles a blend.
    if (IsX86 && Which && Span == 2 * Word)
      std::swap(Even.back(), Odd.back());
  }
  Result.Cells = padded(Result.Cells);
  Even.resize(Result.Cells.size());
  Odd.resize(Result.Cells.size());
  Value *X = gather(B, Even), *Y = gather(B, Odd);
  // The back end would choose x86's horizontal additions, which are slower than
  // the three instructions that they replace.
  if (IsX86 && Word == 1 && Pair.size() == 2 && Pair[1].Sums &&
      Y->getType()->getScalarSizeInBits() >= 32)
    Y = fence(B, Y);
  Result.Sums = add(B, X, Y);
  return Result;
}

void Spreader::addUp(Builder &B, Layout &L, Vectors &Sums,
                     bool JoinsColumns) const {
  if (Form.Spread == 1)
    return;
  // No vector is to end with a part of one column and a part of another.
  unsigned PerColumn = Form.vectors();
  unsigned Slots =
      alignTo(PerColumn, std::min(bit_ceil(PerColumn), Form.Spread));
  SmallVector<Part, 0> Parts(L.size() / PerColumn * Slots);
  for (unsigned I : seq<unsigned>(L.size()))
    Parts[I / PerColumn * Slots + I % PerColumn] = {L[I], Sums[I]};

  for (unsigned Added = 1; Added < Form.Spread; Added *= 2) {
    bool IsInside = Added < Segment;
    SmallVector<Part, 0> Halved;
    for (unsigned First = 0; First < Parts.size(); First += 2)
      Halved.push_back(addNeighbours(
          B, ArrayRef(Parts).drop_front(First).take_front(2),
          IsInside ? 1 : Segment, IsInside ? Segment : Form.Width));
    Parts = std::move(Halved);
  }

  L.clear();
  Sums.clear();
  for (const Part &Whole : Parts) {
    SmallVector<unsigned> Order;
    for (auto [Position, C] : enumerate(Whole.Cells))
      if (!C.isHole())
        Order.push_back(Position);
    sort(Order, [&](unsigned X, unsigned Y) {
      return std::pair(Whole.Cells[X].Column, Whole.Cells[X].Row) <
             std::pair(Whole.Cells[Y].Column, Whole.Cells[Y].Row);
    });
    for (ArrayRef<unsigned> Rest = Order; !Rest.empty();) {
      CellVector Cells;
      SmallVector<Pick> Picks;
      for (unsigned Position :
           Rest.take_front(JoinsColumns ? Rest.size() : Form.Rows)) {
        Cells.push_back(Whole.Cells[Position]);
        Picks.push_back({Whole.Sums, Position});
      }
      Rest = Rest.drop_front(Cells.size());
      Picks.resize(L.emplace_back(padded(Cells)).size());
      Sums.push_back(gather(B, Picks));
    }
  }
}

} // namespace tessera::matrix
