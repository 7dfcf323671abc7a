//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Layouts of matrices in vectors, and the shuffles between them.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Lanes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace tessera::matrix {

Lanes padded(Lanes L, unsigned MinWidth) {
  L.resize(std::max<unsigned>(bit_ceil(L.size()), MinWidth));
  return L;
}

Layout cut(ArrayRef<Cell> Cells, unsigned Width, unsigned MinWidth) {
  Layout Result;
  for (unsigned First = 0; First < Cells.size(); First += Width)
    Result.push_back(
        padded(Lanes(Cells.drop_front(First).take_front(Width)), MinWidth));
  return Result;
}

Layout columnLayout(Cell First, Extent Size, unsigned Width,
                    unsigned MinWidth) {
  Layout Result;
  for (unsigned Column : seq(Size.Columns)) {
    Lanes Cells;
    for (unsigned Row : seq(Size.Rows))
      Cells.push_back({First.Row + Row, First.Column + Column});
    append_range(Result, cut(Cells, Width, MinWidth));
  }
  return Result;
}

Layout denseLayout(Extent Size, unsigned Width) {
  Lanes Cells;
  for (unsigned Index : seq(Size.size()))
    Cells.push_back(Cell::at(Index, Size));
  return cut(Cells, Width);
}

bool sharesVectors(Extent Size, unsigned Width) {
  return Size.Rows < Width && isPowerOf2_32(Size.Rows);
}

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
  // As one scalar, the back ends find their broadcast from memory.
  if (Bits == 32 || Bits == 64) {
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

namespace {

/// The mask that takes \p Picks from \p Sources laid end to end, \p Width lanes
/// to each.
SmallVector<int> maskFor(ArrayRef<Pick> Picks, ArrayRef<Value *> Sources,
                         unsigned Width) {
  return map_to_vector(Picks, [&](Pick P) -> int {
    const auto *Found = find(Sources, P.Vector);
    return Found == Sources.end() ? PoisonMaskElem
                                  : (Found - Sources.begin()) * Width + P.Lane;
  });
}

Value *shuffle(Builder &B, Value *V, ArrayRef<int> Mask) {
  bool IsIdentity = Mask.size() == widthOf(V) &&
                    ShuffleVectorInst::isIdentityMask(Mask, Mask.size());
  return IsIdentity ? V : B.CreateShuffleVector(V, Mask);
}

/// Puts the lanes that \p Picks takes from \p Source into \p Result.
Value *blend(Builder &B, Value *Result, ArrayRef<Pick> Picks, Value *Source) {
  SmallVector<int> Mask = createSequentialMask(0, Picks.size(), 0);
  for (auto [Lane, P] : enumerate(Picks))
    if (P.Vector == Source)
      Mask[Lane] += Picks.size();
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
    for (auto [Lane, P] : enumerate(Picks))
      if (P.Vector)
        Result = B.CreateInsertElement(
            Result, B.CreateExtractElement(P.Vector, uint64_t(0)), Lane);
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
  // Each round swaps one bit of the lane with that bit of the vector's index.
  unsigned Size = Block.size();
  for (unsigned Bit = Size / 2; Bit; Bit /= 2) {
    SmallVector<int> Low, High;
    for (unsigned Lane : seq(Size)) {
      Low.push_back(Lane & Bit ? Size + Lane - Bit : Lane);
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

Pieces::Pieces(Value *Flat) {
  for (unsigned Lane : seq(widthOf(Flat)))
    Elements.push_back({Flat, Lane});
}

void Pieces::add(Value *Vector, const Lanes &L, Extent Size) {
  for (auto [Lane, C] : enumerate(L))
    if (!C.isHole())
      Elements[C.indexIn(Size)] = {Vector, static_cast<unsigned>(Lane)};
}

Value *Pieces::read(Builder &B, const Lanes &L, Extent Size) const {
  return gather(B, map_to_vector(L, [&](Cell C) {
                  return C.isHole() ? Pick() : Elements[C.indexIn(Size)];
                }));
}

} // namespace tessera::matrix
