//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMDGPU's back end does not know that RDNA3's v_wmma and v_permlane64 are
/// convergent, and older ones do not know it of v_permlanex16. It sinks one
/// into the branch that uses its result, where only some lanes run it. An empty
/// convergent `asm` on the result cannot sink, and so holds the instruction
/// above it. It is not volatile, and so hinders no scheduling.
///
/// Upstream: llvm/llvm-project#178314 and #182162 fix this after LLVM 22.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

/// Only a function with this attribute gets holds, so that code on the vendor's
/// own builtins compiles as it does without Tessera.
constexpr StringLiteral HoldsAttribute = "tessera-holds-wave-instructions";

static bool maySink(const CallInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  if (!ID)
    return false;
  const Processor &GPU = Processor::of(*Call.getFunction());
  return ID == Intrinsic::amdgcn_permlane64 ||
         (ID == Intrinsic::amdgcn_permlanex16 &&
          GPU.has(Capability::SinksRowSwaps)) ||
         (Intrinsic::getBaseName(ID).starts_with("llvm.amdgcn.wmma.") &&
          GPU.has(Capability::SinksMatrixInstructions));
}

static void holdInPlace(CallInst &Call) {
  // A convergent user in the same block stays there, or is held itself.
  bool IsHeld = any_of(Call.users(), [&](const User *U) {
    const auto *Next = dyn_cast<CallInst>(U);
    return Next && Next->getParent() == Call.getParent() &&
           Next->isConvergent();
  });
  if (IsHeld || Call.use_empty())
    return;
  auto *Signature =
      FunctionType::get(Call.getType(), Call.getType(), /*isVarArg=*/false);
  CallInst *Hold = IRBuilder<>(Call.getNextNode())
                       .CreateCall(InlineAsm::get(Signature, "", "=v,0",
                                                  /*hasSideEffects=*/false),
                                   &Call);
  Hold->setConvergent();
  Hold->setDoesNotAccessMemory();
  Hold->setDoesNotThrow();
  Call.replaceUsesWithIf(Hold, [&](Use &U) { return U.getUser() != Hold; });
}

void requestHolds(Function &F) { F.addFnAttr(HoldsAttribute); }

bool hasWaveInstructions(const Function &F) {
  return F.hasFnAttribute(HoldsAttribute);
}

bool holdWaveInstructions(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (!hasWaveInstructions(F))
      continue;
    F.removeFnAttr(HoldsAttribute);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && maySink(*Call))
        holdInPlace(*Call);
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
