//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the steps of the bf16 lowering.
///
/// 1. At the start, names are respelled, and operations are guarded from folds
///    that would change their results. They stay whole, for constant folding
///    and for the other lowerings.
/// 2. After inlining, operations become integer and `float` code, which the
///    vectorisers understand.
/// 3. At the end, the same is done to whatever has appeared since, and what is
///    left is made safe from the back end.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Steps.h"
#include "Lower/Pipeline.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

class LowerBF16 : public PassInfoMixin<LowerBF16> {
public:
  LowerBF16(Stage When, OptimizationLevel Level) : When(When), Level(Level) {}

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed = false;
    if (When == Stage::Start)
      Changed |= respellSymbols(M);

    bool UsesBF16 = false;
    for (Function &F : M) {
      if (any_of(instructions(F), touchesBF16)) {
        UsesBF16 = true;
        Changed |= lower(F);
      }
    }

    if (When == Stage::Start && UsesBF16 && Level != OptimizationLevel::O0)
      Changed |= guardAgainstHalf(M);
    if (When == Stage::Finish) {
      Changed |= scalarizeHalfConversions(M);
      Changed |= protectBF16Copies(M);
      Changed |= scalarizeOneElement(M);
      Changed |= Level == OptimizationLevel::O0 && chooseOneSelector(M);
      Changed |= defineBF16Runtime(M);
    }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  bool lower(Function &F) const {
    bool Changed = When == Stage::Start && mendHalfCasts(F);
    const bool IsPortable = Options::of(F).BF16 == BF16Mode::Portable;
    if (IsPortable && When != Stage::Start) {
      Changed |= expandConstrained(F);
      Changed |= expandAtomics(F);
      Changed |= scalarizeOneElementBF16(F);
    }
    Changed |= scalarizeStreamingHalves(F);
    if (IsPortable)
      Changed |= forbidContraction(F);
    if (When != Stage::Start)
      Changed |= expandOperations(F, When == Stage::Finish);
    return Changed;
  }

  Stage When;
  OptimizationLevel Level;
};

} // namespace

void addBF16Passes(ModulePassManager &Passes, Stage When,
                   OptimizationLevel Level) {
  Passes.addPass(LowerBF16(When, Level));
}

} // namespace tessera
