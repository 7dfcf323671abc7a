//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMDGPU's back end merges a conversion of halves with a load or a store, and
/// for five to seven elements aborts, since it has no instruction for the pair.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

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
  if (!Processor::get(compat::tripleOf(M), "", "")
           .has(Capability::FailsOnOddHalfVectors))
    return false;
  bool Changed = false;
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!isOddHalfConversion(I))
        continue;
      IRBuilder<> B(&I);
      auto *To = cast<FixedVectorType>(I.getType());
      Value *From = I.getOperand(0);
      if (!Processor::of(F).has(Capability::FailsOnFrozenHalves))
        From = B.CreateFreeze(From);
      Value *Result = PoisonValue::get(To);
      for (unsigned Index : seq(To->getNumElements())) {
        Value *Element = B.CreateExtractElement(From, Index);
        Element = B.CreateFPCast(Element, To->getElementType());
        Result = B.CreateInsertElement(Result, Element, Index);
      }
      I.replaceAllUsesWith(Result);
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace tessera
