//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM may move a call that is not convergent into a branch that only some
/// lanes take. A wave-wide operation is guarded from that at three points:
///  1. Before any pass runs, the operation and its callers become convergent.
///  2. Each call of an intrinsic that it becomes is marked convergent.
///  3. Workarounds/SunkWaveInstructions.cpp holds the instructions of which the
///     back end forgets that.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Convergence.h"
#include "IR/Block.h"
#include "Lower/Wmma/Emit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

/// Marks the functions in \p Reached, and adds and marks all their callers.
void markWithCallers(Module &M, SetVector<Function *> &Reached) {
  auto MarkCall = [&](CallBase &Call) {
    Call.setConvergent();
    Reached.insert(Call.getFunction());
  };
  bool AreIndirectCallsMarked = false;
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    Function &Callee = *Reached[Next];
    Callee.setConvergent();
    for (User *U : Callee.users())
      if (auto *Call = dyn_cast<CallBase>(U))
        MarkCall(*Call);
    if (!Callee.hasAddressTaken() ||
        std::exchange(AreIndirectCallsMarked, true))
      continue;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call && !Call->getCalledFunction() && !Call->isInlineAsm())
          MarkCall(*Call);
  }
}

} // namespace

template <class Op> bool markConvergent(Module &M) {
  SetVector<Function *> WaveWide;
  bool FoundAny =
      forEachOperation<Op>(M, [&](const Op &Found, Function &Declaration) {
        if (Found.isWaveWide()) {
          WaveWide.insert(&Declaration);
          return;
        }
        // Clang makes every call convergent, which hinders the optimiser.
        Declaration.setNotConvergent();
        for (User *U : Declaration.users())
          cast<CallInst>(U)->setNotConvergent();
      });
  markWithCallers(M, WaveWide);
  return FoundAny;
}
template bool markConvergent<WmmaOp>(Module &);
template bool markConvergent<BlockOp>(Module &);

} // namespace tessera
