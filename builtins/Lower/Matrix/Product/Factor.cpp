//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Widens, biases and pads the operands of a product.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Factor.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tessera::matrix {

/// Converts _Float16 to float in integer arithmetic.
static Value *widenHalves(Builder &B, Value *Halves) {
  Type *T = Halves->getType(), *Words = T->getWithNewType(B.getInt32Ty()),
       *Floats = T->getWithNewType(B.getFloatTy());
  auto Word = [&](unsigned Bits) { return ConstantInt::get(Words, Bits); };
  Value *Bits = B.CreateZExt(
      B.CreateBitCast(Halves, T->getWithNewType(B.getInt16Ty())), Words);
  Value *Magnitude = B.CreateAnd(Bits, 0x7fff);
  // The exponent's bias grows by 112; infinity and NaN keep the top exponent.
  Value *Rebias = B.CreateSelect(B.CreateICmpSLT(Magnitude, Word(0x7c00)),
                                 Word(112 << 23), Word(224 << 23));
  Value *Normal = B.CreateAdd(B.CreateShl(Magnitude, 13), Rebias);
  Value *Subnormal = B.CreateFMul(B.CreateSIToFP(Magnitude, Floats),
                                  ConstantFP::get(Floats, 0x1p-24));
  Value *Result = B.CreateSelect(B.CreateICmpSLT(Magnitude, Word(0x400)),
                                 B.CreateBitCast(Subnormal, Words), Normal);
  return B.CreateBitCast(
      B.CreateOr(Result, B.CreateShl(B.CreateAnd(Bits, 0x8000), 16)), Floats);
}

Factor::Factor(Reader &Tree, const Product &P, const Multiplier &Mul,
               Side Which, std::optional<Window> Within)
    : Tree(Tree), Mul(Mul), Which(Which), Matrix(Which == Left ? *P.A : *P.B),
      Size(Which == Left ? P.extentOfA() : P.extentOfB()), Within(Within),
      IsSigned(Which == Left ? P.IsASigned : P.IsBSigned),
      IsBiased(Which == Left ? Mul.IsABiased : Mul.IsBBiased) {}

bool Factor::isComputed() const {
  return IsBiased || Matrix->getType()->getScalarType() != Mul.Operand ||
         Tree.contains(Matrix, [](Instruction *I) {
           return !matchLoad(I) && !matchTranspose(I);
         });
}

bool Factor::isDense() const {
  return (!Within || Within->Size == Size) &&
         !Tree.contains(Matrix, [](Instruction *I) {
           std::optional<View> From = matchLoad(I);
           return From && !From->isDense();
         });
}

bool Factor::isTransposed() const {
  // A vector lies in memory as its transpose does.
  if ((Size.Rows == 1 || Size.Columns == 1) && isDense())
    return false;
  return Tree.contains(
      Matrix, [](Instruction *I) { return matchTranspose(I).has_value(); });
}

bool Factor::isStrided() const {
  return Tree.contains(Matrix, [](Instruction *I) {
    std::optional<View> From = matchLoad(I);
    return From && From->Stride && !isa<Constant>(From->Stride);
  });
}

Value *Factor::fit(Value *Vector) {
  Builder &B = Tree.builder();
  if (Vector->getType()->getScalarType()->isHalfTy() &&
      Mul.Operand->isFloatTy() && !Tree.shared().Target.Unit.ConvertsHalves)
    return widenHalves(B, Vector);
  Vector = convert(B, Vector, Mul.Operand, IsSigned);
  return IsBiased ? B.CreateXor(Vector, Mul.bias(widthOf(Vector))) : Vector;
}

void Factor::prepare() {
  View To{createTemporary(Tree.builder(), preparedBytes(), CacheLine),
          Mul.Operand, Size, nullptr, CacheLine};
  Tree.readAll(
      Matrix, Size, /*IsDense=*/true, Mul.Operand,
      [&](const Window &W, const Layout &L, const Vectors &Values) {
        for (auto [Cells, Vector] : zip(L, Values))
          Tree.memory().store(To.as(W.Size), W.At, Cells,
                              fit(Tree.quiet(Vector, Cells)));
      },
      Within ? &*Within : nullptr);
  Prepared = To;
}

void Factor::release() {
  if (Prepared)
    Tree.builder().CreateLifetimeEnd(Prepared->Pointer);
  Prepared.reset();
}

Value *Factor::load(Origin At, const CellVector &L, Reach How) {
  if (all_of(L, [](Cell C) { return C.isHole(); }))
    return PoisonValue::get(FixedVectorType::get(Mul.Operand, L.size()));
  if (Prepared)
    return Tree.quiet(Tree.memory().load(*Prepared, At, L, How), L);
  Window W = Tree.inside(Within.value_or(Window{Size, {}}), At);
  W.How = How;
  return fit(Tree.quiet(Tree.readOne(Matrix, W, L), L));
}

Value *Factor::read(Origin At, CellVector L) {
  SmallVector<unsigned> Terms;
  for (Cell &C : L) {
    Terms.push_back(C.isHole() ? 0 : Which == Left ? C.Column : C.Row);
    if (Terms.back() >= terms())
      C = {};
  }
  if (all_of(L, [](Cell C) { return C.isHole(); }))
    return padding(L.size());
  return cancel(load(At, L, Reach::Wide), Terms);
}

Value *Factor::cancel(Value *Vector, ArrayRef<unsigned> Terms) {
  if (*max_element(Terms) < terms())
    return Vector;
  unsigned Width = widthOf(Vector);
  SmallVector<int> Mask;
  for (unsigned I : seq(Width))
    Mask.push_back(Terms[I % Terms.size()] < terms() ? I : Width + I);
  return Tree.builder().CreateShuffleVector(Vector, padding(Width), Mask);
}

/// Loads \p L, which has a run of elements for each \p Positions sums.
Value *Factor::loadSegments(Origin At, const CellVector &L,
                            unsigned Positions) {
  unsigned Half = L.size() / 2;
  if (!Tree.shared().Target.Unit.HasSeparateAdders || isComputed() ||
      Positions * Mul.depth() != Half || L[0].isHole() || L[Half].isHole() ||
      Half * Mul.Operand->getScalarSizeInBits() != SegmentBits)
    return load(At, L, Reach::Ahead);
  // On Zen an insertion takes a multiplier's turn, even from memory. A
  // broadcast and a blend do not, but the back end would make an insertion of
  // them.
  Builder &B = Tree.builder();
  auto Load = [&](unsigned First) {
    return B.CreateBitCast(
        load(At, CellVector(ArrayRef(L).slice(First, Half)), Reach::Ahead),
        FixedVectorType::get(word(), Positions));
  };
  Value *Low = fence(B, slice(B, Load(0), 0, Positions, 2 * Positions));
  Value *High = fence(B, repeat(B, Load(Half), 2 * Positions));
  SmallVector<int> Mask;
  for (unsigned I : seq(2 * Positions))
    Mask.push_back(I < Positions ? I : 2 * Positions + I);
  return B.CreateBitCast(B.CreateShuffleVector(Low, High, Mask),
                         FixedVectorType::get(Mul.Operand, L.size()));
}

Vectors Factor::turn(Origin At, const CellVector &Sums, const Panel &Form,
                     unsigned First) {
  if (Form.FlatLoad)
    return turnFlat(At, Sums, Form);
  // Each square that is transposed is one load wide, and has a row of A in each
  // vector. Loads put the squares side by side, so no shuffle leaves its own.
  // A last vector may be too narrow for one.
  Builder &B = Tree.builder();
  unsigned Side = Form.Group * Form.Spread;
  CellVector Rows = padded(Sums, Side);
  Vectors Block;
  for (unsigned Index : seq(Form.Group)) {
    CellVector L;
    for (unsigned Square = 0; Square < Rows.size(); Square += Side) {
      Cell Sum = Rows[Square + Index * Form.Spread];
      for (unsigned Term : seq(First, First + Side * Mul.depth()))
        L.push_back(Sum.isHole() || Term >= terms() ? Cell()
                                                    : Cell{Sum.Row, Term});
    }
    Block.push_back(B.CreateBitCast(loadSegments(At, L, Side),
                                    FixedVectorType::get(word(), Rows.size())));
  }
  transposeWords(B, Block, Form.Spread);
  for (Value *&Vector : Block)
    Vector = B.CreateBitCast(
        Tree.quiet(slice(B, Vector, 0, Sums.size(), Sums.size()), Sums),
        FixedVectorType::get(Mul.Operand, Sums.size() * Mul.depth()));
  return Block;
}

Vectors Factor::turnFlat(Origin At, const CellVector &Sums, const Panel &Form) {
  unsigned K = terms(), Depth = Mul.depth(), Terms = Form.Spread * Depth;
  unsigned Span = std::min<unsigned>(Form.FlatLoad, Sums.size()),
           Load = Span * Depth, Width = Sums.size() * Depth;
  // The rows of each span of sums are one run in memory. It is cut into loads,
  // each of which goes to that span of another vector.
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
      if (I / Load == Sources.size())
        Sources.emplace_back(Width);
      Sources[I / Load][First * Depth + I % Load] = {Lowest + I / K, I % K};
    }
  }
  Vectors Loaded = map_to_vector(
      Sources, [&](const CellVector &L) { return loadSegments(At, L, Span); });

  Vectors Result;
  for (unsigned First = 0; First < K; First += Terms) {
    SmallVector<Pick> Picks(Width);
    for (auto [Position, P] : enumerate(Picks)) {
      Cell Sum = Sums[Position / Depth];
      unsigned Term = First + Position % Terms, Which = Position / Load;
      if (Sum.isHole() || Term >= K)
        continue;
      unsigned I = (Sum.Row - Top[Which]) * K + Term;
      P = {Loaded[I / Load], Which * Load + I % Load};
    }
    Value *Vector = gather(Tree.builder(), Picks);
    Result.push_back(Depth == 1 ? Tree.quiet(Vector, Sums) : Vector);
  }
  return Result;
}

Constant *Factor::padding(unsigned Width) const {
  if (IsBiased)
    return Mul.bias(Width);
  // The product of -0 and +0 leaves even the sign of a zero sum alone.
  Type *T = FixedVectorType::get(Mul.Operand, Width);
  return Which == Left && T->isFPOrFPVectorTy() ? ConstantFP::getNegativeZero(T)
                                                : Constant::getNullValue(T);
}

Value *Factor::readBytes(Origin At, CellVector Rows,
                         ArrayRef<unsigned> Columns) {
  Builder &B = Tree.builder();
  Type *Words = FixedVectorType::get(B.getInt32Ty(), Rows.size());
  Value *Result = nullptr;
  for (unsigned Byte : seq(4)) {
    for (Cell &C : Rows)
      if (!C.isHole())
        C.Column = Columns[Byte];
    Value *Part = B.CreateZExt(read(At, Rows), Words);
    Result = Result ? B.CreateOr(Result, B.CreateShl(Part, 8 * Byte)) : Part;
  }
  return B.CreateBitCast(Result,
                         FixedVectorType::get(Mul.Operand, 4 * Rows.size()));
}

} // namespace tessera::matrix
