//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the tessera.wmma.* operations, and hands each to its lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Collected.h"
#include "Lower/Pipeline.h"
#include "Lower/Wmma/Convergence.h"
#include "Lower/Wmma/Instructions.h"
#include "Lower/Wmma/LateStores.h"
#include "Lower/Wmma/Narrow.h"
#include "Lower/Wmma/OneLane.h"
#include "Lower/Wmma/Opaque.h"
#include "Lower/Wmma/PrivateMemory.h"
#include "Lower/Wmma/Rearrange.h"
#include "Lower/Wmma/Split.h"
#include "Lower/Wmma/Tidy.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera {
namespace {

class ModuleLowering : public Collected<WmmaOp> {
public:
  explicit ModuleLowering(Module &M) : Collected(M) {
    for (Function *F : Callers)
      lowerFunction(*F);
    eraseDeclarations();
  }

private:
  void lowerFunction(Function &F) {
    removeUnreachableBlocks(F);
    Wave W(F, WaveTarget::of(F));
    if (W.Target.has(Capability::SchedulingBarrier) && W.isOptimized())
      lowerCopiesWithLateStores(F, Operations);
    // Definitions are lowered before their uses, so that each operation can
    // look through what its operands became.
    auto Calls = callsIn(F, W.Target);
    bool HasWaves = W.Target.has(Capability::Waves);
    if (HasWaves)
      requestHolds(F);
    for (auto [Call, Op] : Calls) {
      W.B.SetInsertPoint(Call);
      if (HasWaves)
        trapOnPrivateMemory(W, *Call);
      if (Value *Result = lower(W, *Op, *Call))
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
    if (HasWaves && W.isOptimized())
      packHalfAccumulators(F);
  }

  Value *lower(Wave &W, const WmmaOp &Op, CallInst &Call) {
    if (Op.Fragments.empty()) {
      lowerAsyncCopy(W, Op, Call);
      return nullptr;
    }
    Value *First = Call.getArgOperand(0);
    if (Op.What == WmmaOp::Fill) {
      if (bitsOf(Op.Fragments[0].Type) == 4)
        First = W.B.CreateAnd(First, 0xf);
      if (W.Target.isPacked(Op.Fragments[0]))
        First = W.B.CreateOr(First, W.B.CreateShl(First, 4));
      return W.B.CreateVectorSplat(lengthOf(&Call), First);
    }
    if (!W.Target.has(Capability::Waves))
      return lowerForOneLane(W.B, Op, Call);

    auto *Transfer =
        W.Target.opaqueTile(Op.Fragments[0]) ? lowerOpaqueAccess : lowerAccess;
    switch (Op.What) {
    case WmmaOp::Load:
      return Transfer(W, Access(Op, Call));
    case WmmaOp::Store:
    case WmmaOp::AtomicAdd:
      // Other lanes may have read this memory, and may read it next.
      W.synchronize();
      Transfer(W, Access(Op, Call));
      W.synchronize();
      return nullptr;
    case WmmaOp::MultiplyAdd:
    case WmmaOp::MultiplyScaled:
      return lowerMultiplyAdd(W, Op, Call, Warned);
    case WmmaOp::Dequantize:
      return lowerDequantize(W, Op, Call);
    case WmmaOp::Row:
    case WmmaOp::Column:
      return lowerCoordinate(W, Op, First);
    case WmmaOp::Convert:
    case WmmaOp::Transpose:
      return lowerConversion(W, Op, First);
    default:
      return lowerReduction(W, Op, First);
    }
  }

  StringSet<> Warned;
};

bool hasWaves(const Module &M) {
  return Processor::get(compat::tripleOf(M), "", "").has(Capability::Waves);
}

struct WmmaPass : PassInfoMixin<WmmaPass> {
  WmmaPass(Stage When, OptimizationLevel Level) : When(When), Level(Level) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    bool Changed = When == Stage::Start   ? start(M, Analyses)
                   : When == Stage::Lower ? lower(M, Analyses)
                                          : finish(M);
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  bool start(Module &M, ModuleAnalysisManager &Analyses) const {
    bool Changed = hasWaves(M) ? markConvergent<WmmaOp>(M) : lower(M, Analyses);
    if (hasWaves(M))
      rejectPrivateMemory(M);
    return forgetAccessMarks(M) || Changed;
  }

  static bool finish(Module &M) {
    bool Changed = specializeWmmaPointers(M);
    for (Function &F : make_filter_range(M, hasWaveInstructions)) {
      if (Processor::of(F).has(Capability::PairsFloats))
        scalarizeCarriedSums(F);
      if (Processor::of(F).has(Capability::ExpandsTraps))
        followTraps(F);
    }
    return holdWaveInstructions(M) || Changed;
  }

  /// For a CPU this happens at the start, so that the matrix lowering has all
  /// its stages for the result. For a GPU it waits until pointers are known.
  bool lower(Module &M, ModuleAnalysisManager &Analyses) const {
    if (hasWaves(M))
      splitLargeOperations(M);
    ModuleLowering Lowered(M);
    if (Lowered.FoundAny && hasWaves(M) && Level != OptimizationLevel::O0)
      tidy(Lowered.Callers.getArrayRef(), Analyses);
    return Lowered.FoundAny;
  }

  Stage When;
  OptimizationLevel Level;
};

} // namespace

void addWmmaPasses(ModulePassManager &Passes, Stage When,
                   OptimizationLevel Level) {
  Passes.addPass(WmmaPass(When, Level));
}

} // namespace tessera
