//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A swizzle is linear under exclusive or. So where a lane's part of a place
/// and the constant part have no bit in common, they are swizzled apart: the
/// constant flips at most three bits of the lane's offset, and the rest of it
/// is added by the instruction. A lane thus needs few addresses for all its
/// loads.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Tiles.h"
#include "Workarounds/Workarounds.h"

using namespace llvm;

namespace tessera {

constexpr unsigned FirstFlipped = 4, FirstFlipping = 7;
constexpr unsigned FlippedBits = (1 << FirstFlipping) - (1 << FirstFlipped);

Value *swizzle(Team &T, const TileType &Tile, Value *Offset) {
  // Bits that move by the same distance move together.
  SmallMapVector<unsigned, unsigned, 4> MaskByShift;
  for (auto [From, Flips] : enumerate(T.Target.swizzleOf(Tile)))
    for (unsigned To : seq(FirstFlipping - FirstFlipped))
      if (Flips >> To & 1)
        MaskByShift[FirstFlipping + From - FirstFlipped - To] |=
            1U << (FirstFlipped + To);
  Value *Result = Offset;
  for (auto [Shift, Mask] : MaskByShift)
    Result = T.B.CreateXor(Result,
                           T.B.CreateAnd(T.B.CreateLShr(Offset, Shift), Mask));
  return Result;
}

TileAccess::TileAccess(Team &T, const TileType &Tile, Value *Pointer,
                       Offset Row, Offset Column)
    : Access(Tile.Type, {Tile.Rows, Tile.Columns},
             T.B.CreateAddrSpaceCast(Pointer, T.B.getPtrTy(SharedSpace)),
             nullptr),
      T(T), Tile(Tile), Row(Row), Column(Column) {
  if (bitsOf(Tile.Type) == 4)
    this->Column = {T.B.CreateLShr(Column.Dynamic, 1), Column.Bits / 2};
}

Value *TileAccess::offsetOf(Value *AtRow, Value *AtColumn) const {
  Builder &B = T.B;
  Value *Line = B.getInt32(Tile.lineBytes());
  Value *Byte = B.CreateNUWMul(AtColumn, B.getInt32(ElementBytes));
  Value *InPanel =
      B.CreateNUWAdd(B.CreateNUWMul(AtRow, Line), B.CreateURem(Byte, Line));
  return B.CreateNUWAdd(
      B.CreateNUWMul(B.CreateUDiv(Byte, Line), B.getInt32(Tile.panelBytes())),
      swizzle(T, Tile, InPanel));
}

Access::Addresses TileAccess::addresses(Wave &W, const Layout &L) const {
  Builder &B = W.B;
  Coord Varying{Row.Bits, Column.Bits};
  for (Coord Bit : L.LaneBits)
    Varying = {Varying.Row | Bit.Row, Varying.Col | Bit.Col};
  Value *LaneRow = B.CreateNUWAdd(Row.Dynamic, W.laneRow(L));
  Value *LaneColumn = B.CreateNUWAdd(Column.Dynamic, W.laneColumn(L));
  Value *Own = offsetOf(LaneRow, LaneColumn);
  return [=, &B](Coord E) {
    Value *Down = B.getInt32(E.Row), *Across = B.getInt32(E.Col);
    if (E.overlaps(Varying))
      return B.CreateInBoundsPtrAdd(
          Pointer, offsetOf(B.CreateNUWAdd(LaneRow, Down),
                            B.CreateNUWAdd(LaneColumn, Across)));
    Value *Fixed = offsetOf(Down, Across);
    return B.CreateInBoundsPtrAdd(
        B.CreateInBoundsPtrAdd(
            Pointer, B.CreateXor(Own, B.CreateAnd(Fixed, FlippedBits))),
        B.CreateAnd(Fixed, ~FlippedBits));
  };
}

static void markLoadsAfter(Team &T, Instruction *Before) {
  if (T.Target.has(Capability::LoadToShared))
    for (Instruction *I = T.B.GetInsertPoint()->getPrevNode(); I != Before;
         I = I->getPrevNode())
      if (I->mayReadFromMemory())
        markAsAwaited(*I);
}

Value *TileAccess::load(const Layout &L) const {
  Instruction *Before = T.B.GetInsertPoint()->getPrevNode();
  auto Load = [&](const Layout &Units) {
    return hasSharedLoad(T.W, *this, Units)
               ? loadShared(T.W, *this, Units)
               : transferRuns(T.W, *this, Units, WidestAccess);
  };
  Value *Loaded = bitsOf(Tile.Type) == 4 ? loadNibbles(T.W, L, Load) : Load(L);
  markLoadsAfter(T, Before);
  return Loaded;
}

Value *loadScales(Team &T, Value *Pointer, unsigned Count, Offset Outer,
                  const Layout &L) {
  Builder &B = T.B;
  Instruction *Before = B.GetInsertPoint()->getPrevNode();
  Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(SharedSpace));
  Value *First = B.CreateNUWAdd(Outer.Dynamic, T.W.laneRow(L));
  unsigned Varying = Outer.Bits;
  for (Coord Bit : L.LaneBits)
    Varying |= Bit.Row;
  auto AddressOf = [&](Value *Row) {
    Value *Place = B.getInt32(0);
    for (auto [Least, Bits] :
         {std::pair(1U, 31U), std::pair(32U, 3U), std::pair(128U, 1U)}) {
      Value *Field = B.CreateAnd(B.CreateLShr(Row, Log2_32(Least)), Bits);
      Place = B.CreateNUWAdd(
          B.CreateNUWMul(Field, B.getInt32(offsetOfScale(Least, 0, Count))),
          Place);
    }
    return B.CreateInBoundsPtrAdd(Pointer, Place);
  };
  // A word has four blocks, of which the lane's number may choose.
  Value *Shift = B.CreateShl(T.W.laneColumn(L), 3);
  DenseMap<std::pair<unsigned, unsigned>, Value *> Words;
  Value *Scales =
      PoisonValue::get(FixedVectorType::get(B.getInt8Ty(), L.size()));
  for (auto [Index, E] : enumerate(L.Elements)) {
    Value *&Word = Words[{E.Row, E.Col / 4}];
    if (!Word) {
      // What the lane's row may carry into cannot be left to the instruction.
      unsigned Shared = E.Row & Varying ? E.Row : 0;
      Value *Address = B.CreateInBoundsPtrAdd(
          AddressOf(B.CreateNUWAdd(First, B.getInt32(Shared))),
          B.getInt32(offsetOfScale(E.Row - Shared, E.Col / 4 * 4, Count)));
      Word = B.CreateLShr(B.CreateLoad(B.getInt32Ty(), Address), Shift);
      Word = B.CreateBitCast(Word, FixedVectorType::get(B.getInt8Ty(), 4));
    }
    Scales = B.CreateInsertElement(
        Scales, B.CreateExtractElement(Word, E.Col % 4), Index);
  }
  markLoadsAfter(T, Before);
  return Scales;
}

} // namespace tessera
