//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Protects the meaning of bf16 operations from the optimiser and the back end.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Rounding.h"
#include "Lower/BF16/Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

/// Whether \p I may round the result of some arithmetic to `half`.
static bool roundsToHalf(const Instruction &I) {
  if (!isa<FPTruncInst>(I) || !I.getType()->getScalarType()->isHalfTy())
    return false;
  const auto *Widening = dyn_cast<FPExtInst>(I.getOperand(0));
  return !Widening || !isBF16(Widening->getSrcTy());
}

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

/// InstCombine narrows `(half)((float)a + (float)b)` to an addition of halves
/// whenever `half` has the precision of `a` and `b`; it forgets their range. It
/// cannot see through a widening that is already a shift. That costs other
/// folds, so it is done only if some value of that length becomes `half`.
bool guardAgainstHalf(Module &M) {
  SmallPtrSet<Type *, 4> AtRisk;
  SmallVector<Instruction *> Widenings;
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      if (roundsToHalf(I))
        AtRisk.insert(
            I.getType()->getWithNewType(Type::getBFloatTy(M.getContext())));
      else if (isa<FPExtInst>(I) && isBF16(I.getOperand(0)->getType()) &&
               Options::of(F).BF16 == BF16Mode::Portable)
        Widenings.push_back(&I);
    }
  }

  erase_if(Widenings, [&](Instruction *I) {
    return !AtRisk.contains(I->getOperand(0)->getType());
  });
  for (Instruction *I : Widenings) {
    IRBuilder<> B(I);
    Rounder Round(B, BF16Ops::None,
                  BF16Target::of(*I->getFunction()).FloatFlushes);
    I->replaceAllUsesWith(
        Round.widen(I->getOperand(0), I->getType()->getScalarType()));
    I->eraseFromParent();
  }
  return !Widenings.empty();
}

/// The back end merges such a conversion with a load or a store, and for five
/// to seven elements has no instruction for the pair.
static bool isOddHalfConversion(const Instruction &I) {
  if (!isa<FPTruncInst, FPExtInst>(I))
    return false;
  auto *Narrow = dyn_cast<FixedVectorType>(
      isa<FPTruncInst>(I) ? I.getType() : I.getOperand(0)->getType());
  return Narrow && Narrow->getElementType()->isHalfTy() &&
         Narrow->getNumElements() > 4 && Narrow->getNumElements() < 8;
}

/// Link-time optimisation may make a widening a vector again. The `freeze` then
/// keeps it apart from its load.
bool scalarizeHalfConversions(Module &M) {
  if (!M.getTargetTriple().isAMDGCN())
    return false;
  bool Changed = false;
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!isOddHalfConversion(I))
        continue;
      IRBuilder<> B(&I);
      auto *To = cast<FixedVectorType>(I.getType());
      Value *From = B.CreateFreeze(I.getOperand(0));
      Value *Result = PoisonValue::get(To);
      for (unsigned Lane : seq(To->getNumElements())) {
        Value *Element = B.CreateExtractElement(From, Lane);
        Element = B.CreateFPCast(Element, To->getElementType());
        Result = B.CreateInsertElement(Result, Element, Lane);
      }
      I.replaceAllUsesWith(Result);
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace tessera
