//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Changes a matrix's layout by moving bits between lane and element index:
///
///  1. A lane bit that must become an element bit is traded for an element bit
///     that must become a lane bit. Half of the registers are shuffled.
///  2. An element bit still left to move goes to a lane bit that selects
///     copies. Each lane drops half of its elements; nothing is shuffled.
///  3. If lane bits are now in the wrong order, one indexed shuffle of each
///     register mends that, and fetches the elements that other lanes hold.
///  4. Otherwise those are fetched by exchanges, one lane bit at a time.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Rearrange.h"
#include "Lower/Wmma/Formats.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

/// The elements of \p D at \p Wanted, each moved on by \p Offset.
Value *take(Builder &B, const Distributed &D, ArrayRef<Coord> Wanted,
            Coord Offset = {}) {
  Indices Picked;
  for (Coord E : Wanted)
    Picked.push_back(D.Where.indexOf(E + Offset));
  return pick(B, D.Vector, Picked);
}

/// A select that keeps 8- and 16-bit elements packed in their registers.
Value *choose(Builder &B, Value *Condition, Value *IfTrue, Value *IfFalse) {
  unsigned Bits = IfTrue->getType()->getPrimitiveSizeInBits();
  Type *Words = Bits % 32 ? IfTrue->getType()
                          : FixedVectorType::get(B.getInt32Ty(), Bits / 32);
  Value *Chosen = B.CreateSelect(Condition, B.CreateBitCast(IfTrue, Words),
                                 B.CreateBitCast(IfFalse, Words));
  return B.CreateBitCast(Chosen, IfTrue->getType());
}

/// Makes what lane bit \p I of \p Base selects an element bit, and gives the
/// lane bit the meaning \p Now. \p Own is what this lane had, and \p Fetched
/// what the lane across bit \p I had.
Distributed withBothSides(Wave &W, Layout Base, unsigned I, Coord Now,
                          Value *Own, Value *Fetched) {
  Value *IsHigh = W.laneBit(I);
  Value *Low = choose(W.B, IsHigh, Fetched, Own);
  Value *High = choose(W.B, IsHigh, Own, Fetched);
  Coord Bit = std::exchange(Base.LaneBits[I], Now);
  for (unsigned E = 0, End = Base.size(); E != End; ++E)
    Base.Elements.push_back(Base.Elements[E] + Bit);
  return {Base, join(W.B, {Low, High})};
}

/// Step 1: lane bit \p I trades places with the element bit \p Bit.
Distributed trade(Wave &W, const Distributed &D, unsigned I, Coord Bit) {
  Layout Half = D.Where.without(Bit);
  Value *Low = take(W.B, D, Half.Elements),
        *High = take(W.B, D, Half.Elements, Bit);
  Value *Kept = choose(W.B, W.laneBit(I), High, Low);
  Value *Sent = choose(W.B, W.laneBit(I), Low, High);
  return withBothSides(W, Half, I, Bit, Kept, W.exchange(Sent, I));
}

/// Step 2: lane bit \p I, which selected copies, takes the element bit \p Bit.
Distributed contract(Wave &W, const Distributed &D, unsigned I, Coord Bit) {
  Layout Half = D.Where.without(Bit);
  Value *Low = take(W.B, D, Half.Elements),
        *High = take(W.B, D, Half.Elements, Bit);
  Half.LaneBits[I] = Bit;
  return {Half, choose(W.B, W.laneBit(I), High, Low)};
}

/// Step 3. Every lane bit of \p To is one of \p D.
Distributed gather(Wave &W, const Distributed &D, const Layout &To) {
  auto WeightOf = [&](Coord Bit) {
    return Bit ? 1U << (find(D.Where.LaneBits, Bit) - D.Where.LaneBits.begin())
               : 0;
  };
  Value *Base = W.weighLaneBits(to_vector(map_range(To.LaneBits, WeightOf)));

  // Each combination of the lane bits that To lacks is one more source lane.
  SmallVector<std::pair<Coord, unsigned>> Sources{{Coord(), 0}};
  for (Coord Bit : D.Where.LaneBits)
    if (Bit && !is_contained(To.LaneBits, Bit))
      for (unsigned I = 0, End = Sources.size(); I != End; ++I)
        Sources.emplace_back(Sources[I].first + Bit,
                             Sources[I].second + WeightOf(Bit));

  Layout Result{{}, To.LaneBits};
  SmallVector<Value *> Parts;
  for (auto [Offset, Lane] : Sources) {
    Parts.push_back(W.read(D.Vector, W.B.CreateOr(Base, Lane)));
    for (Coord E : D.Where.Elements)
      Result.Elements.push_back(E + Offset);
  }
  return {Result, join(W.B, Parts)};
}

/// The lane bit of \p From that should take \p Bit, which it now lacks: the one
/// that has it in \p To if that can, and sooner a trade than a contraction.
unsigned placeFor(Coord Bit, const Layout &From, const Layout &To) {
  auto Rank = [&](unsigned I) {
    if (From.LaneBits[I] && is_contained(To.LaneBits, From.LaneBits[I]))
      return 0;
    return To.LaneBits[I] == Bit ? 3 : From.LaneBits[I] ? 2 : 1;
  };
  auto Ranks = to_vector(map_range(seq<unsigned>(From.LaneBits.size()), Rank));
  return max_element(Ranks) - Ranks.begin();
}

} // namespace

Value *relayout(Wave &W, Distributed From, const Layout &To) {
  for (Coord Bit : To.LaneBits) {
    if (!Bit || is_contained(From.Where.LaneBits, Bit))
      continue;
    unsigned I = placeFor(Bit, From.Where, To);
    From = From.Where.LaneBits[I] ? trade(W, From, I, Bit)
                                  : contract(W, From, I, Bit);
  }
  bool IsInPlace = all_of(zip(From.Where.LaneBits, To.LaneBits), [](auto Bits) {
    auto [Have, Want] = Bits;
    return !Want || Have == Want;
  });
  if (!IsInPlace)
    From = gather(W, From, To);
  for (unsigned I = 0; I != To.LaneBits.size(); ++I)
    if (From.Where.LaneBits[I] != To.LaneBits[I])
      From = withBothSides(W, From.Where, I, {}, From.Vector,
                           W.exchange(From.Vector, I));
  return take(W.B, From, To.Elements);
}

Distributed partOf(Builder &B, const Distributed &From, Coord Corner,
                   Coord Size) {
  Layout Part{{}, From.Where.LaneBits};
  for (Coord E : From.Where.Elements)
    if ((E - Corner).isWithin(Size))
      Part.Elements.push_back(E - Corner);
  return {Part, take(B, From, Part.Elements, Corner)};
}

Value *lowerConversion(Wave &W, const WmmaOp &Op, Value *Vector) {
  const Fragment &To = Op.Fragments[0], &From = Op.Fragments[1];
  // Shuffle whichever type is the narrower.
  Element Moved = bitsOf(To.Type) < bitsOf(From.Type) ? To.Type : From.Type;
  Distributed Source{
      W.Target.layoutOf(From),
      castElements(W.B, spread(W.B, Vector, From.Type), From.Type, Moved)};
  if (Op.What == WmmaOp::Transpose)
    Source = Source.transposed();
  Value *Result = relayout(W, Source, W.Target.layoutOf(To));
  return pack(W.B, castElements(W.B, Result, Moved, To.Type), To.Type);
}

static Value *reduceRows(Wave &W, const Distributed &From, Layout To,
                         Reduction How) {
  // Within the lane, as a tree; then across the lanes that share a row.
  Layout Rows = From.Where.rowsOnly();
  SmallVector<Value *> Terms;
  for (Coord E : From.Where.Elements)
    if (E.Row == 0)
      Terms.push_back(take(W.B, From, Rows.Elements, E));
  for (unsigned I = 0; I + 1 < Terms.size(); I += 2)
    Terms.push_back(combine(W.B, How, Terms[I], Terms[I + 1]));
  Value *Total = Terms.back();
  for (auto [I, Bit] : enumerate(From.Where.LaneBits))
    if (Bit.Col)
      Total = combine(W.B, How, Total, W.exchange(Total, I));

  Layout ResultRows = To.rowsOnly();
  Total = relayout(W, {Rows, Total}, ResultRows);
  for (Coord &E : To.Elements)
    E.Col = 0;
  return take(W.B, {ResultRows, Total}, To.Elements);
}

Value *reduce(Wave &W, Distributed From, Element FromType, Layout To,
              Element ToType, Reduction How, bool OfColumns) {
  Element Wide = sumTypeOf(FromType);
  From.Vector = castElements(W.B, From.Vector, FromType, Wide);
  if (OfColumns) {
    From = From.transposed();
    To = To.transposed();
  }
  return castElements(W.B, reduceRows(W, From, To, How), Wide, ToType);
}

Value *lowerReduction(Wave &W, const WmmaOp &Op, Value *Vector) {
  const Fragment &To = Op.Fragments[0], &From = Op.Fragments[1];
  Value *Result =
      reduce(W, {W.Target.layoutOf(From), spread(W.B, Vector, From.Type)},
             From.Type, W.Target.layoutOf(To), To.Type, Op.Combine,
             Op.What == WmmaOp::ReduceColumns);
  return pack(W.B, Result, To.Type);
}

Value *lowerCoordinate(Wave &W, const WmmaOp &Op, Value *Index) {
  Layout L = W.Target.layoutOf(Op.Fragments[0]);
  return rowOf(W, Op.What == WmmaOp::Column ? L.transposed() : L, Index);
}

Value *rowOf(Wave &W, const Layout &L, Value *Index) {
  auto Rows = to_vector(map_range(
      L.Elements, [](Coord E) { return static_cast<uint8_t>(E.Row); }));
  Constant *Table = ConstantDataArray::get(W.B.getContext(), Rows);
  Value *Offset = nullptr;
  if (auto *Known = dyn_cast<ConstantInt>(Index);
      Known && Known->getZExtValue() < L.size())
    Offset = Table->getAggregateElement(Known);
  else
    Offset = W.B.CreateLoad(
        W.B.getInt8Ty(),
        W.B.CreateInBoundsPtrAdd(constantTable(W.B, Table), Index));
  return W.B.CreateNUWAdd(W.laneRow(L),
                          W.B.CreateZExt(Offset, Index->getType()));
}

} // namespace tessera
