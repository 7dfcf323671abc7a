//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Matches matrix instructions.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

bool isIntrinsic(const Value *V, Intrinsic::ID ID) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->getIntrinsicID() == ID;
}

unsigned constantArgument(const Value *Call, unsigned Index) {
  return cast<ConstantInt>(cast<CallInst>(Call)->getArgOperand(Index))
      ->getZExtValue();
}

/// The intrinsics' arguments from \p First on are: pointer, stride, whether it
/// is volatile, rows, columns.
View stridedView(CallInst &Call, unsigned First, Type *Matrix) {
  Type *Element = Matrix->getScalarType();
  Extent Size{constantArgument(&Call, First + 3),
              constantArgument(&Call, First + 4)};
  Value *Stride = Call.getArgOperand(First + 1);
  auto *Known = dyn_cast<ConstantInt>(Stride);
  bool IsDense = Size.Columns == 1 || (Known && Known->equalsInt(Size.Rows));
  return {Call.getArgOperand(First),
          Element,
          Size,
          IsDense ? nullptr : Stride,
          Call.getDataLayout().getValueOrABITypeAlignment(
              Call.getParamAlign(First), Element),
          constantArgument(&Call, First + 2) != 0};
}

template <class Access> std::optional<View> plainView(Access *I) {
  if (!I || I->isAtomic() || !canHoldMatrix(getLoadStoreType(I)))
    return std::nullopt;
  auto *T = cast<FixedVectorType>(getLoadStoreType(I));
  return View{I->getPointerOperand(),
              T->getElementType(),
              {T->getNumElements(), 1},
              nullptr,
              I->getAlign(),
              I->isVolatile()};
}

Product stockProduct(CallInst &Call) {
  Product P{&Call,
            &Call.getArgOperandUse(0),
            &Call.getArgOperandUse(1),
            nullptr,
            {constantArgument(&Call, 2), constantArgument(&Call, 4),
             constantArgument(&Call, 3)}};
  if (isa<FPMathOperator>(Call)) {
    P.MayReorder = Call.hasAllowReassoc();
    // Each bf16 operation rounds on every target, whether or not it has an FMA.
    P.MayFuse = Call.hasAllowContract() &&
                (P.MayReorder || !P.resultType()->isBFloatTy());
  }
  return P;
}

} // namespace

std::optional<Product> Product::match(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return std::nullopt;
  if (Callee->getIntrinsicID() == Intrinsic::matrix_multiply)
    return stockProduct(*Call);
  if (Callee->isIntrinsic() || !isMatrixOperation(*Callee))
    return std::nullopt;
  MultiplyAdd Op = cantFail(MultiplyAdd::parse(*Callee));
  Use *Operands = Call->arg_begin();
  return Product{Call,    Operands,          Operands + 1,     Operands + 2,
                 Op.Size, !isUnsigned(Op.A), !isUnsigned(Op.B)};
}

void Product::absorb(Instruction &User) {
  bool IsSum = User.getOpcode() == Instruction::Add ||
               (User.getOpcode() == Instruction::FAdd && MayFuse &&
                User.hasAllowContract());
  if (C || !IsSum)
    return;
  C = &User.getOperandUse(User.getOperand(0) == Result ? 1 : 0);
  Result = &User;
}

std::optional<Extent> matchTranspose(const Value *V) {
  if (!isIntrinsic(V, Intrinsic::matrix_transpose))
    return std::nullopt;
  return Extent{constantArgument(V, 2), constantArgument(V, 1)};
}

std::optional<View> matchLoad(Value *V) {
  if (isIntrinsic(V, Intrinsic::matrix_column_major_load))
    return stridedView(*cast<CallInst>(V), 0, V->getType());
  return plainView(dyn_cast<LoadInst>(V));
}

std::optional<View> matchStore(Value *V) {
  if (isIntrinsic(V, Intrinsic::matrix_column_major_store))
    return stridedView(*cast<CallInst>(V), 1,
                       cast<CallInst>(V)->getArgOperand(0)->getType());
  return plainView(dyn_cast<StoreInst>(V));
}

std::optional<Extent> ownExtent(Value *V) {
  if (std::optional<Product> P = Product::match(V))
    return P->extent();
  if (isIntrinsic(V, Intrinsic::matrix_column_major_load))
    return matchLoad(V)->Size;
  return matchTranspose(V);
}

bool canHoldMatrix(const Type *T) {
  unsigned Bits = T->getScalarSizeInBits();
  return isa<FixedVectorType>(T) && Bits != 0 && Bits % 8 == 0;
}

iterator_range<Use *> inputsOf(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? Call->args() : I.operands();
}

bool isOwnCondition(const Value *V) {
  const auto *Test = dyn_cast<CmpInst>(V);
  const auto *Select =
      Test && V->hasOneUse() ? dyn_cast<SelectInst>(V->user_back()) : nullptr;
  return Select && canHoldMatrix(Select->getType()) &&
         canHoldMatrix(Test->getOperand(0)->getType());
}

bool isElementwise(const Value *V) {
  if (!canHoldMatrix(V->getType()))
    return isOwnCondition(V);
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  if (!isa<BinaryOperator, UnaryOperator, CastInst, SelectInst, FreezeInst,
           ConstrainedFPIntrinsic>(V) &&
      !(Call && isTriviallyVectorizable(Call->getIntrinsicID())))
    return false;
  return all_of(cast<User>(V)->operand_values(), [&](const Value *Operand) {
    if (!Operand->getType()->isVectorTy())
      return !isa<CastInst>(V);
    return isOwnCondition(Operand) || (canHoldMatrix(Operand->getType()) &&
                                       widthOf(Operand) == widthOf(V));
  });
}

bool hidesControlFlow(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (Call->hasFnAttr(Attribute::ReturnsTwice) ||
                  is_contained({Intrinsic::eh_sjlj_setjmp, Intrinsic::coro_save,
                                Intrinsic::coro_suspend},
                               Call->getIntrinsicID()));
}

bool isMatrixOperation(const Function &F) {
  return F.isDeclaration() && (F.getName().starts_with("llvm.matrix.") ||
                               F.getName().starts_with(MultiplyAdd::Prefix));
}

} // namespace tessera::matrix
