//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In a compound assignment, Clang 19 converts between bf16 and half by an
/// `fpext` or `fptrunc` whose types have one size. The AST has no node for that
/// conversion, so the plugin cannot mend it there.
///
/// Upstream: llvm/llvm-project#89051.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

bool tessera::mendHalfCasts(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPExtInst, FPTruncInst>(I) || !I.getType()->is16bitFPTy() ||
        !I.getOperand(0)->getType()->is16bitFPTy())
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(B.CreateFPTrunc(
        B.CreateFPExt(I.getOperand(0), B.getFloatTy()), I.getType()));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}
