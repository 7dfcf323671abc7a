//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// When AMDGPU's back end expands a trap of RDNA3's that ends its block, it
/// skips the rest of the function, and then fails on a second trap. An empty
/// `asm` after each keeps it from being the last.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera {

void followTraps(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::trap)
      continue;
    IRBuilder<> B(Call->getNextNode());
    B.CreateCall(InlineAsm::get(Call->getFunctionType(), "", "",
                                /*hasSideEffects=*/true));
  }
}

} // namespace tessera
