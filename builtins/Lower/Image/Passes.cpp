//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes of the image lowering.
///
/// Operations become intrinsics before anything else runs, because InstCombine
/// knows those: it shrinks their channel masks to the channels that are used.
///
//===----------------------------------------------------------------------===//

#include "Lower/Image/Steps.h"
#include "Lower/Pipeline.h"

using namespace llvm;

namespace tessera {
namespace {

struct LowerImages : PassInfoMixin<LowerImages> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed = image::lowerOperations(M);
    Changed |= image::widenHalves(M);
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct NarrowImageStores : PassInfoMixin<NarrowImageStores> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return image::narrowStores(M) ? PreservedAnalyses::none()
                                  : PreservedAnalyses::all();
  }
};

} // namespace

void addImagePasses(ModulePassManager &Passes, Stage When, OptimizationLevel) {
  if (When == Stage::Start)
    Passes.addPass(LowerImages());
  if (When == Stage::Finish)
    Passes.addPass(NarrowImageStores());
}

} // namespace tessera
