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

#include "Lower/Matrix/Factor.h"

using namespace llvm;

namespace tessera::matrix {

Factor::Factor(Reader &Tree, const Product &P, const Multiplier &Mul,
               Side Which)
    : Tree(Tree), Mul(Mul), Which(Which), Matrix(Which == Left ? *P.A : *P.B),
      Size(Which == Left ? P.extentOfA() : P.extentOfB()),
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
  Vector = convert(B, Vector, Mul.Operand, IsSigned);
  return IsBiased ? B.CreateXor(Vector, Mul.bias(widthOf(Vector))) : Vector;
}

void Factor::prepare() {
  View To{nullptr, Mul.Operand, Size, nullptr, Align(Scratch::CacheLine)};
  To.Pointer = Tree.shared().Temporaries.acquire(Tree.builder(),
                                                 To.denseBytes(), To.Alignment);
  Tree.readAll(Matrix, Size, /*IsDense=*/true, Mul.Operand,
               [&](const Window &W, const Layout &L, const Vectors &Values) {
                 for (auto [Cells, Vector] : zip(L, Values))
                   Tree.memory().store(To.as(W.Size), W.At, Cells, fit(Vector));
               });
  Prepared = To;
}

void Factor::release() {
  if (Prepared)
    Tree.shared().Temporaries.release(Tree.builder(), Prepared->Pointer);
  Prepared.reset();
}

Value *Factor::read(Origin At, Lanes L) {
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
  Value *Vector = Prepared
                      ? Tree.memory().load(*Prepared, At, L, Reach::Wide)
                      : fit(Tree.readOne(Matrix, {Size, At, Reach::Wide}, L));
  if (!IsPadded)
    return Vector;
  // The product of -0 and +0 leaves even the sign of a zero sum alone.
  Type *T = Vector->getType();
  Constant *Zero = Which == Left && T->isFPOrFPVectorTy()
                       ? ConstantFP::getNegativeZero(T)
                       : Constant::getNullValue(T);
  return Tree.builder().CreateShuffleVector(
      Vector, IsBiased ? Mul.bias(L.size()) : Zero, Mask);
}

} // namespace tessera::matrix
