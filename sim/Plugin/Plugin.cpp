//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A pass plugin for the compile of device code. It runs before Tessera's
/// lowering and before any optimisation, and keeps what the simulator needs of
/// the source.
///
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "compat/NVPTX.h"
#include "compat/PassPlugin.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace {

struct Prepare : PassInfoMixin<Prepare> {
  explicit Prepare(bool Optimizes) : Optimizes(Optimizes) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    tessera::compat::mirrorAnnotations(M);
    tessera::sim::addRuleChecks(M);
    for (Function &F : M)
      if (!F.isDeclaration() && Optimizes)
        tessera::sim::preserveMistakes(F);
    return PreservedAnalyses::none();
  }

  bool Optimizes;
};

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return tessera::compat::describePlugin(
      "tessera-sim", "", [](PassBuilder &Builder) {
        Builder.registerPipelineStartEPCallback(
            [](ModulePassManager &Passes, OptimizationLevel Level) {
              Passes.addPass(Prepare(Level != OptimizationLevel::O0));
            });
      });
}
