//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the engines for matrix instructions share.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Panels/Engines.h"
#include "Lower/Matrix/Emit/Loops.h"

using namespace llvm;

namespace tessera::matrix {

Value *repaysTiles(Builder &B, Value *M, Value *N, Value *Steps) {
  // Configuring AMX, or entering streaming mode, takes some hundred cycles. In
  // 512, vectors multiply about this many words.
  constexpr unsigned MinWords = 16 * 1024, MinEdge = 8;
  Value *Words = B.CreateMul(B.CreateMul(M, N), Steps);
  Value *Repays = B.CreateICmpUGE(Words, B.getInt64(MinWords));
  for (Value *Edge : {M, N, Steps})
    Repays = B.CreateAnd(Repays, B.CreateICmpUGE(Edge, B.getInt64(MinEdge)));
  return Repays;
}

void forEachPart(Builder &B, Value *Total, Value *Size,
                 function_ref<void(Value *, Value *)> Body) {
  emitLoop(B, Constant::getNullValue(Total->getType()), {}, [&](Value *&First) {
    Body(First, B.CreateBinaryIntrinsic(Intrinsic::umin, Size,
                                        B.CreateSub(Total, First)));
    First = B.CreateNUWAdd(First, Size);
    return B.CreateICmpULT(First, Total);
  });
}

void forEachIndex(Builder &B, Value *Count, function_ref<void(Value *)> Body) {
  emitLoop(B, Constant::getNullValue(Count->getType()), {}, [&](Value *&Index) {
    Body(Index);
    Index = B.CreateNUWAdd(Index, ConstantInt::get(Count->getType(), 1));
    return B.CreateICmpNE(Index, Count);
  });
}

Value *addressInA(Builder &B, const PanelProduct &P, Value *Row) {
  Value *Rows = P.index(P.Op.panelRows());
  Value *Panel =
      B.CreatePtrAdd(P.A, B.CreateMul(B.CreateUDiv(Row, Rows), P.PanelOfA));
  return B.CreateGEP(P.resultType(), Panel, B.CreateURem(Row, Rows));
}

Value *addressInC(Builder &B, const PanelProduct &P, Value *Row,
                  Value *Column) {
  return B.CreateGEP(P.resultType(),
                     B.CreatePtrAdd(P.C, B.CreateMul(Column, P.ColumnOfC)),
                     Row);
}

Shortcuts::Shortcuts(Builder &B, const PanelProduct &P) {
  Type *T = P.resultType();
  auto Equals = [&](Value *V, unsigned Number) {
    return T->isIntegerTy() ? B.CreateICmpEQ(V, ConstantInt::get(T, Number))
                            : B.CreateFCmpOEQ(V, ConstantFP::get(T, Number));
  };
  Value *IsUnscaled = Equals(P.Alpha, 1);
  StartsFromC = B.CreateAnd(IsUnscaled, Equals(P.Beta, 1));
  StoresSums =
      B.CreateOr(StartsFromC, B.CreateAnd(IsUnscaled, Equals(P.Beta, 0)));
}

} // namespace tessera::matrix
