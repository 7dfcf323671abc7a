//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMDGPU's DAG combiner can loop for ever on arithmetic in <1 x i16>, which is
/// what the expansion would make of a vector of one bf16.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Steps.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera {

static bool isOneElementArithmetic(const Instruction &I) {
  auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  if (!Vector || Vector->getNumElements() != 1 || !touchesBF16(I))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isTriviallyVectorizable(Call->getIntrinsicID());
  return isa<UnaryOperator, BinaryOperator, FCmpInst, CastInst>(I) &&
         !isa<BitCastInst>(I);
}

static Value *createScalar(IRBuilderBase &B, Instruction &I) {
  auto Only = [&](Value *X) {
    return X->getType()->isVectorTy() ? B.CreateExtractElement(X, uint64_t(0))
                                      : X;
  };
  Type *Element = I.getType()->getScalarType();
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return B.CreateIntrinsic(Element, Call->getIntrinsicID(),
                             map_to_vector(Call->args(), Only),
                             isa<FPMathOperator>(I) ? &I : nullptr);
  Instruction *Scalar = I.clone();
  Scalar->mutateType(Element);
  for (Use &Operand : Scalar->operands())
    Operand.set(Only(Operand));
  return B.Insert(Scalar);
}

bool scalarizeOneElementBF16(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isOneElementArithmetic(I))
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(
        B.CreateInsertElement(I.getType(), createScalar(B, I), uint64_t(0)));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
