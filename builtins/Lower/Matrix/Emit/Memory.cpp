//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the loads and stores that cover a vector's cells.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Memory.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Back ends convert 16-bit floats even to move them, so they move as integers.
FixedVectorType *movedAs(const View &V, unsigned Width) {
  Type *T = V.Element;
  return FixedVectorType::get(
      T->is16bitFPTy() ? Type::getInt16Ty(T->getContext()) : T, Width);
}

Align alignmentOf(const View &V) {
  return commonAlignment(V.Alignment, V.elementBytes());
}

Value *firstLanes(Builder &B, unsigned Count, unsigned Width) {
  return ConstantVector::get(
      map_to_vector(seq(Width), [&](unsigned I) -> Constant * {
        return B.getInt1(I < Count);
      }));
}

/// Whether all of memory between two elements belongs to the matrix.
bool areJoined(const View &V, unsigned First, unsigned Last) {
  return V.isDense() || First / V.Size.Rows == Last / V.Size.Rows;
}

} // namespace

Value *&Memory::remembered(const View &V, Origin At, Cell First,
                           unsigned Count) {
  return Known[{B.GetInsertBlock(), V.Pointer, V.Stride, V.Element, V.Size.Rows,
                At.Row.Value, At.Column.Value, First.Row, First.Column, Count}];
}

Value *Memory::stride(const View &V) {
  Type *Index =
      B.GetInsertBlock()->getDataLayout().getIndexType(V.Pointer->getType());
  return V.Stride ? B.CreateZExtOrTrunc(V.Stride, Index)
                  : ConstantInt::get(Index, V.Size.Rows);
}

std::pair<Value *, Value *> Memory::bounds(const View &V) {
  unsigned Last = V.Size.Columns - 1;
  Value *End = address(V, {}, {V.Size.Rows, Last});
  if (!V.mayDescend())
    return {V.Pointer, End};
  Value *Descends = B.CreateIsNeg(stride(V));
  Value *LastColumn = address(V, {}, {0, Last});
  Value *EndOfFirst = address(V, {}, {V.Size.Rows, 0});
  Value *Lowest = B.CreateSelect(Descends, LastColumn, V.Pointer);
  return {Lowest, B.CreateSelect(Descends, EndOfFirst, End)};
}

Value *Memory::address(const View &V, Origin At, Cell First) {
  Value *&Result = remembered(V, At, First, 0);
  if (Result)
    return Result;
  Value *Stride = stride(V);
  Type *Index = Stride->getType();
  Type *Step = ArrayType::get(B.getInt8Ty(), V.elementBytes());
  auto Advance = [&](Value *Pointer, Value *Elements) {
    return B.CreateGEP(Step, Pointer, B.CreateZExtOrTrunc(Elements, Index));
  };
  auto Columns = [&](Value *Count) {
    return B.CreateMul(B.CreateZExtOrTrunc(Count, Index), Stride);
  };
  // The constant part of the offset is added last, so that the back end can
  // fold it into the instruction's address.
  if (First.Row)
    return Result = Advance(address(V, At, {0, First.Column}),
                            ConstantInt::get(Index, First.Row));
  if (First.Column)
    return Result = Advance(address(V, At, {0, 0}),
                            Columns(ConstantInt::get(Index, First.Column)));
  Result = V.Pointer;
  if (At.Row.Value)
    Result = Advance(Result, At.Row.Value);
  if (At.Column.Value)
    Result = Advance(Result, Columns(At.Column.Value));
  return Result;
}

bool Memory::shouldMask(const View &V, unsigned Count, Reach How) const {
  // Two plain accesses let a store pass its value to a load; masks do not.
  return Unit.HasMasks && !V.IsVolatile &&
         (How != Reach::Exact ? popcount(Count) > 1
                              : popcount(Count) > 2 && !AvoidsMasks);
}

Value *Memory::loadRun(const View &V, Origin At, Cell First, unsigned Count) {
  Value *&Result = remembered(V, At, First, Count);
  if (Result)
    return Result;
  unsigned Width = bit_ceil(Count);
  FixedVectorType *T = movedAs(V, Width);
  Value *Address = address(V, At, First);
  if (Count != Width)
    return Result = B.CreateMaskedLoad(T, Address, alignmentOf(V),
                                       firstLanes(B, Count, Width),
                                       Constant::getNullValue(T));
  Result = B.CreateAlignedLoad(Count == 1 ? T->getElementType() : T, Address,
                               alignmentOf(V), V.IsVolatile);
  if (Count == 1)
    Result = B.CreateInsertElement(T, Result, uint64_t(0));
  return Result;
}

/// The elements to load, to get at least the first of those that are needed. It
/// is best if they are \p Wanted in number.
Memory::Run Memory::chooseLoad(const View &V, Origin At, Run Needed,
                               unsigned Wanted, bool IsSparse,
                               Reach How) const {
  if (How != Reach::Exact && V.isDense() && !V.IsVolatile) {
    unsigned Size =
        V.Size.size() - Cell{At.Row.Max, At.Column.Max}.indexIn(V.Size);
    unsigned Width = Unit.width(V.Element);
    // Scattered cells of a tiny matrix come from a few loads that all share.
    if (IsSparse && At.isConstant() && Size <= 4 * Width) {
      unsigned First = alignDown(Needed.First, Width);
      unsigned Count = std::min(Width, Size - First);
      if (isPowerOf2_32(Count) || shouldMask(V, Count, Reach::Exact))
        return {First, Count};
      for (unsigned Part; Part = bit_floor(Count), true;
           First += Part, Count -= Part)
        if (Needed.First < First + Part)
          return {First, Part};
    }
    unsigned Least = bit_ceil(Needed.Count), End = Needed.First + Needed.Count;
    for (unsigned Count : {Wanted, Least})
      if (Needed.First + Count <= Size)
        return {Needed.First, Count};
    // At the end of the matrix, one load that starts earlier and a shuffle take
    // less time than merging small pieces.
    if (End >= Least && !shouldMask(V, Needed.Count, How) &&
        (How == Reach::Ahead || V.elementBytes() < 4))
      return {End - Least, Least};
  }
  return shouldMask(V, Needed.Count, How)
             ? Needed
             : Run{Needed.First, bit_floor(Needed.Count)};
}

Value *Memory::load(const View &From, Origin At, const CellVector &L,
                    Reach How) {
  SmallVector<unsigned> Needed;
  for (Cell C : L)
    if (!C.isHole())
      Needed.push_back(C.indexIn(From.Size));
  sort(Needed);
  Needed.erase(llvm::unique(Needed), Needed.end());
  bool IsSparse =
      How == Reach::Wide && Needed.back() - Needed.front() >= 2 * Needed.size();

  SmallVector<Pick> Picks(L.size());
  for (ArrayRef<unsigned> Rest = Needed; !Rest.empty();) {
    unsigned First = Rest.front(), Count = 1;
    while (Count < Rest.size() && Rest[Count] == First + Count &&
           areJoined(From, First, First + Count))
      ++Count;
    // Filling the holes behind a run saves widening its vector.
    unsigned Wanted = bit_ceil(Count);
    if (How == Reach::Ahead)
      Wanted = std::max(
          Wanted,
          std::min<unsigned>(L.size(), SegmentBits / 8 / From.elementBytes()));
    Run R = chooseLoad(From, At, {First, Count}, Wanted, IsSparse, How);
    Value *Vector = loadRun(From, At, Cell::at(R.First, From.Size), R.Count);
    for (auto [C, P] : zip(L, Picks))
      if (unsigned Position = C.indexIn(From.Size) - R.First;
          !C.isHole() && !P.Vector && Position < R.Count)
        P = {Vector, Position};
    Rest = Rest.drop_while([&](unsigned I) { return I < R.First + R.Count; });
  }
  return B.CreateBitCast(gather(B, Picks),
                         FixedVectorType::get(From.Element, L.size()));
}

SmallVector<Memory::Run> Memory::runs(const View &To,
                                      const CellVector &L) const {
  SmallVector<Run> Result;
  for (unsigned Position = 0, Count; Position < L.size(); Position += Count) {
    Count = 1;
    if (L[Position].isHole())
      continue;
    unsigned First = L[Position].indexIn(To.Size);
    while (Position + Count < L.size() && !L[Position + Count].isHole() &&
           L[Position + Count].indexIn(To.Size) == First + Count &&
           areJoined(To, First, First + Count))
      ++Count;
    if (!shouldMask(To, Count, Reach::Exact))
      Count = bit_floor(Count);
    Result.push_back({Position, Count});
  }
  return Result;
}

void Memory::store(const View &To, Origin At, const CellVector &L,
                   Value *Vector) {
  Vector = B.CreateBitCast(Vector, movedAs(To, L.size()));
  for (auto [First, Count] : runs(To, L)) {
    unsigned Width = bit_ceil(Count);
    Value *Address = address(To, At, L[First]);
    Value *Part = Count == 1 ? B.CreateExtractElement(Vector, First)
                             : slice(B, Vector, First, Count, Width);
    if (Count == Width)
      B.CreateAlignedStore(Part, Address, alignmentOf(To), To.IsVolatile);
    else
      B.CreateMaskedStore(Part, Address, alignmentOf(To),
                          firstLanes(B, Count, Width));
  }
}

} // namespace tessera::matrix
