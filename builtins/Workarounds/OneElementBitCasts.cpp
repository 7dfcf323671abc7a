//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AArch64's back end widens <1 x i16> and makes a scalar of <1 x half>. Older
/// versions crash on a cast from the one to the other.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

static bool hasOneElement(const Type *T) {
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector && Vector->getNumElements() == 1;
}

bool tessera::scalarizeBitCasts(Module &M) {
  if (!Processor::get(compat::tripleOf(M), "", "")
           .has(Capability::FailsOnOneHalf))
    return false;
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Type *To = I.getType();
      if (!isa<BitCastInst>(I) || !To->getScalarType()->is16bitFPTy() ||
          !hasOneElement(To) || !hasOneElement(I.getOperand(0)->getType()))
        continue;
      IRBuilder<> B(&I);
      Value *Only = B.CreateExtractElement(I.getOperand(0), uint64_t(0));
      I.replaceAllUsesWith(B.CreateInsertElement(
          To, B.CreateBitCast(Only, To->getScalarType()), uint64_t(0)));
      I.eraseFromParent();
      Changed = true;
    }
  return Changed;
}
