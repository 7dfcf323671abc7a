//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the tessera.block.* operations, and hands each to its lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Warpgroup.h"
#include "Lower/Collected.h"
#include "Lower/Pipeline.h"
#include "Lower/Wmma/Convergence.h"
#include "Lower/Wmma/Tidy.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera {
namespace {

class ModuleLowering : public Collected<BlockOp> {
public:
  explicit ModuleLowering(Module &M) : Collected(M) {
    for (Function *F : Callers)
      lowerFunction(*F);
    eraseDeclarations();
  }

  /// The callers that now have much to fold: see TensorMemory/Handover.cpp.
  SmallVector<Function *> WithVariables;

private:
  void lowerFunction(Function &F) {
    removeUnreachableBlocks(F);
    Team T(F);
    BlockCalls Calls = callsIn(F, T.Target);
    if (!Calls.empty())
      requestHolds(F);
    if (useTensorMemory(T, F, Calls))
      WithVariables.push_back(&F);
    placeWaits(T, F, Calls);
    for (auto [Call, Op] : Calls) {
      T.B.SetInsertPoint(Call);
      Value *Result = lower(T, *Op, *Call);
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
  }

  Value *lower(Team &T, const BlockOp &Op, CallInst &Call) {
    if (isForWarpgroups(T.Target, Op))
      return startProduct(T, Op, Call);
    if (Op.isProduct())
      return multiplyInWaves(T, Op, Call, Warned);
    return Op.Shares.empty() ? lowerFeed(T, Op, Call)
                             : lowerOnShare(T, Op, Call);
  }

  StringSet<> Warned;
};

/// Gives each product the source location that Clang has put on the call of the
/// header's `mma`. Inlining would lose it.
bool locateProducts(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.getFnAttribute("dontcall-warn").getValueAsString() !=
        "tessera.block.mma")
      continue;
    F.removeFnAttr("dontcall-warn");
    Changed = true;
    if (!Processor::of(F).has(Capability::TensorMemory))
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = dyn_cast<CallInst>(U);
      MDNode *Line = Call ? Call->getMetadata("srcloc") : nullptr;
      InlineFunctionInfo Inlined;
      if (Line && InlineFunction(*Call, Inlined).isSuccess())
        for (CallBase *Inner : Inlined.InlinedCallSites)
          if (Inner->getCalledOperand()->getName().starts_with(BlockOp::Prefix))
            Inner->setMetadata("srcloc", Line);
    }
  }
  return Changed;
}

struct BlockPass : PassInfoMixin<BlockPass> {
  BlockPass(Stage When, OptimizationLevel Level) : When(When), Level(Level) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    bool Changed =
        When == Stage::Start ? markConvergent<BlockOp>(M) : lower(M, Analyses);
    Changed |= When == Stage::Start && locateProducts(M);
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  bool lower(Module &M, ModuleAnalysisManager &Analyses) const {
    ModuleLowering Lowered(M);
    if (Level != OptimizationLevel::O0) {
      foldBranches(Lowered.WithVariables, Analyses);
      tidy(Lowered.Callers.getArrayRef(), Analyses);
    }
    return Lowered.FoundAny;
  }

  Stage When;
  OptimizationLevel Level;
};

} // namespace

void addBlockPasses(ModulePassManager &Passes, Stage When,
                    OptimizationLevel Level) {
  if (When != Stage::Finish)
    Passes.addPass(BlockPass(When, Level));
}

} // namespace tessera
