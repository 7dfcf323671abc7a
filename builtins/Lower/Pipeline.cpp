//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Orders the lowerings, and registers them with a pass builder.
///
//===----------------------------------------------------------------------===//

#include "Lower/Pipeline.h"
#include "IR/Matrix.h"
#include "Lower/Linkage.h"
#include "Workarounds/Workarounds.h"
#include "compat/NVPTX.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace tessera {
namespace {

/// Hides from the lowerings how the target and the language options made Clang
/// spell things.
struct Normalize : PassInfoMixin<Normalize> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed = removeTargetLinkage(M);
    Changed |= compat::mirrorAnnotations(M);
    for (Function &F : M) {
      Changed |= makeColumnMajor(F);
      Changed |= restoreClusterDimensions(F);
    }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

/// Keeps an operation that no lowering took from reaching the linker.
struct RejectUnknownOperations : PassInfoMixin<RejectUnknownOperations> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    SmallVector<Function *> Unknown = operationsIn(M, OperationPrefix);
    for (Function *F : Unknown)
      rejectOperation(*F, "this version of Tessera does not define it");
    return Unknown.empty() ? PreservedAnalyses::all()
                           : PreservedAnalyses::none();
  }
};

void addStage(ModulePassManager &Passes, Stage When, OptimizationLevel Level) {
  if (When == Stage::Start)
    Passes.addPass(Normalize());
  addBlockPasses(Passes, When, Level);
  addWmmaPasses(Passes, When, Level);
  addImagePasses(Passes, When, Level);
  addMatrixPasses(Passes, When, Level);
  // Last, because the others emit bf16 arithmetic.
  addBF16Passes(Passes, When, Level);
  if (When == Stage::Lower)
    Passes.addPass(RejectUnknownOperations());
}

} // namespace

void registerLowering(PassBuilder &Builder) {
  auto At = [](Stage When) {
    return [When](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
      addStage(Passes, When, Level);
    };
  };
  Builder.registerPipelineStartEPCallback(At(Stage::Start));
  Builder.registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager &Passes,
                                                  OptimizationLevel) {
    FunctionPassManager PerFunction;
    addMatrixPassesAfterInlining(PerFunction);
    Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(PerFunction)));
  });
  Builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel) {
        addWmmaPassesBeforeUnrolling(Passes);
        addMatrixPassesBeforeUnrolling(Passes);
      });
  Builder.registerOptimizerEarlyEPCallback(At(Stage::Lower));
  Builder.registerOptimizerLastEPCallback(At(Stage::Finish));
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "tessera-lower")
          return false;
        for (Stage When : {Stage::Start, Stage::Lower, Stage::Finish})
          addStage(Passes, When, OptimizationLevel::O2);
        return true;
      });
}

} // namespace tessera
