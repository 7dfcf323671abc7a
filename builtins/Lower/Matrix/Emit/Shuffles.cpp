//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds the shuffles between layouts.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Shuffles.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace tessera::matrix {

Value *slice(Builder &B, Value *V, unsigned First, unsigned Count,
             unsigned Width) {
  if (First == 0 && Width == widthOf(V))
    return V;
  return B.CreateShuffleVector(
      V, createSequentialMask(First, Count, Width - Count));
}

Value *repeat(Builder &B, Value *V, unsigned Width) {
  unsigned Period = widthOf(V),
           Bits = Period * V->getType()->getScalarSizeInBits();
  if (Period == Width)
    return V;
  if (Period == 1)
    return B.CreateVectorSplat(Width, B.CreateExtractElement(V, uint64_t(0)));
  // The back ends broadcast straight from memory only if the repeated part is
  // one scalar.
  if (Period < Width && (Bits == 32 || Bits == 64)) {
    bool IsFloat = V->getType()->getScalarType()->isFloatTy();
    Value *Scalar =
        B.CreateBitCast(V, IsFloat ? B.getDoubleTy() : B.getIntNTy(Bits));
    return B.CreateBitCast(
        B.CreateVectorSplat(Width / Period, Scalar),
        FixedVectorType::get(V->getType()->getScalarType(), Width));
  }
  return B.CreateShuffleVector(
      V,
      map_to_vector(seq(Width), [&](unsigned I) -> int { return I % Period; }));
}

Value *fence(Builder &B, Value *V) {
  Type *T = V->getType();
  unsigned Bits = T->getPrimitiveSizeInBits();
  if (Bits < 32)
    return V;
  Type *Floats = T->getScalarType()->isDoubleTy()
                     ? T
                     : FixedVectorType::get(B.getFloatTy(), Bits / 32);
  return B.CreateBitCast(
      B.CreateArithmeticFence(B.CreateBitCast(V, Floats), Floats), T);
}

Value *splatWord(Builder &B, Value *V, Type *Word, unsigned Index,
                 unsigned Count) {
  Type *Element = V->getType()->getScalarType();
  unsigned Size = Word->getScalarSizeInBits() / Element->getScalarSizeInBits();
  // AArch64's back end finds BFDOT's indexed form only behind a cast from bf16,
  // which it would fold into a load.
  if (Element->isBFloatTy())
    V = B.CreateArithmeticFence(V, V->getType());
  Value *Words =
      B.CreateBitCast(V, FixedVectorType::get(Word, widthOf(V) / Size));
  return B.CreateBitCast(
      B.CreateShuffleVector(Words, SmallVector<int>(Count, Index)),
      FixedVectorType::get(Element, Count * Size));
}

namespace {

/// The mask that takes \p Picks from \p Sources laid end to end, \p Width
/// positions to each.
SmallVector<int> maskFor(ArrayRef<Pick> Picks, ArrayRef<Value *> Sources,
                         unsigned Width) {
  return map_to_vector(Picks, [&](Pick P) -> int {
    const auto *Found = find(Sources, P.Vector);
    return Found == Sources.end()
               ? PoisonMaskElem
               : (Found - Sources.begin()) * Width + P.Position;
  });
}

Value *shuffle(Builder &B, Value *V, ArrayRef<int> Mask) {
  bool IsIdentity = Mask.size() == widthOf(V) &&
                    ShuffleVectorInst::isIdentityMask(Mask, Mask.size());
  return IsIdentity ? V : B.CreateShuffleVector(V, Mask);
}

/// Puts the positions that \p Picks takes from \p Source into \p Result.
Value *blend(Builder &B, Value *Result, ArrayRef<Pick> Picks, Value *Source) {
  SmallVector<int> Mask = createSequentialMask(0, Picks.size(), 0);
  for (auto [Position, P] : enumerate(Picks))
    if (P.Vector == Source)
      Mask[Position] += Picks.size();
  return B.CreateShuffleVector(
      Result, shuffle(B, Source, maskFor(Picks, Source, 0)), Mask);
}

} // namespace

Value *gather(Builder &B, ArrayRef<Pick> Picks) {
  SmallSetVector<Value *, 8> Distinct;
  unsigned Width = 0;
  for (Pick P : Picks)
    if (P.Vector && Distinct.insert(P.Vector))
      Width = std::max(Width, widthOf(P.Vector));
  ArrayRef<Value *> Sources = Distinct.getArrayRef();

  if (Width == 1 && Picks.size() > 1) {
    Value *Result = PoisonValue::get(FixedVectorType::get(
        Sources[0]->getType()->getScalarType(), Picks.size()));
    if (Sources.size() == 1)
      return repeat(B, Sources[0], Picks.size());
    for (auto [Position, P] : enumerate(Picks))
      if (P.Vector)
        Result = B.CreateInsertElement(
            Result, B.CreateExtractElement(P.Vector, uint64_t(0)), Position);
    return Result;
  }
  if (Sources.size() == 1)
    return shuffle(B, Sources[0], maskFor(Picks, Sources, Width));

  auto Widened = [&](Value *V) { return slice(B, V, 0, widthOf(V), Width); };
  if (Sources.size() > 2 && Sources.size() * Width <= 2 * Picks.size())
    return shuffle(B, concatenateVectors(B, map_to_vector(Sources, Widened)),
                   maskFor(Picks, Sources, Width));
  Value *First = Widened(Sources[0]), *Second = Widened(Sources[1]);
  Value *Result = B.CreateShuffleVector(
      First, Second, maskFor(Picks, Sources.take_front(2), Width));
  for (Value *Source : Sources.drop_front(2))
    Result = blend(B, Result, Picks, Source);
  return Result;
}

void transposeSquare(Builder &B, MutableArrayRef<Value *> Block) {
  // Each round swaps one bit of the position with that bit of the vector's
  // index.
  unsigned Size = Block.size();
  for (unsigned Bit = Size / 2; Bit; Bit /= 2) {
    SmallVector<int> Low, High;
    for (unsigned Position : seq(Size)) {
      Low.push_back(Position & Bit ? Size + Position - Bit : Position);
      High.push_back(Low.back() + Bit);
    }
    for (unsigned I : seq(Size)) {
      if (I & Bit)
        continue;
      Value *X = Block[I], *Y = Block[I + Bit];
      Block[I] = B.CreateShuffleVector(X, Y, Low);
      Block[I + Bit] = B.CreateShuffleVector(X, Y, High);
    }
  }
}

Value *zipWords(Builder &B, Value *X, Value *Y, bool IsHigh, unsigned Word,
                unsigned Side) {
  unsigned Width = widthOf(X);
  SmallVector<int> Mask;
  for (unsigned Position : seq(Width)) {
    unsigned Index = Position % Side / Word;
    Mask.push_back(Index % 2 * Width + alignDown(Position, Side) +
                   IsHigh * Side / 2 + Index / 2 * Word + Position % Word);
  }
  return B.CreateShuffleVector(X, Y, Mask);
}

void transposeWords(Builder &B, MutableArrayRef<Value *> Rows, unsigned Word,
                    unsigned Side) {
  // Each round zips the first half of the vectors with the second half.
  unsigned Size = Rows.size();
  for (unsigned Round = 1; Round < Size; Round *= 2) {
    Vectors Zipped;
    for (unsigned I : seq(Size))
      Zipped.push_back(
          zipWords(B, Rows[I / 2], Rows[(Size + I) / 2], I % 2, Word, Side));
    copy(Zipped, Rows.begin());
  }
}

Pieces::Pieces(Value *Flat) {
  for (unsigned Position : seq(widthOf(Flat)))
    Elements.push_back({Flat, Position});
}

void Pieces::add(Value *Vector, const CellVector &L, Extent Size) {
  for (auto [Position, C] : enumerate(L))
    if (!C.isHole())
      Elements[C.indexIn(Size)] = {Vector, static_cast<unsigned>(Position)};
}

Value *Pieces::read(Builder &B, const CellVector &L, Extent Size) const {
  return gather(B, map_to_vector(L, [&](Cell C) {
                  return C.isHole() ? Pick() : Elements[C.indexIn(Size)];
                }));
}

} // namespace tessera::matrix
