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

bool Factor::keepOrder() {
  return KeepsOrder = !Within && matchTranspose(Matrix) && isTransposed();
}

void Factor::prepare() {
  View To{createTemporary(Tree.builder(), preparedBytes(), CacheLine),
          Mul.Operand, KeepsOrder ? Size.transposed() : Size, nullptr,
          CacheLine};
  Tree.readAll(
      KeepsOrder ? cast<User>(Matrix)->getOperand(0) : Matrix, To.Size,
      /*IsDense=*/true, Mul.Operand,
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

Value *Factor::readRaw(Origin At, const CellVector &L, Reach How) {
  Window W = Tree.inside(Within.value_or(Window{Size, {}}), At);
  W.How = How;
  return Tree.quiet(Tree.readOne(Matrix, W, L), L);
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
  if (Prepared && KeepsOrder) {
    At = At.transposed();
    for (Cell &C : L)
      std::swap(C.Row, C.Column);
  }
  return cancel(
      Prepared
          ? Tree.quiet(Tree.memory().load(*Prepared, At, L, Reach::Wide), L)
          : fit(readRaw(At, L, Reach::Wide)),
      Terms);
}

Value *Factor::cancel(Value *Vector, ArrayRef<unsigned> Terms, unsigned Shift) {
  if (*max_element(Terms) < terms())
    return Vector;
  unsigned Width = widthOf(Vector);
  SmallVector<int> Mask;
  for (unsigned I : seq(Width))
    Mask.push_back(Terms[I % Terms.size()] < terms() ? I - Shift : Width + I);
  return Tree.builder().CreateShuffleVector(Vector, padding(Width), Mask);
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
