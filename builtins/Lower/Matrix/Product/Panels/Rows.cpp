//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Multiplies rows of ggml's blocks where they lie. With few columns, that is
/// faster than turning them into panels.
///
/// A vector holds words of one block of one row. Those of as many rows as it
/// has positions are multiplied by the same block of B, and then folded into
/// one vector with a position for each row, which takes the scales.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Shuffles.h"
#include "Lower/Matrix/Product/Panels/Strip.h"
#include "Lower/Matrix/Product/Panels/Words.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// A block starts with its scale, a `_Float16`.
constexpr unsigned ScaleBytes = 2;

/// More columns at once would not fit 16 registers.
constexpr unsigned MaxColumns = 3;

/// \p X and \p Y each hold partial sums of \p Run rows, which take turns in
/// their positions. The result holds those of all these rows in the same way.
/// Only the last such fold crosses 128 bits.
Value *fold(Builder &B, Value *X, Value *Y, unsigned Run) {
  unsigned Width = widthOf(X), Group = std::min(Width, std::max(4U, 2 * Run));
  SmallVector<int> Low, High;
  for (unsigned Position : seq(Width)) {
    unsigned Inside = Position % Group;
    Low.push_back(Inside / Run % 2 * Width + Position - Inside +
                  Inside / (2 * Run) * Run + Inside % Run);
    High.push_back(Low.back() + Group / 2);
  }
  Value *First = B.CreateShuffleVector(X, Y, Low);
  return B.CreateAdd(First, B.CreateShuffleVector(X, Y, High));
}

class RowMultiplier {
public:
  RowMultiplier(Builder &B, const PanelProduct &P, const VectorUnit &Unit)
      : B(B), P(P), W(WordMultiplier::choose(P.Op, Unit, B.getContext())),
        Width(W.Mul.Width), Rows(B, P, Width, /*IsScalable=*/false) {}

  void emit();

private:
  Value *wordsOfA(Value *Block, unsigned First) const;
  Vectors sumBlocks(ArrayRef<Value *> OfA, ArrayRef<Value *> OfB) const;
  void addBlocks(ArrayRef<Value *> OfA, ArrayRef<Value *> OfB,
                 MutableArrayRef<Value *> Totals) const;
  void emitTile(ArrayRef<Value *> Starts, Value *Row, Value *Column,
                unsigned Columns) const;

  Builder &B;
  const PanelProduct &P;
  WordMultiplier W;
  unsigned Width;
  Strip Rows;
};

/// The words of \p Block from \p First on, as a panel would have them.
Value *RowMultiplier::wordsOfA(Value *Block, unsigned First) const {
  Value *Elements = B.CreatePtrAdd(Block, P.index(ScaleBytes));
  if (P.Op.A == Element::U8)
    return B.CreateXor(
        Rows.load(W.Mul.Sum, Rows.word(Elements, P.index(First)), nullptr),
        0x80808080);

  // The first four words are the low halves of the bytes.
  constexpr unsigned Stored = PanelOp::BlockSteps / 2;
  Value *Bytes = B.CreateAlignedLoad(
      FixedVectorType::get(W.Mul.Sum, std::min(Width, Stored)),
      Rows.word(Elements, P.index(First % Stored)), Align());
  auto Shifts = map_to_vector(seq(First, First + Width),
                              [](unsigned Word) { return Word / Stored * 4; });
  return B.CreateAnd(
      B.CreateLShr(repeat(B, Bytes, Width),
                   ConstantDataVector::get(B.getContext(), Shifts)),
      0x0f0f0f0f);
}

/// For each block of B, the folded sums of its products with those of A.
Vectors RowMultiplier::sumBlocks(ArrayRef<Value *> OfA,
                                 ArrayRef<Value *> OfB) const {
  if (unsigned Half = OfA.size() / 2) {
    Vectors Sums = sumBlocks(OfA.take_front(Half), OfB);
    for (auto [Sum, Rest] : zip(Sums, sumBlocks(OfA.drop_front(Half), OfB)))
      Sum = fold(B, Sum, Rest, Half);
    return Sums;
  }
  Value *Zero = Constant::getNullValue(Rows.of(W.Mul.Sum));
  Vectors Sums(OfB.size(), W.begin(Zero));
  for (unsigned First = 0; First < PanelOp::BlockSteps; First += Width) {
    Value *Words = wordsOfA(OfA.front(), First);
    for (unsigned Part : seq(W.Parts)) {
      Value *X = W.partOfA(B, Words, Part);
      for (auto [Sum, Block] : zip(Sums, OfB)) {
        Value *Y =
            Rows.load(W.Mul.Sum, Rows.word(Block, P.index(First)), nullptr);
        Sum = W.multiplyAdd(B, Sum, X, W.partOfB(B, Y, Part));
      }
    }
  }
  for (Value *&Sum : Sums)
    Sum = W.end(B, Sum, Zero);
  return Sums;
}

/// Adds to each column's total the products of its block and each row's.
void RowMultiplier::addBlocks(ArrayRef<Value *> OfA, ArrayRef<Value *> OfB,
                              MutableArrayRef<Value *> Totals) const {
  Vectors Sums = sumBlocks(OfA, OfB);
  Value *Scales = PoisonValue::get(Rows.of(B.getInt16Ty()));
  for (auto [Row, Block] : enumerate(OfA))
    Scales = B.CreateInsertElement(
        Scales, B.CreateAlignedLoad(B.getInt16Ty(), Block, Align()), Row);
  Scales = W.widen(B, Scales);

  for (auto [Total, Sum, Block] : zip(Totals, Sums, OfB)) {
    Value *Trailer = Rows.word(Block, P.index(PanelOp::BlockSteps));
    Value *Scale = B.CreateAlignedLoad(P.resultType(), Trailer, Align());
    Value *SumOfB =
        B.CreateAlignedLoad(W.Mul.Sum, Rows.word(Trailer, P.index(1)), Align());
    Value *Excess = Rows.splat(B.CreateMul(SumOfB, B.getInt32(W.excessOfA())));
    Value *Term = B.CreateSIToFP(B.CreateSub(Sum, Excess), Total->getType());
    Term = B.CreateFMul(Term, Rows.splat(Scale));
    Total = B.CreateIntrinsic(Total->getType(), Intrinsic::fmuladd,
                              {Term, Scales, Total});
  }
}

/// \p Starts are the first blocks of the rows from \p Row on.
void RowMultiplier::emitTile(ArrayRef<Value *> Starts, Value *Row,
                             Value *Column, unsigned Columns) const {
  auto Each = [&](Value *First, Value *Stride) {
    return map_to_vector(seq(Columns), [&](unsigned I) {
      return B.CreatePtrAdd(
          First, B.CreateMul(B.CreateAdd(Column, P.index(I)), Stride));
    });
  };
  unsigned BytesOfA = ScaleBytes + 4 * PanelOp::BlockSteps * bitsOf(P.Op.A) / 8;
  Value *Blocks = B.CreateUDiv(P.Steps, P.index(PanelOp::BlockSteps));
  Vectors Totals(Columns, Constant::getNullValue(Rows.of(P.resultType())));
  emitLoop(B, P.index(0), Totals, [&](Value *&Block) {
    Value *Offset = B.CreateMul(Block, P.index(BytesOfA));
    Vectors OfA = map_to_vector(
        Starts, [&](Value *Start) { return B.CreatePtrAdd(Start, Offset); });
    Value *OfB = Rows.word(P.B, B.CreateMul(Block, P.index(PanelOp::BlockOfB)));
    addBlocks(OfA, Each(OfB, P.ColumnOfB), Totals);
    Block = B.CreateNUWAdd(Block, P.index(1));
    return B.CreateICmpNE(Block, Blocks);
  });
  Vectors To = Each(Rows.word(P.C, Row), P.ColumnOfC);
  Rows.finish(Totals, To, Rows.first(B.CreateSub(P.M, Row)));
}

void RowMultiplier::emit() {
  Value *Last = B.CreateSub(P.M, P.index(1));
  emitLoop(B, P.index(0), {}, [&](Value *&Row) {
    // Rows beyond the last repeat it.
    Vectors Starts = map_to_vector(seq(Width), [&](unsigned I) {
      Value *Index = B.CreateBinaryIntrinsic(
          Intrinsic::umin, B.CreateAdd(Row, P.index(I)), Last);
      return B.CreatePtrAdd(P.A, B.CreateMul(Index, P.PanelOfA));
    });
    emitLoop(B, P.index(0), {}, [&](Value *&Column) {
      Value *Count = countOfColumns(B, B.CreateSub(P.N, Column), MaxColumns);
      emitSwitch(
          B, B.CreateSub(Count, P.index(1)), MaxColumns, {},
          [&](unsigned Case) { emitTile(Starts, Row, Column, Case + 1); });
      Column = B.CreateNUWAdd(Column, Count);
      return B.CreateICmpNE(Column, P.N);
    });
    Row = B.CreateNUWAdd(Row, Rows.length());
    return B.CreateICmpULT(Row, P.M);
  });
}

} // namespace

void emitOnRows(Builder &B, const PanelProduct &P, VectorUnit Unit) {
  // A vector holds at most one block, and B is split in the same way as A.
  Unit.Bits = std::min(Unit.Bits, 32 * PanelOp::BlockSteps);
  Unit.HasWideningMultiply = false;
  RowMultiplier(B, P, Unit).emit();
}

} // namespace tessera::matrix
