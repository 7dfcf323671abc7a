//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the optimiser from fusing a bf16 product with a sum.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Steps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera {

/// Constant expressions never contract, hosts contract within a statement and
/// devices across statements: they agree only if none does.
bool forbidContraction(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPMathOperator>(I) || !touchesBF16(I) || mayApproximate(I))
      continue;
    Changed |= I.hasAllowContract();
    I.setHasAllowContract(false);

    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> B(&I);
    Value *Product = B.CreateFMulFMF(I.getOperand(0), I.getOperand(1), &I);
    I.replaceAllUsesWith(B.CreateFAddFMF(Product, I.getOperand(2), &I));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
