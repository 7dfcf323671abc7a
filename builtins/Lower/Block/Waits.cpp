//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A product is a value in IR, but wgmma delivers it late. This finds the
/// places where a wave must wait:
///
///  1. A product's result, and each phi of one, may still be in flight. It can
///     stay so while its one use on any path is as the sums of the next
///     product. Otherwise it is awaited, just above all its uses.
///  2. A stage must not be released while a product may read it. So a
///     release_later is kept in a variable, and made after the next product has
///     started and all before it have ended. The matrix unit never runs dry.
///  3. Nothing is in flight across a barrier, a call or a return.
///
/// A forward analysis says where something may be in flight, so that other
/// paths, such as the producer's, get no waits.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/Warpgroup.h"
#include "compat/ADT.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace tessera {
namespace {

/// What may be so at a place. Each includes those before it.
enum class State { Idle, InFlight, Owing };

/// Whether the value that \p U reads is needed again afterwards.
bool isLiveAfter(const Use &U) {
  const BasicBlock *Home = cast<Instruction>(U.get())->getParent();
  const auto *User = cast<Instruction>(U.getUser());
  SmallSetVector<const BasicBlock *, 8> Reached;
  if (isa<PHINode>(User))
    Reached.insert(User->getParent());
  else
    compat::insertRange(Reached, successors(User->getParent()));
  // A path through the definition brings a new value.
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    if (Reached[Next] != Home)
      compat::insertRange(Reached, successors(Reached[Next]));
  Reached.remove(Home);
  return any_of(U->uses(), [&](const Use &Other) {
    const BasicBlock *There = placeOf(Other)->getParent();
    if (Reached.contains(There))
      return true;
    if (&Other == &U || There != placeOf(U)->getParent())
      return false;
    // Phis on different edges out of a block exclude each other.
    const auto *Second = cast<Instruction>(Other.getUser());
    return !isa<PHINode>(User) || !isa<PHINode>(Second) ||
           User->getParent() == Second->getParent();
  });
}

class Placer {
public:
  Placer(Team &T, Function &F, BlockCalls &Calls)
      : T(T), B(T.B), F(F), Calls(Calls), Tree(F), Joins(F) {}

  void run() {
    // A phi at each exit tells the uses after a loop from those within it.
    LoopInfo Loops(Tree);
    for (Loop *L : Loops)
      formLCSSARecursively(*L, Tree, &Loops, nullptr);
    awaitValues();
    analyse();

    B.SetInsertPoint(F.getEntryBlock().begin());
    Address = B.CreateAlloca(B.getInt32Ty());
    IsOwed = B.CreateAlloca(B.getInt1Ty());
    B.CreateStore(B.getInt32(0), Address);
    B.CreateStore(B.getFalse(), IsOwed);
    IsRemote = any_of(Calls, [](const auto &Call) {
      return Call.second->What == BlockOp::ReleaseLater &&
             Arrival::mayBeRemote(*Call.first);
    });
    for (BasicBlock &Block : F) {
      State Now = AtStart.lookup(&Block);
      for (Instruction *I : to_vector(make_pointer_range(Block))) {
        State Next = after(*I, Now);
        emit(*I, std::exchange(Now, Next));
      }
    }
    PromoteMemToReg({Address, IsOwed}, Tree);
  }

private:
  const BlockOp *operationOf(Value *V) const {
    return Calls.lookup(dyn_cast<CallInst>(V));
  }
  bool isStart(Value *V) const {
    const BlockOp *Op = operationOf(V);
    return Op && isForWarpgroups(T.Target, *Op);
  }
  bool is(Value *V, BlockOp::Kind What) const {
    return operationOf(V) && operationOf(V)->What == What;
  }

  void awaitValues() {
    SetVector<Instruction *> Late;
    for (CallInst *Call : make_first_range(Calls))
      if (isStart(Call))
        Late.insert(Call);
    for (size_t Next = 0; Next != Late.size(); ++Next) {
      Instruction *V = Late[Next];
      bool CanStay = all_of(V->uses(), [&](const Use &U) {
        return isa<PHINode>(U.getUser()) ||
               (isStart(U.getUser()) && U.getOperandNo() == 0);
      });
      if (!CanStay || any_of(V->uses(), isLiveAfter))
        await(*V);
      for (User *U : V->users())
        if (auto *Phi = dyn_cast<PHINode>(U))
          Late.insert(Phi);
    }
  }

  /// Leaves a `freeze` for the wait, which is emitted once the states are
  /// known.
  void await(Instruction &V) {
    Instruction *Above = placeOf(*V.use_begin());
    for (const Use &U : V.uses())
      Above = Tree.findNearestCommonDominator(Above, placeOf(U));
    // The uses may lie in a branch that only some lanes take.
    while (!Joins.dominates(Above->getParent(), V.getParent()))
      Above = Tree[Above->getParent()]->getIDom()->getBlock()->getTerminator();
    auto *Mark = new FreezeInst(&V, "", Above->getIterator());
    Mark->setDebugLoc(Above->getDebugLoc());
    V.replaceUsesWithIf(Mark, [&](Use &U) { return U.getUser() != Mark; });
    // Products that have started since need not end.
    Awaited.insert(&V);
    unsigned &Pending = Awaits[Mark];
    if (V.getParent() == Mark->getParent())
      for (Instruction *I = V.getNextNode(); I != Mark; I = I->getNextNode())
        Pending += isStart(I);
  }

  bool needsIdle(Instruction &I, State Before) const {
    if (const BlockOp *Op = operationOf(&I))
      return is_contained({BlockOp::Sync, BlockOp::Meet, BlockOp::SyncCluster,
                           BlockOp::Release},
                          Op->What) ||
             (Op->What == BlockOp::ReleaseLater && Before == State::Owing);
    if (auto Found = Awaits.find(&I); Found != Awaits.end())
      return Found->second == 0;
    return isa<ReturnInst>(I) || isRealCall(I);
  }

  /// Whether the owed arrival follows the start of \p I. A product that is
  /// awaited at once leaves it to that wait, since ptxas serialises all
  /// products if it meets both.
  bool pays(Instruction &I, State Before) const {
    return Before == State::Owing && isStart(&I) && !Awaited.contains(&I);
  }

  State after(Instruction &I, State Before) const {
    if (needsIdle(I, Before))
      return State::Idle;
    if (isStart(&I))
      return pays(I, Before) ? State::InFlight
                             : std::max(Before, State::InFlight);
    return is(&I, BlockOp::ReleaseLater) && Before == State::InFlight
               ? State::Owing
               : Before;
  }

  void analyse() {
    ReversePostOrderTraversal<Function *> Order(&F);
    for (bool Changed = true; std::exchange(Changed, false);) {
      for (BasicBlock *Block : Order) {
        State Now = AtStart.lookup(Block);
        for (Instruction &I : *Block)
          Now = after(I, Now);
        for (BasicBlock *Next : successors(Block))
          if (AtStart[Next] < Now) {
            AtStart[Next] = Now;
            Changed = true;
          }
      }
    }
  }

  void wait(unsigned Pending, State Before) {
    waitForProducts(T, Pending);
    if (Before != State::Owing)
      return;
    Arrival{B.CreateLoad(B.getInt32Ty(), Address),
            B.CreateLoad(B.getInt1Ty(), IsOwed), IsRemote}
        .release(T);
    B.CreateStore(B.getFalse(), IsOwed);
  }

  void emit(Instruction &I, State Before) {
    B.SetInsertPoint(&I);
    if (needsIdle(I, Before)) {
      if (Before != State::Idle)
        wait(0, Before);
    } else if (Awaits.contains(&I)) {
      waitForProducts(T, Awaits.at(&I));
    } else if (pays(I, Before)) {
      B.SetInsertPoint(I.getNextNode());
      wait(1, Before);
    } else if (is(&I, BlockOp::ReleaseLater) && Before == State::InFlight) {
      Arrival Owed = Arrival::of(T, cast<CallInst>(I), IsRemote);
      B.CreateStore(Owed.Address, Address);
      B.CreateStore(Owed.IsMade, IsOwed);
      Calls.erase(cast<CallInst>(&I));
      I.eraseFromParent();
      return;
    }
    if (Awaits.erase(&I)) {
      I.replaceAllUsesWith(pin(T, I.getOperand(0)));
      I.eraseFromParent();
    }
  }

  Team &T;
  Builder &B;
  Function &F;
  BlockCalls &Calls;
  DominatorTree Tree;
  PostDominatorTree Joins;
  /// How many groups each await leaves pending.
  DenseMap<Instruction *, unsigned> Awaits;
  DenseSet<Instruction *> Awaited;
  DenseMap<BasicBlock *, State> AtStart;
  /// The arrival that is owed.
  AllocaInst *Address = nullptr, *IsOwed = nullptr;
  bool IsRemote = false;
};

} // namespace

void placeWaits(Team &T, Function &F, BlockCalls &Calls) {
  auto IsStart = [&](const BlockOp *Op) {
    return isForWarpgroups(T.Target, *Op);
  };
  if (none_of(make_second_range(Calls), IsStart))
    return;
  T.MayLoadFromTiles =
      any_of(instructions(F), isRealCall) ||
      any_of(make_second_range(Calls), [&](const BlockOp *Op) {
        return Op->What == BlockOp::Locate || (Op->isProduct() && !IsStart(Op));
      });
  Placer(T, F, Calls).run();
}

} // namespace tessera
