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
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;

namespace tessera {

void tidy(ArrayRef<Function *> Lowered, ModuleAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(EarlyCSEPass());
  for (Function *F : Lowered) {
    auto &Manager =
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(*F->getParent())
            .getManager();
    Manager.invalidate(*F, PreservedAnalyses::none());
    Passes.run(*F, Manager);
  }
}

} // namespace tessera
