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
      T(T), Tile(Tile), Row(Row), Column(Column) {}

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

Value *TileAccess::load(const Layout &L) const {
  Instruction *Before = T.B.GetInsertPoint()->getPrevNode();
  Value *Loaded = hasSharedLoad(T.W, *this, L)
                      ? loadShared(T.W, *this, L)
                      : transferRuns(T.W, *this, L, WidestAccess);
  if (T.Target.has(Capability::LoadToShared))
    for (Instruction *I = T.B.GetInsertPoint()->getPrevNode(); I != Before;
         I = I->getPrevNode())
      if (I->mayReadFromMemory())
        markAsAwaited(*I);
  return Loaded;
}

} // namespace tessera
