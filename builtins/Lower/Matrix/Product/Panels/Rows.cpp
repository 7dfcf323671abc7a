//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Multiplies rows of ggml's blocks where they lie. With one column, that is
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
  Value *sumBlocks(ArrayRef<Value *> OfA, Value *OfB) const;
  Value *addBlocks(ArrayRef<Value *> OfA, Value *OfB, Value *Total) const;
  Value *sumRows(ArrayRef<Value *> Starts, Value *OfB) const;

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

/// The folded sums of the products of some rows' blocks with one block of B.
Value *RowMultiplier::sumBlocks(ArrayRef<Value *> OfA, Value *OfB) const {
  if (unsigned Half = OfA.size() / 2) {
    Value *First = sumBlocks(OfA.take_front(Half), OfB);
    return fold(B, First, sumBlocks(OfA.drop_front(Half), OfB), Half);
  }
  Value *Zero = Constant::getNullValue(Rows.of(W.Mul.Sum));
  Value *Sum = W.begin(Zero);
  for (unsigned First = 0; First < PanelOp::BlockSteps; First += Width) {
    Value *X = wordsOfA(OfA.front(), First);
    Value *Y = Rows.load(W.Mul.Sum, Rows.word(OfB, P.index(First)), nullptr);
    for (unsigned Part : seq(W.Parts)) {
      Value *Left = W.partOfA(B, X, Part);
      Sum = W.multiplyAdd(B, Sum, Left, W.partOfB(B, Y, Part));
    }
  }
  return W.end(B, Sum, Zero);
}

/// Adds to \p Total the scaled products of each row's block with one of B.
Value *RowMultiplier::addBlocks(ArrayRef<Value *> OfA, Value *OfB,
                                Value *Total) const {
  Value *Sum = sumBlocks(OfA, OfB);
  Value *Scales = PoisonValue::get(Rows.of(B.getInt16Ty()));
  for (auto [Row, Block] : enumerate(OfA))
    Scales = B.CreateInsertElement(
        Scales, B.CreateAlignedLoad(B.getInt16Ty(), Block, Align()), Row);

  Value *Trailer = Rows.word(OfB, P.index(PanelOp::BlockSteps));
  Value *Scale = B.CreateAlignedLoad(P.resultType(), Trailer, Align());
  Value *SumOfB =
      B.CreateAlignedLoad(W.Mul.Sum, Rows.word(Trailer, P.index(1)), Align());
  Value *Excess = Rows.splat(B.CreateMul(SumOfB, B.getInt32(W.excessOfA())));
  Sum = B.CreateSIToFP(B.CreateSub(Sum, Excess), Total->getType());
  Sum = B.CreateFMul(Sum, Rows.splat(Scale));
  return B.CreateIntrinsic(Total->getType(), Intrinsic::fmuladd,
                           {Sum, W.widen(B, Scales), Total});
}

/// The products of the rows at \p Starts with the column at \p OfB.
Value *RowMultiplier::sumRows(ArrayRef<Value *> Starts, Value *OfB) const {
  unsigned BytesOfA = ScaleBytes + 4 * PanelOp::BlockSteps * bitsOf(P.Op.A) / 8;
  Value *Blocks = B.CreateUDiv(P.Steps, P.index(PanelOp::BlockSteps));
  Value *Total = Constant::getNullValue(Rows.of(P.resultType()));
  emitLoop(B, P.index(0), Total, [&](Value *&Block) {
    Value *Offset = B.CreateMul(Block, P.index(BytesOfA));
    Vectors OfA = map_to_vector(
        Starts, [&](Value *Start) { return B.CreatePtrAdd(Start, Offset); });
    Total = addBlocks(
        OfA, Rows.word(OfB, B.CreateMul(Block, P.index(PanelOp::BlockOfB))),
        Total);
    Block = B.CreateNUWAdd(Block, P.index(1));
    return B.CreateICmpNE(Block, Blocks);
  });
  return Total;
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
      Value *Total = sumRows(
          Starts, B.CreatePtrAdd(P.B, B.CreateMul(Column, P.ColumnOfB)));
      Value *OfC = B.CreatePtrAdd(P.C, B.CreateMul(Column, P.ColumnOfC));
      OfC = Rows.word(OfC, Row);
      Rows.finish({Total}, OfC, Rows.first(B.CreateSub(P.M, Row)));
      Column = B.CreateNUWAdd(Column, P.index(1));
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
