//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Covers a product on panels with tiles.
///
/// For each sliver of B's columns, which stays in the first cache:
///
///  1. Prepare the sliver for the multiplier.
///  2. If it has the main tile's width, go down the rows with that tile, which
///     writes C itself.
///  3. Cover the rest with smaller tiles, one for each height and width. To
///     keep them short, they leave their sums in a buffer, from which one loop
///     writes C.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Product/Panels/Steps.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// The strips and the columns of a tile.
struct TileSize {
  unsigned Strips, Columns;
};

/// Whether the registers hold the sums of a tile, and its operands.
bool fits(TileSize Size, const WordMultiplier &W, const VectorUnit &Unit) {
  unsigned Sums = Size.Strips * Size.Columns;
  unsigned OfA = (Size.Columns > 1 ? Size.Strips : 1) * (W.Parts > 1 ? 2 : 1);
  unsigned Operands = OfA + 1 + W.Mul.needsAddition() + W.Mul.IsABiased;
  return Sums <= Unit.Registers * 3 / 4 && Sums + Operands <= Unit.Registers;
}

/// The tile that loads the least for each multiplication. Each column's address
/// takes a register, and each height and width below it takes code.
TileSize chooseTile(const WordMultiplier &W, const Machine &Target) {
  // Scaled sums come with as many totals.
  unsigned MaxStrips = W.Op.isScaled() ? 2 : 4, MaxColumns = 6;
  TileSize Best{1, 1};
  auto Reuse = [&](TileSize Size) {
    return double(Size.Strips * Size.Columns) / (Size.Strips + Size.Columns);
  };
  for (unsigned Strips = 1; Strips <= (Target.IsCompact ? 1 : MaxStrips);
       Strips *= 2)
    for (unsigned Columns :
         seq_inclusive(1U, Target.IsCompact ? 2 : MaxColumns))
      if (TileSize Size{Strips, Columns};
          fits(Size, W, Target.Unit) && Reuse(Size) > Reuse(Best))
        Best = Size;
  return Best;
}

class Tiler {
public:
  Tiler(Builder &B, const PanelProduct &P, const Machine &Target)
      : B(B), P(P), Target(Target),
        W(WordMultiplier::choose(P.Op, Target.Unit, B.getContext())),
        Rows(B, P, W.Mul.Width, Target.Unit.IsScalable), Steps(B, P, W, Rows),
        Main(chooseTile(W, Target)) {}

  void emit();

private:
  /// The columns that are being computed.
  struct Columns {
    Sliver OfB;
    Value *OfC, *Count;
  };

  static constexpr unsigned MaxTall = 8;
  /// The bytes of a column in the buffer.
  static constexpr unsigned BufferStride = MaxTall * PanelOp::PanelBytes;

  unsigned tallStrips(unsigned Width) const;
  Tile tileAt(Value *Row, TileSize Size, bool IsWhole) const;
  Value *emitMainTiles(const Columns &Here) const;
  Value *emitOtherTile(const Columns &Here, Value *Row) const;

  Builder &B;
  const PanelProduct &P;
  const Machine &Target;
  WordMultiplier W;
  Strip Rows;
  Stepper Steps;
  TileSize Main;
  Value *Buffer = nullptr;
};

/// The height of a tile of \p Width that needs no masks; 0 if there is none. A
/// narrow one is taller than the main tile, so that it has sums enough to hide
/// their latency.
unsigned Tiler::tallStrips(unsigned Width) const {
  if (Target.IsCompact || Width == Main.Columns || W.Op.isScaled())
    return 0;
  constexpr unsigned InFlight = 8;
  unsigned Strips = Main.Strips;
  while (Strips * Width < InFlight && !W.Mul.needsAddition() &&
         fits({2 * Strips, Width}, W, Target.Unit))
    Strips *= 2;
  bool AreMasksFree = Target.Unit.HasMasks;
  return Strips == Main.Strips && AreMasksFree ? 0 : Strips;
}

/// \p Row is a multiple of the main tile's height. Unless the tile \p IsWhole,
/// the matrix may end within its last strip.
Tile Tiler::tileAt(Value *Row, TileSize Size, bool IsWhole) const {
  unsigned PanelRows = W.Op.panelRows();
  unsigned InOnePanel = Target.Unit.IsScalable
                            ? 1
                            : std::min(Main.Strips, PanelRows / W.Mul.Width);
  // RISC-V has one register for masks. A mask that outlived the tile would be
  // kept in another, and copied in every step.
  Value *Mask = Target.Unit.IsScalable && Target.Unit.TakesScalars
                    ? Rows.first(B.CreateSub(P.M, Row))
                    : Rows.whole();
  Tile T{{}, Vectors(Size.Strips, Mask), Size.Columns};
  Value *First = Row;
  for (unsigned I : seq(Size.Strips)) {
    First = B.CreateNUWAdd(Row, Rows.length(I));
    if (I % InOnePanel) {
      T.A.push_back(Rows.word(T.A.back(), Rows.length()));
      continue;
    }
    Value *Panel = B.CreateUDiv(First, P.index(PanelRows));
    T.A.push_back(Rows.word(B.CreatePtrAdd(P.A, B.CreateMul(Panel, P.PanelOfA)),
                            B.CreateURem(First, P.index(PanelRows))));
  }
  if (!IsWhole && !W.Op.isScaled())
    T.Masks.back() = Rows.first(B.CreateSub(P.M, First));
  return T;
}

/// \returns the first row that is left.
Value *Tiler::emitMainTiles(const Columns &Here) const {
  Value *Left = P.index(0);
  // Blocks have so much work in them that the buffer's costs nothing.
  if (Target.IsCompact || W.Op.isScaled())
    return Left;
  Value *Height = Rows.length(Main.Strips);
  Value *End = B.CreateAnd(P.M, B.CreateNeg(Height));
  Value *IsWide = B.CreateICmpEQ(Here.Count, P.index(Main.Columns));
  emitIf(B, B.CreateAnd(IsWide, B.CreateIsNotNull(End)), Left, [&] {
    emitLoop(B, P.index(0), {}, [&](Value *&Row) {
      Vectors Sums = Steps.sum(tileAt(Row, Main, /*IsWhole=*/true), Here.OfB);
      Vectors To;
      Value *Column = Rows.word(Here.OfC, Row);
      for (unsigned I : seq<unsigned>(Sums.size())) {
        if (I && I % Main.Strips == 0)
          Column = B.CreatePtrAdd(Column, P.ColumnOfC);
        To.push_back(Rows.word(Column, Rows.length(I % Main.Strips)));
      }
      Rows.finish(Sums, To, Rows.whole());
      Row = B.CreateNUWAdd(Row, Height);
      return B.CreateICmpNE(Row, End);
    });
    Left = End;
  });
  return Left;
}

/// Leaves the sums of the tile at \p Row in the buffer. \returns its height.
Value *Tiler::emitOtherTile(const Columns &Here, Value *Row) const {
  Value *Rest = B.CreateSub(P.M, Row);
  Value *Height =
      B.CreateBinaryIntrinsic(Intrinsic::umin, Rest, Rows.length(Main.Strips));
  Value *Strips = B.CreateUDiv(B.CreateSub(Height, P.index(1)), Rows.length());
  auto Emit = [&](TileSize Size, bool IsWhole) {
    Vectors Sums = Steps.sum(tileAt(Row, Size, IsWhole), Here.OfB);
    for (auto [I, Sum] : enumerate(Sums)) {
      Value *Column =
          B.CreatePtrAdd(Buffer, P.index(I / Size.Strips * BufferStride));
      Rows.store(Sum, Rows.word(Column, Rows.length(I % Size.Strips)),
                 Rows.whole());
    }
  };
  auto EmitMasked = [&](unsigned Width) {
    emitSwitch(B, Strips, Main.Strips, {}, [&](unsigned Case) {
      Emit({Case + 1, Width}, /*IsWhole=*/false);
    });
  };
  Value *Index = B.CreateSub(Here.Count, P.index(1));
  emitSwitch(B, Index, Main.Columns, Height, [&](unsigned Case) {
    unsigned Width = Case + 1, Tall = tallStrips(Width);
    if (!Tall)
      return EmitMasked(Width);
    Value *IsTall = B.CreateICmpUGE(Rest, Rows.length(Tall));
    emitSwitch(B, IsTall, 2, Height, [&](unsigned IsWhole) {
      if (!IsWhole)
        return EmitMasked(Width);
      Emit({Tall, Width}, /*IsWhole=*/true);
      Height = Rows.length(Tall);
    });
  });
  return Height;
}

void Tiler::emit() {
  Buffer = createBuffer(B, Main.Columns * BufferStride);
  emitLoop(B, P.index(0), {}, [&](Value *&First) {
    // The last two slivers share their columns evenly, so that neither is left
    // with too few sums to keep the multipliers busy.
    Value *Rest = B.CreateSub(P.N, First), *Widest = P.index(Main.Columns);
    Value *Half = B.CreateSub(Rest, B.CreateLShr(Rest, 1));
    Value *Shared = B.CreateBinaryIntrinsic(Intrinsic::umin, Half, Widest);
    Value *Count = B.CreateSelect(B.CreateICmpULE(Rest, Widest), Rest, Shared);
    Columns Here{Steps.prepare(First, Count, Main.Columns),
                 B.CreatePtrAdd(P.C, B.CreateMul(First, P.ColumnOfC)), Count};

    Value *Left = emitMainTiles(Here);
    emitIf(B, B.CreateICmpNE(Left, P.M), [&] {
      emitLoop(B, Left, {}, [&](Value *&Row) {
        Value *Height = emitOtherTile(Here, Row);
        Rows.finishBuffer(Buffer, P.index(BufferStride),
                          Rows.word(Here.OfC, Row), Height, Here.Count,
                          Target.Unit.HasMasks);
        Row = B.CreateNUWAdd(Row, Height);
        return B.CreateICmpNE(Row, P.M);
      });
    });
    First = B.CreateNUWAdd(First, Count);
    return B.CreateICmpNE(First, P.N);
  });
}

} // namespace

void emitOnVectors(Builder &B, const PanelProduct &P, const Machine &Target) {
  Tiler(B, P, Target).emit();
}

} // namespace tessera::matrix
