//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The algebra of layouts.
///
//===----------------------------------------------------------------------===//

#include "Target/Layout.h"
#include "IR/Verify.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessera {

static SmallVector<Coord, 6> parseBits(StringRef Text) {
  SmallVector<StringRef> Names;
  SplitString(Text, Names);
  SmallVector<Coord, 6> Bits;
  for (StringRef Name : Names) {
    unsigned Bit = 1U << (Name.back() - '0');
    Bits.push_back(
        {Name.front() == 'r' ? Bit : 0, Name.front() == 'c' ? Bit : 0});
  }
  return Bits;
}

Layout Layout::parse(StringRef Text) {
  auto [ElementText, LaneText] = Text.split('|');
  Layout Result{{Coord()}, parseBits(LaneText)};
  for (Coord Bit : parseBits(ElementText))
    for (unsigned I = 0, End = Result.size(); I != End; ++I)
      Result.Elements.push_back(Result.Elements[I] + Bit);
  return Result;
}

Coord Layout::extent() const {
  Coord Size;
  for (Coord E : Elements)
    Size = {std::max(Size.Row, E.Row + 1), std::max(Size.Col, E.Col + 1)};
  for (Coord Bit : LaneBits)
    Size = Size + Bit;
  return Size;
}

Error Layout::verify(Coord Size, unsigned WaveSize) const {
  if (1U << LaneBits.size() != WaveSize)
    return fail("a layout has {0} lane bits, for a wave of {1}",
                LaneBits.size(), WaveSize);
  Coord InLanes;
  unsigned Held = size();
  for (auto [Index, Bit] : enumerate(LaneBits)) {
    if (popcount(Bit.Row) + popcount(Bit.Col) > 1 || Bit.overlaps(InLanes))
      return fail("lane bit {0} of a layout is not one bit of its own", Index);
    InLanes = InLanes + Bit;
    Held *= Bit ? 2 : 1;
  }
  auto Sorted = Elements;
  sort(Sorted);
  if (unique(Sorted) != Sorted.end() ||
      any_of(Elements, [&](Coord E) { return E.overlaps(InLanes); }))
    return fail("a layout holds an element twice");
  if (extent() != Size || Held != Size.Row * Size.Col)
    return fail("a layout does not fill a {0}x{1} matrix", Size.Row, Size.Col);
  return Error::success();
}

int Layout::indexOf(Coord Element) const {
  assert(is_contained(Elements, Element) && "the lane does not hold it");
  return find(Elements, Element) - Elements.begin();
}

Layout Layout::transposed() const {
  return renumbered([](Coord C) { return C.transposed(); });
}

Layout Layout::renumbered(function_ref<Coord(Coord)> Move) const {
  Layout Result = *this;
  for (Coord &C : concat<Coord>(Result.Elements, Result.LaneBits))
    C = Move(C);
  return Result;
}

Layout Layout::rowsOnly() const {
  Layout Result = without({0, ~0U});
  for (Coord &Bit : Result.LaneBits)
    Bit.Col = 0;
  return Result;
}

Layout Layout::withColumns(unsigned Count) const {
  Layout Rows = rowsOnly(), Result{{}, Rows.LaneBits};
  for (Coord E : Rows.Elements)
    for (unsigned Column : seq(Count))
      Result.Elements.push_back({E.Row, Column});
  return Result;
}

bool Layout::hasPairs() const {
  return size() % 2 == 0 && all_of(seq(size() / 2), [&](size_t I) {
           return Elements[2 * I + 1] == Elements[2 * I] + Coord{0, 1};
         });
}

Layout Layout::ofPairs() const {
  return without({0, 1}).renumbered(
      [](Coord C) { return Coord{C.Row, C.Col / 2}; });
}

Layout Layout::without(Coord Bit) const {
  Layout Result = *this;
  erase_if(Result.Elements, [&](Coord E) { return E.overlaps(Bit); });
  return Result;
}

/// The highest element bit of \p L along the rows or the columns; else zero.
static Coord highestElementBit(const Layout &L, bool OfRows) {
  unsigned Bits = 0;
  for (Coord E : L.Elements)
    Bits |= OfRows ? E.Row : E.Col;
  return OfRows ? Coord{bit_floor(Bits), 0} : Coord{0, bit_floor(Bits)};
}

Layout Layout::fittedTo(Coord Size, bool AllowCopies) const {
  Layout Tile = *this;
  erase_if(Tile.Elements, [&](Coord E) { return !E.isWithin(Size); });
  for (unsigned I = 0; I != LaneBits.size(); ++I) {
    if (LaneBits[I].isWithin(Size))
      continue;
    bool IsRow = LaneBits[I].Row != 0;
    Coord Taken = highestElementBit(Tile, IsRow);
    if (!Taken && !AllowCopies)
      Taken = highestElementBit(Tile, !IsRow);
    Tile = Tile.without(Taken);
    Tile.LaneBits[I] = Taken;
  }

  Layout Result{{}, Tile.LaneBits};
  Coord Step = extent();
  for (unsigned Row = 0; Row < Size.Row; Row += Step.Row)
    for (unsigned Col = 0; Col < Size.Col; Col += Step.Col)
      for (Coord E : Tile.Elements)
        Result.Elements.push_back(E + Coord{Row, Col});
  return Result;
}

} // namespace tessera
