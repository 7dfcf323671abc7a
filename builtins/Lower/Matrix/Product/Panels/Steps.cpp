//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prepares the columns of B, and steps along k.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Panels/Steps.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tessera::matrix {

Sliver Stepper::prepare(Value *First, Value *Count, unsigned Most) const {
  Value *Source = B.CreatePtrAdd(P.B, B.CreateMul(First, P.ColumnOfB));
  Sliver Result{Source, {}, P.StepOfB, 4};
  // Columns beyond the last repeat it. That also hides from LLVM that they are
  // evenly spaced, or it would find each from the one before, in every step.
  for (unsigned Column : seq(Most)) {
    Value *Index = B.CreateBinaryIntrinsic(Intrinsic::umin, P.index(Column),
                                           B.CreateSub(Count, P.index(1)));
    Result.Columns.push_back(
        B.CreatePtrAdd(Source, B.CreateMul(Index, P.ColumnOfB)));
  }
  if (W.Op.depth() > 1)
    Result.Step = P.index(W.Op.depth() * bitsOf(W.Op.B) / 8);
  bool Sums = W.excessOfA() && !W.Op.isScaled();
  if (!W.splitsB() && !Sums)
    return Result;

  // Each part of each column has a plane of its own. A block's scale and sum
  // are split with it, to no purpose, so that a column is one run of words.
  Value *Words = P.Steps;
  unsigned MostWords = PanelOp::MaxSteps;
  if (W.Op.isScaled()) {
    Words = B.CreateMul(B.CreateUDiv(Words, P.index(PanelOp::BlockSteps)),
                        P.index(PanelOp::BlockOfB));
    MostWords = MostWords / PanelOp::BlockSteps * PanelOp::BlockOfB;
  }
  if (W.splitsB()) {
    // One more line keeps the planes in different sets of the cache.
    Result.Part = 4 * MostWords + CacheLine.value();
    Value *Planes = createBuffer(B, Most * W.Parts * Result.Part);
    for (auto [Column, Parts] : enumerate(Result.Columns))
      Parts = B.CreatePtrAdd(Planes, P.index(Column * W.Parts * Result.Part));
  }
  if (Sums)
    Result.Starts = createBuffer(B, 4 * Most);

  Type *Word = W.Mul.Sum;
  emitLoop(B, P.index(0), {}, [&](Value *&Column) {
    Value *From = B.CreatePtrAdd(Source, B.CreateMul(Column, P.ColumnOfB));
    Value *Sum = Constant::getNullValue(Rows.of(Word));
    Rows.forEach(Words, {&Sum, Sums}, [&](Value *Step, Value *Mask) {
      Value *V = Rows.load(Word, Rows.word(From, Step), Mask);
      if (Sums) {
        // What the multiplier makes of a zero of A is its excess.
        Value *Excess = W.partOfA(B, Constant::getNullValue(V->getType()), 0);
        Sum = W.multiplyAdd(B, Sum, Excess, V);
        return;
      }
      Value *To = Rows.word(
          B.CreatePtrAdd(Result.Columns[0],
                         B.CreateMul(Column, P.index(W.Parts * Result.Part))),
          Step);
      for (unsigned Part : seq(W.Parts))
        Rows.store(W.partOfB(B, V, Part),
                   B.CreatePtrAdd(To, P.index(Part * Result.Part)),
                   Rows.whole());
    });
    if (Sums)
      B.CreateStore(B.CreateNeg(B.CreateAddReduce(Sum)),
                    Rows.word(Result.Starts, Column));
    Column = B.CreateNUWAdd(Column, P.index(1));
    return B.CreateICmpNE(Column, Count);
  });
  return Result;
}

Vectors Stepper::sumSteps(const Tile &T, const Sliver &From, Place At,
                          Value *Count, ArrayRef<Value *> Starts) const {
  Type *Word = W.Mul.Sum;
  unsigned Height = T.A.size();
  Vectors Sums;
  for (Value *Start : Starts)
    Sums.append(Height, W.begin(Start));
  emitLoop(B, P.index(0), Sums, [&](Value *&Step) {
    Value *InA = B.CreateAdd(At.A, B.CreateMul(Step, P.StepOfA));
    Value *InB = B.CreateAdd(At.B, B.CreateMul(Step, From.Step));
    Vectors Words;
    for (auto [First, Mask] : zip(T.A, T.Masks))
      Words.push_back(Rows.loadAny(Word, B.CreatePtrAdd(First, InA), Mask));
    for (unsigned Part : seq(W.Parts)) {
      Vectors X =
          map_to_vector(Words, [&](Value *V) { return W.partOfA(B, V, Part); });
      for (unsigned Column : seq(T.Columns)) {
        Value *Address =
            B.CreatePtrAdd(B.CreatePtrAdd(From.Columns[Column], InB),
                           P.index(Part * From.Part));
        Value *Y = W.broadcast(B, Address, Rows.of(Word));
        for (unsigned I : seq(Height)) {
          Value *&Sum = Sums[Column * Height + I];
          Sum = W.multiplyAdd(B, Sum, X[I], Y);
          // The back end would regroup the additions, and so need a register
          // for each product of the tile.
          if (Part + 1 < W.Parts && W.Mul.Dot && W.Mul.needsAddition())
            Sum = fence(B, Sum);
        }
      }
    }
    Step = B.CreateNUWAdd(Step, P.index(1));
    return B.CreateICmpNE(Step, Count);
  });
  for (auto [Index, Sum] : enumerate(Sums))
    Sum = W.end(B, Sum, Starts[Index / Height]);
  return Sums;
}

Vectors Stepper::sumBlocks(const Tile &T, const Sliver &From) const {
  Type *Float = P.resultType();
  unsigned Height = T.A.size();
  Vectors Totals(Height * T.Columns, Constant::getNullValue(Rows.of(Float)));
  Value *Blocks = B.CreateUDiv(P.Steps, P.index(PanelOp::BlockSteps));
  emitLoop(B, P.index(0), Totals, [&](Value *&Block) {
    Place At{
        B.CreateMul(Block, B.CreateMul(P.StepOfA, P.index(PanelOp::BlockOfA))),
        B.CreateMul(Block, P.index(4 * PanelOp::BlockOfB))};
    auto Trailer = [&](unsigned Column, Type *Field, unsigned Index) {
      Value *First = B.CreatePtrAdd(From.Source,
                                    B.CreateMul(P.index(Column), P.ColumnOfB));
      return B.CreateAlignedLoad(
          Field,
          Rows.word(B.CreatePtrAdd(First, At.B),
                    P.index(PanelOp::BlockSteps + Index)),
          Align());
    };
    Vectors Starts;
    for (unsigned Column : seq(T.Columns))
      Starts.push_back(
          B.CreateMul(Rows.splat(Trailer(Column, B.getInt32Ty(), 1)),
                      Rows.splat(B.getInt32(-W.excessOfA()))));
    Vectors Sums = sumSteps(T, From, At, P.index(PanelOp::BlockSteps), Starts);

    Value *Last =
        B.CreateAdd(At.A, B.CreateMul(P.StepOfA, P.index(PanelOp::BlockSteps)));
    Vectors Scales;
    for (auto [First, Mask] : zip(T.A, T.Masks))
      Scales.push_back(Rows.load(Float, B.CreatePtrAdd(First, Last), Mask));
    for (unsigned Column : seq(T.Columns)) {
      Value *OfB = Rows.splat(Trailer(Column, Float, 0));
      for (unsigned I : seq(Height)) {
        Value *&Total = Totals[Column * Height + I];
        Value *Sum = B.CreateSIToFP(Sums[Column * Height + I], Rows.of(Float));
        Total = B.CreateIntrinsic(Total->getType(), Intrinsic::fmuladd,
                                  {B.CreateFMul(Sum, OfB), Scales[I], Total});
      }
    }
    Block = B.CreateNUWAdd(Block, P.index(1));
    return B.CreateICmpNE(Block, Blocks);
  });
  return Totals;
}

Vectors Stepper::sum(const Tile &T, const Sliver &From) const {
  if (W.Op.isScaled())
    return sumBlocks(T, From);
  Type *Word = W.Mul.Sum;
  Vectors Starts(T.Columns, Constant::getNullValue(Rows.of(Word)));
  if (From.Starts)
    for (auto [Column, Start] : enumerate(Starts))
      Start = Rows.splat(
          B.CreateLoad(Word, Rows.word(From.Starts, P.index(Column))));
  return sumSteps(T, From, {P.index(0), P.index(0)}, P.Steps, Starts);
}

} // namespace tessera::matrix
