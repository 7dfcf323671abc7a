//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In streaming mode, AArch64's back end aborts on a vector of odd length that
/// is made from integers and narrowed to `half`. Every widened bf16 is made so.
///
//===----------------------------------------------------------------------===//

#include "Target/VectorUnit.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tessera {

bool scalarizeStreamingHalves(Function &F) {
  if (!mayStream(F))
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *To = dyn_cast<FixedVectorType>(I.getType());
    if (!isa<FPTruncInst>(I) || !To || !To->getElementType()->isHalfTy() ||
        To->getNumElements() % 2 == 0)
      continue;
    IRBuilder<> B(&I);
    Value *Result = PoisonValue::get(To);
    for (unsigned Index : seq(To->getNumElements())) {
      // The fence keeps the back end from seeing the integers.
      Value *Wide = B.CreateExtractElement(I.getOperand(0), Index);
      Wide = B.CreateArithmeticFence(Wide, Wide->getType());
      Result = B.CreateInsertElement(
          Result, B.CreateFPTrunc(Wide, To->getElementType()), Index);
    }
    I.replaceAllUsesWith(Result);
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
