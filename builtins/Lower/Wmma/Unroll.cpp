//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A fragment or an accumulator stays in registers only if every index into its
/// x[] is a constant. LLVM unrolls a loop over the elements only if its body is
/// small, so this asks for it, as `#pragma unroll` would.
///
//===----------------------------------------------------------------------===//

#include "IR/Block.h"
#include "Lower/Pipeline.h"
#include "compat/Target.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned MaxElements = 128;
/// Below the size at which LLVM refuses a pragma, and warns of that.
constexpr unsigned MaxInstructions = 12000;

bool isOperation(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Callee->getName().starts_with(WmmaOp::Prefix) ||
                    Callee->getName().starts_with(BlockOp::Prefix));
}

/// The variables that \p L indexes with something that it changes.
SmallPtrSet<const Value *, 4> indexedVariables(const Loop &L) {
  SmallPtrSet<const Value *, 4> Found;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const Value *Pointer = getLoadStorePointerOperand(&I);
          Pointer && !L.isLoopInvariant(Pointer) &&
          isa<AllocaInst>(getUnderlyingObject(Pointer)))
        Found.insert(getUnderlyingObject(Pointer));
  return Found;
}

/// Operations take and give fragments as short vectors.
bool movesFragment(const Instruction &I,
                   const SmallPtrSetImpl<const Value *> &Variables) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  auto *Moved =
      Pointer ? dyn_cast<FixedVectorType>(I.getAccessType()) : nullptr;
  return Moved && Moved->getNumElements() <= MaxElements &&
         Variables.contains(getUnderlyingObject(Pointer));
}

struct UnrollElementLoops : PassInfoMixin<UnrollElementLoops> {
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &,
                        LoopStandardAnalysisResults &Results, LPMUpdater &) {
    const Function &F = *L.getHeader()->getParent();
    if (!compat::isGPU(compat::tripleOf(*F.getParent())) || !L.isInnermost() ||
        hasUnrollTransformation(&L) != TM_Unspecified)
      return PreservedAnalyses::all();
    size_t Trips = Results.SE.getSmallConstantTripCount(&L), Size = 0;
    for (const BasicBlock *Block : L.blocks())
      Size += Block->size();
    if (!Trips || Trips > MaxElements || Trips * Size > MaxInstructions)
      return PreservedAnalyses::all();
    auto Variables = indexedVariables(L);
    if (!Variables.empty() && any_of(instructions(F), isOperation) &&
        any_of(instructions(F), [&](const Instruction &I) {
          return movesFragment(I, Variables);
        })) {
      LLVMContext &Context = F.getContext();
      L.setLoopID(makePostTransformationMetadata(
          Context, L.getLoopID(), {},
          MDNode::get(Context,
                      MDString::get(Context, "llvm.loop.unroll.full"))));
    }
    return PreservedAnalyses::all();
  }
};

} // namespace

void addWmmaPassesBeforeUnrolling(LoopPassManager &Passes) {
  Passes.addPass(UnrollElementLoops());
}

} // namespace tessera
