//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The loop vectoriser miscompiles a reduction by `maxnum` or `minnum` when it
/// folds the last iterations into a mask, as it does at -Os. It adds an exit
/// for NaN, and takes it one vector early. `maximumnum` and `minimumnum` pass
/// over NaN too, and need no such exit. LLVM 21 gets those two wrong on x86, so
/// older versions compare and select.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Workarounds/Workarounds.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera {

Value *makeSafeInLoop(Value *Step) {
  auto *Call = dyn_cast<IntrinsicInst>(Step);
  if (!Call || (Call->getIntrinsicID() != Intrinsic::maxnum &&
                Call->getIntrinsicID() != Intrinsic::minnum))
    return Step;
  bool IsMaximum = Call->getIntrinsicID() == Intrinsic::maxnum;
  if (!Processor::of(*Call->getFunction()).has(Capability::MaximumNumber)) {
    IRBuilder<> B(Call);
    Value *X = Call->getArgOperand(0), *Y = Call->getArgOperand(1);
    Value *IsBeyond = IsMaximum ? B.CreateFCmpOGT(Y, X) : B.CreateFCmpOLT(Y, X);
    Value *Chosen =
        B.CreateSelect(B.CreateOr(IsBeyond, B.CreateFCmpUNO(X, X)), Y, X);
    Call->eraseFromParent();
    return Chosen;
  }
  Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call->getModule(),
      IsMaximum ? Intrinsic::maximumnum : Intrinsic::minimumnum,
      Call->getType()));
  return Call;
}

} // namespace tessera
