//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a few of LLVM's passes on the functions that held operations.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Tidy.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace tessera {

static void run(FunctionPassManager &Passes, ArrayRef<Function *> Lowered,
                ModuleAnalysisManager &Analyses) {
  for (Function *F : Lowered) {
    auto &Manager =
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(*F->getParent())
            .getManager();
    Manager.invalidate(*F, PreservedAnalyses::none());
    Passes.run(*F, Manager);
  }
}

void tidy(ArrayRef<Function *> Lowered, ModuleAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(EarlyCSEPass());
  run(Passes, Lowered, Analyses);
}

void foldBranches(ArrayRef<Function *> Lowered,
                  ModuleAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(SCCPPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(ADCEPass());
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopDeletionPass()));
  Passes.addPass(SimplifyCFGPass());
  run(Passes, Lowered, Analyses);
}

} // namespace tessera
