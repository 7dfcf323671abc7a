//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM may move a call that is not convergent into a branch that only some
/// lanes take. A wave-wide operation is guarded from that at three points:
///
///  1. Before any pass runs, the operation and its callers become convergent.
///  2. Each intrinsic that it becomes is called by `callWaveWide`.
///  3. AMD's back end forgets that v_wmma is convergent, so an empty `asm` on
///     its result holds it in place.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Convergence.h"
#include "Lower/Wmma/Emit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

/// Only a function with this attribute gets holds. A hold confines its value to
/// the first 256 registers, which would make other code for gfx1250 spill.
constexpr StringLiteral HoldsAttribute = "tessera-holds-products";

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

bool isWMMA(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->getName().starts_with("llvm.amdgcn.wmma.");
}

/// An empty convergent asm on the result cannot sink, and so holds \p Product
/// above it. It is not volatile, and so hinders no scheduling.
void holdInPlace(CallInst &Product) {
  bool IsHeld = any_of(Product.users(), [&](const User *U) {
    const auto *Next = dyn_cast<CallInst>(U);
    return Next && Next->getParent() == Product.getParent() &&
           (isWMMA(*Next) || (Next->isInlineAsm() && Next->isConvergent()));
  });
  if (IsHeld || Product.use_empty())
    return;
  Builder B(Product.getNextNode());
  auto *Signature = FunctionType::get(Product.getType(), Product.getType(),
                                      /*isVarArg=*/false);
  CallInst *Hold = B.CreateCall(
      InlineAsm::get(Signature, "", "=v,0", /*hasSideEffects=*/false),
      &Product);
  Hold->setConvergent();
  Hold->setDoesNotAccessMemory();
  Hold->setDoesNotThrow();
  Product.replaceUsesWithIf(Hold, [&](Use &U) { return U.getUser() != Hold; });
}

} // namespace

bool markConvergent(Module &M) {
  SetVector<Function *> WaveWide;
  bool FoundAny =
      forEachOperation<WmmaOp>(M, [&](const WmmaOp &Op, Function &Declaration) {
        if (Op.isWaveWide()) {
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

void requestHolds(Function &F) { F.addFnAttr(HoldsAttribute); }

bool holdProducts(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (!F.hasFnAttribute(HoldsAttribute))
      continue;
    F.removeFnAttr(HoldsAttribute);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && isWMMA(*Call))
        holdInPlace(*Call);
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
