//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces the calls that the host cannot make by their models, and records
/// the order in which diverged lanes reach them.
///
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Machine/Scheduler.h"
#include "Translate/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::sim {
namespace {

/// Orders a function's blocks so that each follows its predecessors, except
/// along back edges, and all of a loop precedes what follows the loop.
class BlockOrder {
public:
  using Position = decltype(Site::Position);

  explicit BlockOrder(Function &F) : Loops(DominatorTree(F)) {
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      Number.try_emplace(Block, Number.size());
  }

  Loop *loopOf(const Instruction &I) const {
    return Loops.getLoopFor(I.getParent());
  }
  /// \p Index orders the instructions of one block.
  Position of(const Instruction &I, unsigned Index) const {
    return within(loopOf(I), {Number.lookup(I.getParent()), Index});
  }
  Position endOf(const Loop &L) const { return within(&L, {~0U}); }

private:
  Position within(const Loop *L, Position P) const {
    for (; L; L = L->getParentLoop())
      P.insert(P.begin(), Number.lookup(L->getHeader()));
    return P;
  }

  LoopInfo Loops;
  DenseMap<const BasicBlock *, unsigned> Number;
};

using SiteMap = DenseMap<CallInst *, Site *>;

} // namespace

/// Removes empty assembly whose outputs are all tied to inputs.
static bool removeIdentityAsm(CallInst &Call) {
  auto *Asm = cast<InlineAsm>(Call.getCalledOperand());
  if (!Asm->getAsmString().trim().empty())
    return false;
  SmallVector<Value *> Outputs;
  unsigned Argument = 0;
  for (const InlineAsm::ConstraintInfo &C : Asm->ParseConstraints()) {
    unsigned Tied = 0;
    if (C.Type == InlineAsm::isOutput && !C.isIndirect)
      Outputs.push_back(nullptr);
    else if (C.Type == InlineAsm::isInput && !C.Codes.empty() &&
             !StringRef(C.Codes.front()).getAsInteger(10, Tied) &&
             Tied < Outputs.size())
      Outputs[Tied] = Call.getArgOperand(Argument);
    Argument += C.hasArg();
  }
  if (is_contained(Outputs, nullptr))
    return false;

  if (!Outputs.empty()) {
    IRBuilder<> B(&Call);
    Value *Result = PoisonValue::get(Call.getType());
    for (auto [Index, Output] : enumerate(Outputs))
      Result = Outputs.size() == 1
                   ? B.CreateBitOrPointerCast(Output, Call.getType())
                   : B.CreateInsertValue(Result, Output, Index);
    Call.replaceAllUsesWith(Result);
  }
  Call.eraseFromParent();
  return true;
}

/// Whether the host's back end or math library does what \p F means.
static bool runsOnHost(const Function &F) {
  if (F.isIntrinsic())
    return !F.isTargetIntrinsic() && !F.getName().starts_with("llvm.va_");
  static const TargetLibraryInfoImpl Library(Triple("x86_64-linux-gnu"));
  LibFunc Known;
  return TargetLibraryInfo(Library).getLibFunc(F, Known) &&
         any_of(F.getFunctionType()->subtypes(),
                [](Type *T) { return T->isFloatingPointTy(); });
}

static Callee describe(const CallInst &Call, const GPU &Target) {
  Function *F = Call.getCalledFunction();
  Type *Data = Call.getType()->isVoidTy() && !Call.arg_empty()
                   ? Call.getArgOperand(0)->getType()
                   : Call.getType();
  Callee C{F->getIntrinsicID() ? Intrinsic::getBaseName(F->getIntrinsicID())
                               : F->getName(),
           Target,
           {},
           frameSize(Call.getType()),
           Space::Generic,
           Data->getScalarType()->isHalfTy(),
           Data->getScalarType()->isBFloatTy()};
  for (const Value *Argument : Call.args())
    C.OperandSizes.push_back(frameSize(Argument->getType()));
  if (!Call.arg_empty() && Call.getArgOperand(0)->getType()->isPointerTy())
    C.Pointer =
        Space(Call.getArgOperand(0)->getType()->getPointerAddressSpace());
  return C;
}

/// Reports \p Message when a lane reaches \p I.
static void refuseAt(Instruction &I, const Twine &Message, SiteBuilder &Sites) {
  IRBuilder<> B(&I);
  Sites.execute(B, Sites.create(I, "", refusal(Message)), {}, B.getVoidTy());
}

void refuse(Instruction &I, const Twine &What, SiteBuilder &Sites) {
  refuseAt(I, What + " is not modelled", Sites);
  if (!I.use_empty())
    I.replaceAllUsesWith(PoisonValue::get(I.getType()));
  I.eraseFromParent();
}

/// The site that replaces \p Call, or null if the call stays or is gone.
static Site *modelCall(CallInst &Call, const GPU &Target, SiteBuilder &Sites) {
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (!removeIdentityAsm(Call))
      refuse(Call, "the inline assembly '" + Asm->getAsmString() + "'", Sites);
    return nullptr;
  }
  Function *F = Call.getCalledFunction();
  if (!F || !F->isDeclaration())
    return nullptr;
  Callee C = describe(Call, Target);
  if (Model Op = model(C)) {
    C.Name.consume_front("__tessera_sim_");
    return &Sites.create(Call, C.Name, *Op);
  }
  if (!runsOnHost(*F))
    refuse(Call,
           demangle(F->getName()) + " in waves of " + Twine(Target.WaveSize) +
               " on " + Target.Name,
           Sites);
  return nullptr;
}

/// The calls, direct or not, during which a lane may wait for others.
static DenseSet<CallInst *> findWaitingCalls(Module &M, const SiteMap &Models) {
  SetVector<CallInst *> Waiting;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I)) {
        Site *S = Models.lookup(Call);
        if (S ? S->Op.Waits != Scope::Thread : Call->isIndirectCall())
          Waiting.insert(Call);
      }
  DenseSet<Function *> Seen;
  for (size_t I = 0; I < Waiting.size(); ++I)
    if (Function *F = Waiting[I]->getFunction(); Seen.insert(F).second)
      for (User *U : F->users())
        if (auto *Call = dyn_cast<CallInst>(U))
          Waiting.insert(Call);
  return {Waiting.begin(), Waiting.end()};
}

/// Gives each call in \p Waiting its position, and makes the lanes in a loop
/// around one start each iteration together.
static void recordOrder(Function &F, const DenseSet<CallInst *> &Waiting,
                        const SiteMap &Models, SiteBuilder &Sites) {
  BlockOrder Order(F);
  SetVector<Loop *> Loops;
  unsigned Index = 0;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Waiting.contains(Call))
      continue;
    Site *S = Models.lookup(Call);
    if (!S) {
      S = &Sites.create(I, "call");
      Call->setTailCall(false);
      IRBuilder<> B(Call);
      SiteBuilder::call(B, hooks::enter, S);
      B.SetInsertPoint(Call->getNextNode());
      SiteBuilder::call(B, hooks::leave, nullptr);
    }
    S->Position = Order.of(I, Index++);
    for (Loop *L = Order.loopOf(I); L; L = L->getParentLoop())
      Loops.insert(L);
  }

  for (Loop *L : Loops) {
    IRBuilder<> B(&*L->getHeader()->getFirstInsertionPt());
    Site &S = Sites.create(*B.GetInsertPoint(), "loop", {Scope::ActiveLanes});
    S.Position = Order.endOf(*L);
    Sites.execute(B, S, {}, B.getVoidTy());
  }
}

void modelCalls(Module &M, const GPU &Target, SiteBuilder &Sites) {
  SiteMap Models;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (isa<UnreachableInst>(I))
        refuseAt(I, "the kernel reached unreachable code", Sites);
      else if (auto *Call = dyn_cast<CallInst>(&I))
        if (Site *S = modelCall(*Call, Target, Sites))
          Models[Call] = S;
    }

  DenseSet<CallInst *> Waiting = findWaitingCalls(M, Models);
  for (Function &F : M)
    if (!F.isDeclaration())
      recordOrder(F, Waiting, Models, Sites);

  for (auto [Call, S] : Models) {
    IRBuilder<> B(Call);
    SmallVector<Value *> Operands(Call->args());
    if (Value *Result = Sites.execute(B, *S, Operands, Call->getType()))
      Call->replaceAllUsesWith(Result);
    Call->eraseFromParent();
  }
}

} // namespace tessera::sim
