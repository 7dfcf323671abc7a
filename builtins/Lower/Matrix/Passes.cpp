//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes of the matrix lowering. No vector longer than a few registers
/// outlives them.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emitter.h"
#include "Lower/Matrix/Rewrites.h"
#include "Lower/Pipeline.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

bool usesMatrices(const Module &M) {
  return any_of(M, [](const Function &F) {
    return isMatrixOperation(F) || F.hasFnAttribute(LayoutAttribute);
  });
}

/// Whether \p T is so long that optimising it would take long: LLVM's cost
/// models and constant folders visit every element, many times over.
bool isHuge(const Type *T) {
  constexpr unsigned MaxElements = 64 * 64;
  return isTooLong(T) &&
         cast<FixedVectorType>(T)->getNumElements() > MaxElements;
}

bool hasValue(Function &F, bool (*Predicate)(const Type *)) {
  return any_of(instructions(F), [&](Instruction &I) {
    return Predicate(I.getType()) || any_of(I.operand_values(), [&](Value *V) {
             return Predicate(V->getType());
           });
  });
}

bool hasOperation(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && isMatrixOperation(*Callee);
  });
}

/// The least that lets a function's matrices be fused and its pointers be told
/// apart, before the pipeline has run.
void promoteVariables(Function &F, FunctionAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(PromotePass());
  Passes.addPass(EarlyCSEPass());
  Passes.run(F, Analyses);
}

/// Gives every definition a place behind it, and removes what needs no code.
void tidy(Function &F) {
  EliminateUnreachableBlocks(F);
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      if (Invoke->getType()->isVectorTy() && !Invoke->use_empty())
        SplitEdge(&Block, Invoke->getNormalDest());
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F))
    if (I.getType()->isVectorTy() && I.use_empty())
      Unused.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

///  1. Find the matrices and their extents.
///  2. Move those that do not fit in registers to memory.
///  3. Group the instructions into statements.
///  4. Emit each statement, as loops or in registers.
void lower(Function &F, FunctionAnalysisManager &Analyses, bool Optimizes) {
  tidy(F);
  orderChains(F);
  Analyses.invalidate(F, PreservedAnalyses::none());

  Machine Target{VectorUnit::of(F),
                 !Optimizes || F.hasOptNone() || F.hasMinSize()};
  // Otherwise Intel's preference for 256 bits makes the widest vectors illegal.
  AttributeFuncs::updateMinLegalVectorWidthAttr(F, Target.Unit.Bits);
  const TargetLibraryInfo &Library =
      Analyses.getResult<TargetLibraryAnalysis>(F);
  Scratch Temporaries(F, !Target.Unit.IsGPU &&
                             Library.has(LibFunc_aligned_alloc) &&
                             Library.has(LibFunc_free));
  Shapes Matrices(F, Target);
  Slots Storage(Matrices, Temporaries,
                Analyses.getResult<DominatorTreeAnalysis>(F),
                Align(std::max(Target.Unit.Bits / 8, 16U)));
  Storage.demote(F);

  std::vector<Statement> Statements =
      formStatements(F, Matrices, Storage, Analyses.getResult<AAManager>(F));
  DenseMap<Instruction *, SmallVector<Instruction *, 1>> Roots;
  for (const Statement &S : Statements)
    for (Instruction *I : S.Fused)
      if (I != S.Root)
        Roots[I].push_back(S.Root);
  Storage.limitLifetimes([&](Instruction *I) { return ArrayRef(Roots[I]); });

  Emission Shared{Target, Matrices, Temporaries};
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  emitStatements(F, Statements, Shared, Remarks);
  Analyses.invalidate(F, PreservedAnalyses::none());
}

/// At the start of the pipeline, lowers the functions with huge matrices. The
/// others wait until inlining has shown what surrounds their products, except
/// at -O0, where -fenable-matrix would run LLVM's own lowering first.
struct LowerMatrices : PassInfoMixin<LowerMatrices> {
  bool IsStart, Optimizes;

  LowerMatrices(bool IsStart, bool Optimizes)
      : IsStart(IsStart), Optimizes(Optimizes) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!usesMatrices(M))
      return PreservedAnalyses::all();
    forEachOperation<MultiplyAdd>(M, [](const MultiplyAdd &, Function &) {});
    if (IsStart)
      for_each(M, narrowSubscripts);
    bool OnlyHuge = IsStart && Optimizes;
    passInMemory(M, OnlyHuge ? isHuge : isTooLong);
    // The analyses of functions that have just been replaced must go.
    Analyses.invalidate(M, PreservedAnalyses::none());

    auto &PerFunction =
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    for (Function &F : M) {
      if (OnlyHuge ? !hasValue(F, isHuge)
                   : !hasOperation(F) && !hasValue(F, isTooLong))
        continue;
      if (OnlyHuge)
        promoteVariables(F, PerFunction);
      lower(F, PerFunction, Optimizes);
    }
    for (Function &F : make_early_inc_range(M))
      if (isMatrixOperation(F) && F.use_empty())
        F.eraseFromParent();
    return PreservedAnalyses::none();
  }
};

} // namespace
} // namespace tessera::matrix

void tessera::addMatrixPasses(ModulePassManager &Passes, Stage When,
                              OptimizationLevel Level) {
  if (When != Stage::Finish)
    Passes.addPass(matrix::LowerMatrices(When == Stage::Start,
                                         Level != OptimizationLevel::O0));
}
