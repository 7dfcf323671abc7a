//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The loads and shuffles that turn the rows of a transposed A.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/RowReader.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace PatternMatch;

namespace tessera::matrix {

/// Back ends convert 16-bit floats even to move them, so they move as integers.
static Value *movable(Builder &B, Value *V) {
  Type *T = V->getType();
  return T->getScalarType()->is16bitFPTy()
             ? B.CreateBitCast(V, T->getWithNewType(B.getInt16Ty()))
             : V;
}

static Value *withElements(Builder &B, Value *V, Type *Element) {
  return B.CreateBitCast(V, V->getType()->getWithNewType(Element));
}

Value *RowReader::loadRun(const CellVector &L) {
  if (all_of(L, [](Cell C) { return C.isHole(); }))
    return PoisonValue::get(FixedVectorType::get(A.element(), L.size()));
  return A.readRaw(At, L, Reach::Ahead);
}

/// Loads \p L, which is runs of \p Run elements, in the form that is shuffled.
Value *RowReader::loadRuns(const CellVector &L, unsigned Run) {
  auto Finish = [&](Value *V) {
    return movable(B, Form.WidensLate ? V
                                      : A.fit(withElements(B, V, A.element())));
  };
  unsigned Bits = A.element()->getScalarSizeInBits();
  if (!Tree.shared().Target.Unit.HasSeparateAdders || A.length() > 2 ||
      L.size() != 2 * Run || Run * Bits != SegmentBits || L[0].isHole() ||
      L[Run].isHole())
    return Finish(loadRun(L));

  // On Zen an insertion takes a multiplier's turn, even from memory. A
  // broadcast and a blend do not, but the back end would make an insertion of
  // them.
  auto Load = [&](unsigned First) {
    Value *V = loadRun(CellVector(ArrayRef(L).slice(First, Run)));
    // A hole would poison the whole word that the fence sees.
    bool IsWhole =
        Bits >= 32 ||
        match(V, m_CombineOr(m_Load(m_Value()), m_BitCast(m_Load(m_Value()))));
    return IsWhole ? movable(B, V) : B.CreateFreeze(movable(B, V));
  };
  Value *Low = fence(B, slice(B, Load(0), 0, Run, 2 * Run));
  Value *High = fence(B, repeat(B, Load(Run), 2 * Run));
  SmallVector<int> Mask;
  for (unsigned I : seq(2 * Run))
    Mask.push_back(I < Run ? I : 2 * Run + I);
  return Finish(B.CreateShuffleVector(Low, High, Mask));
}

/// Widens the low or the high half of each \p Side integers or bf16.
Value *RowReader::widen(Value *Narrow, bool IsHigh, unsigned Side) {
  Value *Zero = Constant::getNullValue(Narrow->getType());
  unsigned Bits = Narrow->getType()->getScalarSizeInBits();
  Type *Wide = FixedVectorType::get(B.getIntNTy(2 * Bits), widthOf(Narrow) / 2);
  bool IsInteger = Mul.Operand->isIntegerTy();
  if (IsInteger && !A.isSigned())
    return B.CreateBitCast(zipWords(B, Narrow, Zero, IsHigh, 1, Side), Wide);
  Value *Top =
      B.CreateBitCast(zipWords(B, Zero, Narrow, IsHigh, 1, Side), Wide);
  return IsInteger ? B.CreateAShr(Top, Bits) : Top;
}

Vectors RowReader::readSquares(const CellVector &Sums, unsigned First) {
  unsigned Terms = Form.Spread * Mul.depth(), Run = Form.Group * Terms;
  unsigned Count = Form.Group >> Form.WidensLate, Side = Count * Form.Spread;
  // A last vector may be narrower than one square.
  CellVector Rows = padded(Sums, Side);
  Vectors Block;
  for (unsigned Index : seq(Count)) {
    CellVector L;
    for (unsigned Square = 0; Square < Rows.size(); Square += Side) {
      Cell Sum = Rows[Square + Index * Form.Spread];
      for (unsigned Term : seq(First, First + Run))
        L.push_back(Sum.isHole() || Term >= A.terms() ? Cell()
                                                      : Cell{Sum.Row, Term});
    }
    Block.push_back(loadRuns(L, Run));
  }
  transposeWords(B, Block, Terms, Run);
  unsigned Width = Sums.size() * Mul.depth();
  return map_to_vector(seq(Form.Group), [&](unsigned Step) {
    Value *V =
        Form.WidensLate ? widen(Block[Step / 2], Step % 2, Run) : Block[Step];
    return slice(B, V, 0, Width, Width);
  });
}

Vectors RowReader::readFlat(const CellVector &Sums) {
  unsigned K = A.terms(), Depth = Mul.depth(), Terms = Form.Spread * Depth;
  unsigned Span = std::min<unsigned>(Form.FlatLoad, Sums.size()),
           Run = Span * Depth, Width = Sums.size() * Depth;
  // The rows of each span of sums follow each other in memory. They are cut
  // into runs, each of which goes to that span of another vector.
  Layout Sources;
  SmallVector<unsigned> Top;
  for (unsigned First = 0; First < Sums.size(); First += Span) {
    unsigned Lowest = ~0U, End = 0;
    for (Cell Sum : ArrayRef(Sums).slice(First, Span)) {
      Lowest = std::min(Lowest, Sum.Row);
      End = Sum.isHole() ? End : std::max(End, Sum.Row + 1);
    }
    Top.push_back(Lowest);
    for (unsigned I : seq(End ? (End - Lowest) * K : 0)) {
      if (I / Run == Sources.size())
        Sources.emplace_back(Width);
      Sources[I / Run][First * Depth + I % Run] = {Lowest + I / K, I % K};
    }
  }
  Vectors Loaded = map_to_vector(
      Sources, [&](const CellVector &L) { return loadRuns(L, Run); });

  Vectors Result;
  for (unsigned First = 0; First < K; First += Terms) {
    SmallVector<Pick> Picks(Width);
    for (auto [Position, P] : enumerate(Picks)) {
      Cell Sum = Sums[Position / Depth];
      unsigned Term = First + Position % Terms, Which = Position / Run;
      if (Sum.isHole() || Term >= K)
        continue;
      unsigned I = (Sum.Row - Top[Which]) * K + Term;
      P = {Loaded[I / Run], Which * Run + I % Run};
    }
    Result.push_back(gather(B, Picks));
  }
  return Result;
}

Vectors RowReader::read(const CellVector &Sums, unsigned First) {
  Vectors Result = Form.FlatLoad ? readFlat(Sums) : readSquares(Sums, First);
  for (Value *&V : Result)
    V = withElements(B, Mul.Dot ? V : Tree.quiet(V, Sums), Mul.Operand);
  return Result;
}

} // namespace tessera::matrix
