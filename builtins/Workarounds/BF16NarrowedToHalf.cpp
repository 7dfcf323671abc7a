//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// InstCombine narrows `(half)((float)a + (float)b)` to an addition of halves
/// whenever `half` has the precision of `a` and `b`. It forgets that bf16 has a
/// greater range, so the operands overflow.
///
/// It cannot see through a widening that is already a shift. Writing the shift
/// early costs other folds, so it is done only if some value of that length
/// becomes `half`.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Rounding.h"
#include "Lower/BF16/Steps.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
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

} // namespace tessera
