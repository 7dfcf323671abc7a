//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function with a huge matrix is lowered before LLVM inlines anything, so
/// each wrapper that such a matrix passes through, as those of
/// <tessera/matrix.h>, would copy it. This inlines the wrappers first.
///
/// The accessors that a wrapper calls go with it. As calls they might write to
/// any memory, and a matrix that was loaded before them would need a copy too.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// These stop recursion, and bound the growth of a function.
constexpr unsigned MaxDepth = 16, MaxCalls = 2048;

Function *inlinableCallee(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
                 !Callee->isPresplitCoroutine() && !Call.isNoInline() &&
                 isInlineViable(*Callee).isSuccess()
             ? Callee
             : nullptr;
}

bool isWrapper(const Function &F) {
  return F.hasFnAttribute(Attribute::AlwaysInline);
}

bool isAccessor(const Function &F, const Function &Caller) {
  // Clang's own code for a few loads and calls.
  constexpr unsigned MaxInstructions = 32;
  return F.getInstructionCount() <= MaxInstructions &&
         F.getFnAttribute("target-features") ==
             Caller.getFnAttribute("target-features") &&
         AttributeFuncs::areInlineCompatible(Caller, F);
}

bool inlineInto(Function &F, function_ref<bool(Function &)> HasHugeMatrix) {
  SmallVector<std::pair<CallBase *, unsigned>> Work;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && (isWrapper(*Callee) || isAccessor(*Callee, F)) &&
          HasHugeMatrix(*Callee))
        Work.emplace_back(Call, 0);

  unsigned Inlined = 0;
  while (!Work.empty() && Inlined < MaxCalls) {
    auto [Call, Depth] = Work.pop_back_val();
    Function *Callee = inlinableCallee(*Call);
    InlineFunctionInfo Info;
    if (Depth == MaxDepth || !Callee || Callee == &F ||
        !(isWrapper(*Callee) || isAccessor(*Callee, F)) ||
        !InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      continue;
    ++Inlined;
    for (CallBase *Next : Info.InlinedCallSites)
      Work.emplace_back(Next, Depth + 1);
  }
  return Inlined != 0;
}

/// Lowering them would be wasted.
void eraseUnusedWrappers(Module &M,
                         function_ref<bool(Function &)> HasHugeMatrix,
                         FunctionAnalysisManager &Analyses) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &F : make_early_inc_range(M))
      if (isWrapper(F) && F.isDefTriviallyDead() && HasHugeMatrix(F) &&
          (!F.hasComdat() || F.getComdat()->getUsers().size() == 1)) {
        Analyses.clear(F, F.getName());
        F.eraseFromParent();
        Changed = true;
      }
}

} // namespace

void inlineWrappers(Module &M, function_ref<bool(Function &)> HasHugeMatrix,
                    FunctionAnalysisManager &Analyses) {
  FunctionPassManager Cleanup;
  // What is left of a wrapper's tests of constants splits blocks, and only what
  // lies in one block is fused.
  Cleanup.addPass(SROAPass(SROAOptions::PreserveCFG));
  Cleanup.addPass(InstSimplifyPass());
  Cleanup.addPass(SimplifyCFGPass());
  for (Function &F : M) {
    if (isWrapper(F) || F.hasOptNone() || F.isPresplitCoroutine() ||
        !inlineInto(F, HasHugeMatrix))
      continue;
    pinVariables(F);
    Analyses.invalidate(F, PreservedAnalyses::none());
    Cleanup.run(F, Analyses);
  }
  eraseUnusedWrappers(M, HasHugeMatrix, Analyses);
}

} // namespace tessera::matrix
