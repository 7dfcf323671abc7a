//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// At -O0, AArch64's back end tries GlobalISel on each function and falls back
/// on SelectionDAG. In LLVM 19 the two pass a vector of 16-bit floats in
/// different places unless its length is a power of two. An arithmetic fence,
/// which GlobalISel cannot select, sends caller and callee alike to the one
/// that optimised code uses.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

static bool passesOddHalves(const FunctionType *Signature) {
  return any_of(Signature->subtypes(), [](const Type *T) {
    const auto *Vector = dyn_cast<FixedVectorType>(T);
    return Vector && Vector->getElementType()->is16bitFPTy() &&
           !isPowerOf2_32(Vector->getNumElements());
  });
}

static bool callsWithOddHalves(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isa<IntrinsicInst>(I) &&
         passesOddHalves(Call->getFunctionType());
}

bool tessera::chooseOneSelector(Module &M) {
  if (!Processor::get(compat::tripleOf(M), "", "")
           .has(Capability::SelectorsDisagree))
    return false;
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || (!passesOddHalves(F.getFunctionType()) &&
                              none_of(instructions(F), callsWithOddHalves)))
      continue;
    IRBuilder<> B(&F.getEntryBlock().front());
    Type *Float = B.getFloatTy();
    Value *Slot = B.CreateAlloca(Float);
    B.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    B.CreateStore(B.CreateArithmeticFence(ConstantFP::getZero(Float), Float),
                  Slot, /*isVolatile=*/true);
    Changed = true;
  }
  return Changed;
}
