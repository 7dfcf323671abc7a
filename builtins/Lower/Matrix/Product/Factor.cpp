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

bool Factor::isTransposed() const {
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

Value *Factor::read(Origin At, CellVector L) {
  SmallVector<int> Mask;
  bool IsPadded = false;
  for (Cell &C : L) {
    bool IsBeyond = !C.isHole() && (Which == Left ? C.Column >= Size.Columns
                                                  : C.Row >= Size.Rows);
    Mask.push_back(Mask.size() + (IsBeyond ? L.size() : 0));
    IsPadded |= IsBeyond;
    if (IsBeyond)
      C = {};
  }
  if (all_of(L, [](Cell C) { return C.isHole(); }))
    return padding(L.size());
  Value *Vector;
  if (Prepared) {
    Vector = Tree.quiet(Tree.memory().load(*Prepared, At, L, Reach::Wide), L);
  } else {
    Window W = Tree.inside(Within.value_or(Window{Size, {}}), At);
    W.How = Reach::Wide;
    Vector = fit(Tree.quiet(Tree.readOne(Matrix, W, L), L));
  }
  return IsPadded ? Tree.builder().CreateShuffleVector(Vector,
                                                       padding(L.size()), Mask)
                  : Vector;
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
