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
/// over NaN too, and need no such exit. Before LLVM 21 it leaves such loops
/// alone.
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
  if (!Call || !Processor::of(*Call->getFunction()).meets("llvm21") ||
      (Call->getIntrinsicID() != Intrinsic::maxnum &&
       Call->getIntrinsicID() != Intrinsic::minnum))
    return Step;
  Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call->getModule(),
      Call->getIntrinsicID() == Intrinsic::maxnum ? Intrinsic::maximumnum
                                                  : Intrinsic::minimumnum,
      Call->getType()));
  return Call;
}

} // namespace tessera
