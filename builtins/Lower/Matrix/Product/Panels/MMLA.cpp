//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products on panels with Arm's matrix multiply-accumulate, on Neon or SVE.
///
/// In each 128 bits, the instruction takes two rows of A and two columns of B,
/// each as the words of two steps, and adds to four sums. Write r0s1 for row 0
/// at step 1. Two transpositions of pairs bring four rows of a panel into that
/// form:
///
///     r0s0 r1s0 r2s0 r3s0    trn1    r0s0 r0s1 r2s0 r2s1
///     r0s1 r1s1 r2s1 r3s1    trn2    r1s0 r1s1 r3s0 r3s1
///
/// The same two turn their sums back into columns of C. Neither crosses 128
/// bits, so one code serves any length of vector. B is used by more tiles, so
/// each sliver of it is copied into its form once.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Product/Panels/Engines.h"
#include "Lower/Matrix/Product/Panels/Strip.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr unsigned WordBytes = 4, SegmentWords = 4,
                   SegmentBytes = SegmentWords * WordBytes;
/// A tile's strips, and its pairs of columns. Their sums take 24 registers.
constexpr unsigned Strips = 2, MaxPairs = 6;
/// The bytes of two steps in the copy of B, and of a column in the buffer of
/// sums.
constexpr unsigned CopiedSteps = MaxPairs * SegmentBytes,
                   BufferStride = Strips * PanelOp::PanelBytes;

class MMLAEngine {
public:
  MMLAEngine(Builder &B, const PanelProduct &P, const MatrixInstruction &Use,
             bool IsScalable)
      : B(B), P(P), Use(Use), IsScalable(IsScalable),
        IsSwapped(Use.First != P.Op.A), Rows(B, P, SegmentWords, IsScalable),
        Word(P.resultType()),
        CopyOfB(createBuffer(B, PanelOp::MaxSteps / 2 * CopiedSteps)),
        Buffer(createBuffer(B, 2 * MaxPairs * BufferStride)) {}

  void emit();

private:
  /// A strip's first step, the bytes to the next, and the mask to read it with.
  struct Source {
    Value *First, *Step, *Mask;
  };
  using Pair = std::pair<Value *, Value *>;

  Pair transpose(Pair Of, unsigned Bits) const;
  void copyLastStrip();
  void copySliver(Value *First, Value *Count) const;
  Source wholeStrip(Value *Row) const;
  Source anyStrip(Value *Row) const;
  Value *loadSegment(Value *From) const;
  void step(ArrayRef<Source> OfA, Value *Index, bool IsHalf,
            Vectors &Sums) const;
  Vectors sum(ArrayRef<Source> OfA, unsigned Pairs) const;
  void emitMainTile(Value *Row, Value *Column) const;
  void emitOtherTile(Value *Row, Value *Column, Value *Height,
                     Value *Width) const;

  Builder &B;
  const PanelProduct &P;
  const MatrixInstruction &Use;
  bool IsScalable;
  /// Whether the instruction takes B before A.
  bool IsSwapped;
  Strip Rows;
  Type *Word;
  Value *CopyOfB, *Buffer, *LastStrip = nullptr;
};

/// Transposes each 2x2 block of elements of \p Bits that two vectors hold.
MMLAEngine::Pair MMLAEngine::transpose(Pair Of, unsigned Bits) const {
  Type *Given = Of.first->getType();
  unsigned Count = 8 * SegmentBytes / Bits;
  Type *T = VectorType::get(B.getIntNTy(Bits), Count, Given->isScalableTy());
  Value *X = B.CreateBitCast(Of.first, T), *Y = B.CreateBitCast(Of.second, T);
  auto Take = [&](unsigned Odd) {
    if (T->isScalableTy())
      return B.CreateBitCast(
          B.CreateIntrinsic(Odd ? Intrinsic::aarch64_sve_trn2
                                : Intrinsic::aarch64_sve_trn1,
                            {T}, {X, Y}),
          Given);
    auto Mask = map_to_vector(seq(Count), [&](unsigned I) -> int {
      return I % 2 * Count + I / 2 * 2 + Odd;
    });
    return B.CreateBitCast(B.CreateShuffleVector(X, Y, Mask), Given);
  };
  return {Take(0), Take(1)};
}

/// Neon has no masks, so a ragged last strip is read once, into a whole one.
void MMLAEngine::copyLastStrip() {
  LastStrip = createBuffer(B, PanelOp::MaxSteps * SegmentBytes);
  Value *Rest = B.CreateURem(P.M, Rows.length());
  emitIf(B, B.CreateIsNotNull(Rest), [&] {
    Value *From = addressInA(B, P, B.CreateSub(P.M, Rest));
    Value *Mask = Rows.first(Rest);
    forEachIndex(B, P.Steps, [&](Value *Step) {
      Value *Address = B.CreatePtrAdd(From, B.CreateMul(Step, P.StepOfA));
      Rows.store(Rows.load(Word, Address, Mask),
                 B.CreateGEP(Rows.of(Word), LastStrip, Step), nullptr);
    });
  });
}

/// An odd last column is paired with itself, and an odd last step with zeros.
void MMLAEngine::copySliver(Value *First, Value *Count) const {
  Type *Int = B.getInt32Ty(),
       *Segment = FixedVectorType::get(Int, SegmentWords);
  Value *Whole = B.CreateAnd(P.Steps, P.index(-int64_t(SegmentWords)));
  forEachPart(B, Count, P.index(2), [&](Value *Column, Value *Columns) {
    Value *Left = B.CreatePtrAdd(
        P.B, B.CreateMul(B.CreateAdd(First, Column), P.ColumnOfB));
    Value *Right = B.CreatePtrAdd(
        Left, B.CreateMul(B.CreateSub(Columns, P.index(1)), P.ColumnOfB));
    Value *Copy =
        B.CreatePtrAdd(CopyOfB, B.CreateMul(Column, P.index(SegmentBytes / 2)));
    auto Load = [&](Type *T, Value *From, Value *Step) {
      return B.CreateAlignedLoad(T, Rows.word(From, Step), Align());
    };
    auto Target = [&](Value *EvenStep) {
      return B.CreatePtrAdd(Copy,
                            B.CreateMul(EvenStep, P.index(CopiedSteps / 2)));
    };
    emitIf(B, B.CreateIsNotNull(Whole), [&] {
      forEachPart(B, Whole, P.index(SegmentWords), [&](Value *Step, Value *) {
        auto [Low, High] = transpose(
            {Load(Segment, Left, Step), Load(Segment, Right, Step)}, 64);
        B.CreateStore(Low, Target(Step));
        B.CreateStore(High, B.CreatePtrAdd(Target(Step), P.index(CopiedSteps)));
      });
    });
    emitIf(B, B.CreateICmpNE(Whole, P.Steps), [&] {
      forEachIndex(B, B.CreateSub(P.Steps, Whole), [&](Value *Index) {
        Value *Step = B.CreateAdd(Whole, Index);
        Value *Odd = B.CreateAnd(Step, 1), *To = Target(B.CreateXor(Step, Odd));
        for (Value *From : {Left, Right}) {
          B.CreateStore(B.getInt32(0), Rows.word(To, P.index(1)));
          B.CreateStore(Load(Int, From, Step), Rows.word(To, Odd));
          To = Rows.word(To, P.index(2));
        }
      });
    });
  });
}

MMLAEngine::Source MMLAEngine::wholeStrip(Value *Row) const {
  return {addressInA(B, P, Row), P.StepOfA, Rows.whole()};
}

/// The strip at \p Row, which may be ragged. If it lies beyond the matrix, its
/// sums mean nothing.
MMLAEngine::Source MMLAEngine::anyStrip(Value *Row) const {
  Value *Rest = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, P.M, Row);
  if (IsScalable)
    return {addressInA(B, P, Row), P.StepOfA, Rows.first(Rest)};
  Value *IsWhole = B.CreateICmpUGE(Rest, Rows.length());
  return {B.CreateSelect(IsWhole, addressInA(B, P, Row), LastStrip),
          B.CreateSelect(IsWhole, P.StepOfA, P.index(SegmentBytes)), nullptr};
}

/// Four words, repeated to fill a vector.
Value *MMLAEngine::loadSegment(Value *From) const {
  if (!IsScalable)
    return Rows.load(Word, From, nullptr);
  return B.CreateIntrinsic(
      Intrinsic::aarch64_sve_ld1rq, {Rows.of(Word)},
      {Constant::getAllOnesValue(Rows.of(B.getInt1Ty())), From});
}

/// Adds pair \p Index of steps to \p Sums; only its first if it \p IsHalf.
void MMLAEngine::step(ArrayRef<Source> OfA, Value *Index, bool IsHalf,
                      Vectors &Sums) const {
  Type *T = Rows.of(Word);
  Type *Operand = VectorType::get(typeOf(P.Op.A, B.getContext()),
                                  SegmentWords * P.Op.depth(), IsScalable);
  Vectors A;
  for (auto [First, Step, Mask] : OfA) {
    Value *Even =
        B.CreatePtrAdd(First, B.CreateMul(Index, B.CreateShl(Step, 1)));
    auto [Low, High] =
        transpose({Rows.load(Word, Even, Mask),
                   IsHalf ? Constant::getNullValue(T)
                          : Rows.load(Word, B.CreatePtrAdd(Even, Step), Mask)},
                  32);
    A.append({B.CreateBitCast(Low, Operand), B.CreateBitCast(High, Operand)});
  }
  Value *OfB =
      B.CreatePtrAdd(CopyOfB, B.CreateMul(Index, P.index(CopiedSteps)));
  for (unsigned Which : seq<unsigned>(Sums.size() / A.size())) {
    Value *Y = B.CreateBitCast(
        loadSegment(B.CreatePtrAdd(OfB, P.index(Which * SegmentBytes))),
        Operand);
    for (auto [I, X] : enumerate(A)) {
      Value *&Sum = Sums[Which * A.size() + I];
      Sum = B.CreateIntrinsic(T, IsScalable ? Use.Scalable : Use.Intrinsic,
                              {Sum, IsSwapped ? Y : X, IsSwapped ? X : Y});
    }
  }
}

/// The sums of a tile, column by column.
Vectors MMLAEngine::sum(ArrayRef<Source> OfA, unsigned Pairs) const {
  Vectors Sums(2 * Strips * Pairs, Constant::getNullValue(Rows.of(Word)));
  Value *Trips = B.CreateLShr(P.Steps, 1);
  emitIf(B, B.CreateIsNotNull(B.CreateAnd(P.Steps, 1)), Sums,
         [&] { step(OfA, Trips, /*IsHalf=*/true, Sums); });
  emitIf(B, B.CreateIsNotNull(Trips), Sums, [&] {
    emitLoop(B, P.index(0), Sums, [&](Value *&Index) {
      step(OfA, Index, /*IsHalf=*/false, Sums);
      Index = B.CreateNUWAdd(Index, P.index(1));
      return B.CreateICmpNE(Index, Trips);
    });
  });

  Vectors Columns(Sums.size());
  for (unsigned Which : seq(Pairs)) {
    for (unsigned I : seq(Strips)) {
      unsigned First = 2 * Strips * Which;
      Pair Both = transpose({Sums[First + 2 * I], Sums[First + 2 * I + 1]}, 32);
      // With B first, each vector now has two rows of both columns.
      std::tie(Columns[First + I], Columns[First + Strips + I]) =
          IsSwapped ? transpose(Both, 64) : Both;
    }
  }
  return Columns;
}

void MMLAEngine::emitMainTile(Value *Row, Value *Column) const {
  Value *Below = B.CreateNUWAdd(Row, Rows.length());
  Vectors Sums = sum({wholeStrip(Row), wholeStrip(Below)}, MaxPairs);
  Vectors To;
  for (Value *OfC = addressInC(B, P, Row, Column); To.size() < Sums.size();
       OfC = B.CreatePtrAdd(OfC, P.ColumnOfC))
    To.append({OfC, Rows.word(OfC, Rows.length())});
  Rows.finish(Sums, To, Rows.whole());
}

/// To keep them short, these tiles leave their sums in a buffer.
void MMLAEngine::emitOtherTile(Value *Row, Value *Column, Value *Height,
                               Value *Width) const {
  Source OfA[] = {anyStrip(Row), anyStrip(B.CreateNUWAdd(Row, Rows.length()))};
  Value *LastPair = B.CreateLShr(B.CreateSub(Width, P.index(1)), 1);
  emitSwitch(B, LastPair, MaxPairs, {}, [&](unsigned Case) {
    Vectors Sums = sum(OfA, Case + 1);
    for (auto [I, Sum] : enumerate(Sums)) {
      Value *To = B.CreatePtrAdd(Buffer, P.index(I / Strips * BufferStride));
      Rows.store(Sum, Rows.word(To, Rows.length(I % Strips)), Rows.whole());
    }
  });
  Rows.finishBuffer(Buffer, P.index(BufferStride),
                    addressInC(B, P, Row, Column), Height, Width);
}

void MMLAEngine::emit() {
  if (!IsScalable)
    copyLastStrip();
  Value *Tallest = Rows.length(Strips), *Widest = P.index(2 * MaxPairs);
  forEachPart(B, P.N, Widest, [&](Value *Column, Value *Width) {
    copySliver(Column, Width);
    forEachPart(B, P.M, Tallest, [&](Value *Row, Value *Height) {
      Value *IsMain = B.CreateAnd(B.CreateICmpEQ(Height, Tallest),
                                  B.CreateICmpEQ(Width, Widest));
      emitSwitch(B, IsMain, 2, {}, [&](unsigned Holds) {
        Holds ? emitMainTile(Row, Column)
              : emitOtherTile(Row, Column, Height, Width);
      });
    });
  });
}

} // namespace

void emitOnMMLA(Builder &B, const PanelProduct &P, const MatrixInstruction &Use,
                const VectorUnit &Unit) {
  MMLAEngine(B, P, Use, Unit.IsScalable).emit();
}

} // namespace tessera::matrix
