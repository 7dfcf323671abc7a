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

#include "IR/Panels.h"
#include "Lower/Matrix/Emit/Emitter.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Lower/Matrix/Product/Panels/Panels.h"
#include "Lower/Pipeline.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Marks a function between its lowering and the end of the pipeline.
constexpr StringLiteral HadProducts = "tessera-had-products";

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

bool calls(Function &F, function_ref<bool(const Function &)> Predicate) {
  return any_of(instructions(F), [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && Predicate(*Callee);
  });
}

bool hasOperation(Function &F) { return calls(F, isMatrixOperation); }

bool isStrict(const Function &F) {
  return F.hasFnAttribute(Attribute::StrictFP);
}

/// The functions that satisfy \p Predicate, and all that they call by name.
SetVector<Function *> withCallees(Module &M,
                                  bool (*Predicate)(const Function &)) {
  SetVector<Function *> Found;
  for (Function &F : M)
    if (!F.isDeclaration() && Predicate(F))
      Found.insert(&F);
  for (unsigned Next = 0; Next < Found.size(); ++Next)
    for (Instruction &I : instructions(*Found[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration())
          Found.insert(Callee);
  return Found;
}

/// Puts the code that Clang wrote into forms that stay cheap.
void prepare(Module &M, bool Optimizes) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // The attribute tells later stages that the module has matrices, even if
    // its operations have been lowered or optimised away by then.
    if (!F.hasFnAttribute(LayoutAttribute))
      F.addFnAttr(LayoutAttribute, "column-major");
    copyArraysAsVectors(F);
    aliasElements(F);
    narrowSubscripts(F);
    if (Optimizes)
      pinVariables(F);
  }
  for (Function *F : withCallees(M, [](const Function &F) {
         return getAssumptions(F).contains(NonAllocating);
       }))
    addAssumptions(*F, {NonAllocating});
}

/// Before the pipeline has run, variables are still in memory. This is the
/// least optimisation after which matrices can be fused, and pointers told
/// apart.
void promoteVariables(Function &F, FunctionAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(PromotePass());
  // EarlyCSE would merge equal products that run in different rounding modes.
  if (!isStrict(F))
    Passes.addPass(EarlyCSEPass());
  Passes.run(F, Analyses);
}

/// Makes values of the variables that are in memory only for the sake of code
/// that works element by element, where that can work on whole matrices.
void regainValues(Function &F, FunctionAnalysisManager &Analyses) {
  SmallPtrSet<Value *, 8> Variables;
  bool Changed = raiseElementLoops(F, Analyses, Variables);
  Changed |= widenSubscripts(F, Analyses);
  if (Changed) {
    for (Value *Variable : Variables)
      unpinVariable(*Variable);
    pinVariables(F);
    Analyses.invalidate(F, PreservedAnalyses::none());
    FunctionPassManager Passes;
    Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
    Passes.addPass(SimplifyCFGPass());
    Passes.run(F, Analyses);
  }
  bypassSubscripts(F, Analyses.getResult<AAManager>(F));
}

/// Removes dead code, and gives each `invoke` of a vector an edge of its own,
/// so that code can be put right behind every definition.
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
///  5. Find places for the temporaries.
///  6. If there are many products, move their loops to functions of their own.
void lower(Function &F, FunctionAnalysisManager &Analyses, bool Optimizes) {
  tidy(F);
  avoidHugeIntegers(F);
  Analyses.invalidate(F, PreservedAnalyses::none());
  if (Optimizes && !F.hasOptNone())
    moveTransposes(F, Analyses.getResult<LoopAnalysis>(F));
  orderChains(F);
  narrowFactors(F);
  if (any_of(instructions(F),
             [](Instruction &I) { return Product::match(&I).has_value(); }))
    F.addFnAttr(HadProducts);

  Machine Target{VectorUnit::of(F),
                 !Optimizes || F.hasOptNone() || F.hasMinSize()};
  Target.SharesProducts = count_if(instructions(F), [](Instruction &I) {
                            std::optional<Product> P = Product::match(&I);
                            return P && isWorthACall(*P);
                          }) > MaxInRegisters;
  // Otherwise Intel's preference for 256 bits makes the widest vectors illegal.
  AttributeFuncs::updateMinLegalVectorWidthAttr(F, Target.Unit.Bits);
  Shapes Matrices(F, Target);
  Slots Storage(F, Matrices, Analyses.getResult<DominatorTreeAnalysis>(F),
                Align(std::max(Target.Unit.Bits / 8, 16U)));
  Storage.demote();

  std::vector<Statement> Statements =
      formStatements(F, Matrices, Storage, Analyses.getResult<AAManager>(F));
  SmallPtrSet<Instruction *, 8> Updates;
  for (const Statement &S : Statements)
    if (!S.Hazards.empty())
      Updates.insert(S.Root);
  Storage.markLifetimes(
      [&](StoreInst &Store) { return Updates.contains(&Store); });

  Emission Shared{Target, Matrices};
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  SmallVector<Nest> Nests = emitStatements(F, Statements, Shared, Remarks);
  placeTemporaries(F, Optimizes);
  outlineNests(F, Nests);
  Analyses.invalidate(F, PreservedAnalyses::none());
  scalarizeIfBigEndian(F, Analyses);
}

/// Most functions wait until inlining has shown what surrounds their products.
/// These are lowered at the start of the pipeline:
///  - all at -O0, where -fenable-matrix would run LLVM's own lowering first;
///  - those with huge matrices;
///  - those that run in the program's own floating-point environment, on which
///    a product does not depend as far as LLVM knows.
struct LowerMatrices : PassInfoMixin<LowerMatrices> {
  bool IsStart, Optimizes;

  LowerMatrices(bool IsStart, bool Optimizes)
      : IsStart(IsStart), Optimizes(Optimizes) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    revealStridedPointers(M);
    if (!usesMatrices(M))
      return PreservedAnalyses::all();
    forEachOperation<MultiplyAdd>(M, [](const MultiplyAdd &, Function &) {});
    if (IsStart)
      prepare(M, Optimizes);
    bool IsEarly = IsStart && Optimizes;
    if (IsEarly)
      inlineWrappers(
          M, [](Function &F) { return hasValue(F, isHuge); },
          Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
              .getManager());
    passInMemory(M, IsEarly ? isHuge : isTooLong);
    // The analyses of functions that have just been replaced must go.
    Analyses.invalidate(M, PreservedAnalyses::none());

    auto &PerFunction =
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    SetVector<Function *> Strict = withCallees(M, isStrict);
    for (Function *Each : to_vector(make_pointer_range(M))) {
      Function &F = *Each;
      if (!IsEarly) {
        if (Optimizes && !F.isDeclaration() && !F.hasOptNone())
          regainValues(F, PerFunction);
        if (hasOperation(F) || hasValue(F, isTooLong))
          lower(F, PerFunction, Optimizes);
      } else if (hasValue(F, isHuge) ||
                 (Strict.contains(&F) && hasOperation(F))) {
        promoteVariables(F, PerFunction);
        lower(F, PerFunction, Optimizes);
      } else {
        hideStridedPointers(F);
      }
      if (!IsEarly && !F.isDeclaration()) {
        placeTemporaries(F, Optimizes);
        keepStoresScalar(F, true);
      }
    }
    for (Function &F : make_early_inc_range(M))
      if (isMatrixOperation(F) && F.use_empty())
        F.eraseFromParent();
    return PreservedAnalyses::none();
  }
};

struct CopyForCallers : PassInfoMixin<CopyForCallers> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    auto IsOperation = [](const Function &F) {
      return isMatrixOperation(F) || F.getName().starts_with(PanelOp::Prefix);
    };
    bool HasMatrices = usesMatrices(M);
    if (!HasMatrices && none_of(M, IsOperation))
      return PreservedAnalyses::all();
    bool Changed = copyForCallers(M, [&](Function &F) {
      return calls(F, IsOperation) || (HasMatrices && hasValue(F, isTooLong));
    });
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

/// Unrolling would hide what a loop does to its matrices.
struct InspectLoop : PassInfoMixin<InspectLoop> {
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &,
                        LoopStandardAnalysisResults &Results, LPMUpdater &) {
    const Function &F = *L.getHeader()->getParent();
    if (!F.hasFnAttribute(LayoutAttribute) ||
        compat::isGPU(compat::tripleOf(*F.getParent())))
      return PreservedAnalyses::all();
    noteStallingStores(L, Results.SE);
    // Code for GPUs asks to unroll each loop over a fragment, which here has
    // the whole tile. Until inlining, it may be known only by a reference.
    StringRef Pragmas[] = {"llvm.loop.unroll.enable", "llvm.loop.unroll.full"};
    if (hasUnrollTransformation(&L) == TM_ForcedByUser &&
        isElementLoop(L, Results.SE))
      L.setLoopID(makePostTransformationMetadata(F.getContext(), L.getLoopID(),
                                                 Pragmas, {}));
    return PreservedAnalyses::all();
  }
};

/// Inlining brings together the accesses of a variable, for SROA to find.
struct PinVariables : PassInfoMixin<PinVariables> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    const Module &M = *F.getParent();
    if (!hasValue(F, isTooLong) ||
        !(F.hasFnAttribute(LayoutAttribute) || usesMatrices(M)) ||
        !pinVariables(F))
      return PreservedAnalyses::all();
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

struct LowerPanels : PassInfoMixin<LowerPanels> {
  bool Optimizes;

  explicit LowerPanels(bool Optimizes) : Optimizes(Optimizes) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return lowerPanelOperations(M, Optimizes) ? PreservedAnalyses::none()
                                              : PreservedAnalyses::all();
  }
};

struct FinishMatrices : PassInfoMixin<FinishMatrices> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!usesMatrices(M))
      return PreservedAnalyses::all();
    guardRegisterWidths(M);
    auto &PerFunction =
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    for (Function &F : M) {
      keepStoresScalar(F, false);
      if (F.hasFnAttribute(HadProducts))
        sinkHoistedOperands(F, PerFunction);
      F.removeFnAttr(HadProducts);
      cutLongBlocks(F);
    }
    return PreservedAnalyses::none();
  }
};

} // namespace
} // namespace tessera::matrix

void tessera::addMatrixPasses(ModulePassManager &Passes, Stage When,
                              OptimizationLevel Level) {
  if (When != Stage::Finish)
    Passes.addPass(matrix::CopyForCallers());
  if (When == Stage::Finish)
    Passes.addPass(matrix::FinishMatrices());
  else
    Passes.addPass(matrix::LowerMatrices(When == Stage::Start,
                                         Level != OptimizationLevel::O0));
  if (When == Stage::Lower)
    Passes.addPass(matrix::LowerPanels(Level != OptimizationLevel::O0));
}

void tessera::addMatrixPassesAfterInlining(FunctionPassManager &Passes) {
  Passes.addPass(matrix::PinVariables());
}

void tessera::addMatrixPassesBeforeUnrolling(LoopPassManager &Passes) {
  Passes.addPass(matrix::InspectLoop());
}
