//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each lane moves only its share of a tile, so a tile in a local array would
/// be mostly missing from every lane's copy.
///
/// The verdict must not depend on the optimisation level, so it is reached on a
/// copy of the module, in which calls are inlined and variables are promoted
/// whatever their attributes say.
///
/// It must also name the user's line without debug information. The header
/// gives each function that accesses memory the attribute
/// `warning("tessera.wmma.memory N...")`, which lists the pointer arguments.
/// Clang then attaches its source location to every call of that function.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/PrivateMemory.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/Intrinsics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr StringLiteral MarkAttribute = "dontcall-warn";
constexpr StringLiteral MarkPrefix = "tessera.wmma.memory ";
constexpr StringLiteral Message =
    "this pointer leads to a local variable, of which each lane has its own, "
    "but a tile's loads, stores and copies need memory that the wave shares; "
    "use __shared__ or global memory";

/// The argument numbers in the header's mark on \p F; empty if it has none.
StringRef markOf(const Function &F) {
  StringRef Mark = F.getFnAttribute(MarkAttribute).getValueAsString();
  return Mark.consume_front(MarkPrefix) ? Mark : "";
}

bool isAccess(const Function &F) {
  return !markOf(F).empty() ||
         (F.getName().starts_with(WmmaOp::Prefix) &&
          any_of(F.getFunctionType()->params(),
                 [](Type *T) { return T->isPointerTy(); }));
}

/// The arguments of the access \p Call that point to a tile.
SmallVector<const Value *, 2> tilePointers(const CallInst &Call) {
  SmallVector<const Value *, 2> Pointers;
  StringRef Mark = markOf(*Call.getCalledFunction());
  for (auto [Index, Argument] : enumerate(Call.args()))
    if (Argument->getType()->isPointerTy() &&
        (Mark.empty() || is_contained(split(Mark, ' '), utostr(Index))))
      Pointers.push_back(Argument);
  return Pointers;
}

/// Brings each pointer's origin and its accesses into one function, as far as
/// that takes little time.
void exposePointers(Module &M) {
  for (Function &F : M) {
    if (!markOf(F).empty()) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
    F.removeFnAttr(Attribute::OptimizeNone);
    F.removeFnAttr(Attribute::NoInline);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->removeFnAttr(Attribute::NoInline);
  }

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Registry;
  Registry.registerModuleAnalyses(MAM);
  Registry.registerCGSCCAnalyses(CGAM);
  Registry.registerFunctionAnalyses(FAM);
  Registry.registerLoopAnalyses(LAM);
  Registry.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  FunctionPassManager Simplify;
  Simplify.addPass(SROAPass(SROAOptions::ModifyCFG));
  Simplify.addPass(EarlyCSEPass());
  Simplify.addPass(SimplifyCFGPass());
  constexpr int InlineThreshold = 2000;
  ModuleInlinerWrapperPass Inliner(getInlineParams(InlineThreshold),
                                   /*MandatoryFirst=*/false);
  Inliner.addModulePass(GlobalDCEPass());
  Inliner.getPM().addPass(
      createCGSCCToFunctionPassAdaptor(std::move(Simplify)));
  Inliner.run(M, MAM);
}

/// Silences the remarks of passes that only work on the copy.
class Silence {
public:
  explicit Silence(LLVMContext &Context)
      : Context(Context), Saved(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  }
  ~Silence() { Context.setDiagnosticHandler(std::move(Saved)); }

private:
  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Saved;
};

} // namespace

void rejectPrivateMemory(Module &M) {
  if (none_of(M, isAccess))
    return;
  std::unique_ptr<Module> Copy = CloneModule(M);
  {
    Silence Quiet(M.getContext());
    exposePointers(*Copy);
  }

  // One line of source may have been inlined in many places.
  SmallPtrSet<const MDNode *, 4> Reported;
  for (Function &F : *Copy) {
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (!Call || !Call->getCalledFunction() ||
          !isAccess(*Call->getCalledFunction()) ||
          none_of(tilePointers(*Call), [](const Value *Pointer) {
            return originsOf(Pointer).contains(PrivateSpace);
          }))
        continue;
      const MDNode *Line = Call->getMetadata("srcloc");
      if (!Line || Reported.insert(Line).second)
        reportErrorAtSource(*Call, Message);
    }
  }
}

bool forgetAccessMarks(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (markOf(F).empty())
      continue;
    F.removeFnAttr(MarkAttribute);
    Changed = true;
  }
  return Changed;
}

void trapOnPrivateMemory(Wave &W, CallInst &Call) {
  Builder &B = W.B;
  for (Value *Pointer : Call.args()) {
    if (!Pointer->getType()->isPointerTy())
      continue;
    SmallSet<unsigned, 4> Origins = originsOf(Pointer);
    if (!Origins.contains(GenericSpace) && !Origins.contains(PrivateSpace))
      continue;
    Value *IsPrivate =
        W.Target.has(Capability::SpaceTest)
            ? compat::callIntrinsic(B, Intrinsic::nvvm_isspacep_local,
                                    {Pointer})
            : compat::callIntrinsic(B, Intrinsic::amdgcn_is_private, {Pointer});
    B.SetInsertPoint(SplitBlockAndInsertIfThen(IsPrivate, Call.getIterator(),
                                               /*Unreachable=*/false));
    compat::callIntrinsic(B, Intrinsic::trap);
    B.SetInsertPoint(&Call);
  }
}

} // namespace tessera
