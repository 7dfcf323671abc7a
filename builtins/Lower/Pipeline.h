//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Where the lowerings stand in LLVM's pass pipeline.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_PIPELINE_H
#define TESSERA_LOWER_PIPELINE_H

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace tessera {

/// The points at which a lowering may add passes. Each is reached at every
/// optimisation level, and may be reached twice for one module.
enum class Stage {
  /// Before any other pass: the IR is as the front end wrote it.
  Start,
  /// After inlining and SROA, before vectorisation. No operation outlives it.
  Lower,
  /// After all optimisation, just before the back end.
  Finish,
};

void addBlockPasses(llvm::ModulePassManager &Passes, Stage When,
                    llvm::OptimizationLevel Level);
void addWmmaPasses(llvm::ModulePassManager &Passes, Stage When,
                   llvm::OptimizationLevel Level);
void addImagePasses(llvm::ModulePassManager &Passes, Stage When,
                    llvm::OptimizationLevel Level);
void addMatrixPasses(llvm::ModulePassManager &Passes, Stage When,
                     llvm::OptimizationLevel Level);
void addBF16Passes(llvm::ModulePassManager &Passes, Stage When,
                   llvm::OptimizationLevel Level);

/// Runs on each function between inlining into it and simplifying it.
void addMatrixPassesAfterInlining(llvm::FunctionPassManager &Passes);

/// Runs on each loop just before LLVM decides whether to unroll it in full.
void addWmmaPassesBeforeUnrolling(llvm::LoopPassManager &Passes);
void addMatrixPassesBeforeUnrolling(llvm::LoopPassManager &Passes);

/// Puts every lowering into the default pipelines of \p Builder, and defines
/// the pipeline `tessera-lower`, which runs all stages in a row.
void registerLowering(llvm::PassBuilder &Builder);

} // namespace tessera

#endif // TESSERA_LOWER_PIPELINE_H
