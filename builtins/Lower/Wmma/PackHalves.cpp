//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// RDNA3 keeps each 16-bit sum in one half of a register, so `issue` spreads a
/// dense tile before each instruction and gathers it afterwards. This removes
/// that work, and puts a second tile into the idle halves:
///
///  1. Phis that carry accumulators are split into phis of one tile each. These
///     and the instructions' results are the nodes; a web is the nodes that
///     hold one running sum.
///  2. The last node of a web is paired with the last of another web.
///  3. pack(Low, High) builds the registers that hold both. It undoes whichever
///     was defined later: an instruction becomes a .tied one on the pair before
///     it, and a phi a phi of pairs. Any other value is interleaved.
///  4. Remaining uses of a node take it from the newest pair that holds it, so
///     that no older pair stays alive across a .tied instruction.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Instructions.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned SumOperand = 2, HighOperand = 3;

/// The instruction whose low halves \p V gathers, if it has the form that
/// `issue` gives it.
IntrinsicInst *stepOf(Value *V, Intrinsic::ID ID) {
  auto *Gather = dyn_cast<ShuffleVectorInst>(V);
  auto *Step =
      Gather ? dyn_cast<IntrinsicInst>(Gather->getOperand(0)) : nullptr;
  if (!Step || Step->getIntrinsicID() != ID || !Step->hasOneUse() ||
      !cast<Constant>(Step->getArgOperand(HighOperand))->isNullValue())
    return nullptr;
  unsigned Length = lengthOf(Step) / 2;
  auto *Spread = dyn_cast<ShuffleVectorInst>(Step->getArgOperand(SumOperand));
  bool Matches =
      Spread && Spread->getOperand(0)->getType() == V->getType() &&
      equal(Spread->getShuffleMask(), createInterleaveMask(Length, 2)) &&
      equal(Gather->getShuffleMask(), createStrideMask(0, 2, Length));
  return Matches ? Step : nullptr;
}

class Packer {
public:
  Packer(Function &F, Intrinsic::ID Untied, Intrinsic::ID Tied)
      : F(F), B(F.getContext()), Untied(Untied), Tied(Tied) {}

  void run() {
    for (Instruction &I : instructions(F))
      if (stepOf(&I, Untied))
        Nodes.insert(&I);
    if (Nodes.empty())
      return;
    Tile = cast<FixedVectorType>(Nodes.front()->getType());
    Tree.recalculate(F);
    // Sums then leave a loop through phis, and are gathered only outside it.
    LoopInfo Loops(Tree);
    for (Loop *L : Loops)
      formLCSSARecursively(*L, Tree, &Loops, /*SE=*/nullptr);
    splitPhis();
    pairWebs();
    replaceNodes();
  }

private:
  SmallVector<PHINode *> findCarryingPhis() const {
    SetVector<Value *> Reached(Nodes.begin(), Nodes.end());
    SmallVector<PHINode *> Phis;
    for (unsigned I = 0; I != Reached.size(); ++I)
      for (User *U : Reached[I]->users())
        if (isa<PHINode, ShuffleVectorInst, BitCastInst>(U) &&
            U->getType()->isVectorTy() &&
            U->getType()->getScalarSizeInBits() == 16 &&
            lengthOf(U) % Tile->getNumElements() == 0 && Reached.insert(U) &&
            isa<PHINode>(U))
          Phis.push_back(cast<PHINode>(U));
    return Phis;
  }

  /// Gives \p New the predecessors of \p Like, and for each \p ValueFrom it.
  void fillPhi(PHINode &New, const PHINode &Like,
               function_ref<Value *(BasicBlock *)> ValueFrom) {
    for (BasicBlock *Before : Like.blocks()) {
      int Earlier = New.getBasicBlockIndex(Before);
      New.addIncoming(Earlier < 0 ? ValueFrom(Before)
                                  : New.getIncomingValue(Earlier),
                      Before);
    }
  }

  void splitPhis() {
    for (PHINode *Whole : findCarryingPhis()) {
      unsigned Length = Tile->getNumElements();
      Type *AsTiles = Whole->getType()->getWithNewType(Tile->getElementType());
      SmallVector<Value *> Parts;
      for (unsigned I = 0; I != lengthOf(Whole) / Length; ++I) {
        PHINode *Part = PHINode::Create(Tile, Whole->getNumIncomingValues(), "",
                                        Whole->getIterator());
        fillPhi(*Part, *Whole, [&](BasicBlock *Before) {
          B.SetInsertPoint(Before->getTerminator());
          return part(
              B,
              B.CreateBitCast(Whole->getIncomingValueForBlock(Before), AsTiles),
              I, Length);
        });
        Parts.push_back(Part);
        Nodes.insert(Part);
      }
      B.SetInsertPoint(Whole->getParent(),
                       Whole->getParent()->getFirstInsertionPt());
      Whole->replaceAllUsesWith(
          B.CreateBitCast(join(B, Parts), Whole->getType()));
      Whole->eraseFromParent();
    }
  }

  /// The node that the tile \p V is a copy of; else \p V.
  Value *resolve(Value *V) const {
    Indices Picked = createSequentialMask(0, Tile->getNumElements(), 0);
    Value *Source = V;
    while (!Nodes.contains(Source))
      if (!stepToSource(Source, Picked))
        return V;
    return ShuffleVectorInst::isIdentityMask(Picked, Picked.size()) ? Source
                                                                    : V;
  }

  Value *inputOf(IntrinsicInst &Step) const {
    return resolve(cast<User>(Step.getArgOperand(SumOperand))->getOperand(0));
  }

  EquivalenceClasses<Value *> findWebs() const {
    EquivalenceClasses<Value *> Webs;
    for (Value *Node : Nodes) {
      auto Link = [&](Value *Input) {
        Webs.unionSets(Node, Nodes.contains(Input) ? Input : Node);
      };
      if (auto *Phi = dyn_cast<PHINode>(Node))
        for (Value *Incoming : Phi->incoming_values())
          Link(resolve(Incoming));
      else
        Link(inputOf(*stepOf(Node, Untied)));
    }
    return Webs;
  }

  bool isOpen(Value *V) const {
    return Nodes.contains(V) && !Packed.contains(V);
  }

  void pairWebs() {
    EquivalenceClasses<Value *> Webs = findWebs();
    for (BasicBlock *Block : post_order(&F)) {
      SmallVector<Value *> Last;
      for (Instruction &I : reverse(*Block))
        if (Nodes.contains(&I))
          Last.push_back(&I);
      for (Value *Node : Last) {
        if (!isOpen(Node))
          continue;
        auto *Partner = find_if(Last, [&](Value *Other) {
          return isOpen(Other) && !Webs.isEquivalent(Node, Other);
        });
        if (Partner == Last.end())
          pack(Node, PoisonValue::get(Tile));
        else
          pack(*Partner, Node);
        // Put off until now, because a loop leads back to pairs being built.
        while (!Unfilled.empty())
          Unfilled.pop_back_val()();
      }
    }
  }

  /// Whichever of two values, both available at one place, is defined later.
  Instruction *later(Value *L, Value *R) const {
    auto *First = dyn_cast<Instruction>(L), *Second = dyn_cast<Instruction>(R);
    if (!First || !Second)
      return First ? First : Second;
    bool InOrder =
        First->getParent() == Second->getParent()
            ? First->comesBefore(Second)
            : Tree.dominates(First->getParent(), Second->getParent());
    return InOrder ? Second : First;
  }

  Value *pack(Value *Low, Value *High) {
    if (Value *Known = Pairs.lookup({Low, High}))
      return Known;
    Instruction *Last = later(Low, High);
    Value *Pair = nullptr;
    if (!Last || !isOpen(Last) || Low == High)
      Pair = interleave(Low, High, Last);
    else if (auto *Phi = dyn_cast<PHINode>(Last))
      Pair = packPhi(Low, High, *Phi);
    else
      Pair = packStep(Low, High, Last == High);
    if (auto *Holder = dyn_cast<Instruction>(Pair)) {
      Holders[Low].emplace_back(Holder, 0);
      Holders[High].emplace_back(Holder, 1);
    }
    return Pairs[{Low, High}] = Pair;
  }

  Value *interleave(Value *Low, Value *High, Instruction *Last) {
    B.SetInsertPoint(Last ? *Last->getInsertionPointAfterDef()
                          : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return B.CreateShuffleVector(
        Low, High, createInterleaveMask(Tile->getNumElements(), 2));
  }

  Value *packPhi(Value *Low, Value *High, PHINode &Last) {
    PHINode *Pair =
        PHINode::Create(VectorType::getDoubleElementsVectorType(Tile),
                        Last.getNumIncomingValues(), "", Last.getIterator());
    BasicBlock *Block = Last.getParent();
    for (Value *Half : {Low, High})
      if (isOpen(Half) && cast<Instruction>(Half)->getParent() == Block)
        Packed.insert(Half);
    Unfilled.emplace_back([this, Pair, Low, High, Block, &Last] {
      fillPhi(*Pair, Last, [&](BasicBlock *Before) {
        return pack(resolve(Low->DoPHITranslation(Block, Before)),
                    resolve(High->DoPHITranslation(Block, Before)));
      });
    });
    return Pair;
  }

  Value *packStep(Value *Low, Value *High, bool IsHigh) {
    Value *&Own = IsHigh ? High : Low;
    Packed.insert(Own);
    IntrinsicInst &Step = *stepOf(Own, Untied);
    Own = inputOf(Step);
    bool IsAlone = !IsHigh && isa<PoisonValue>(High);
    Value *Before = pack(Low, High);
    // After the gather, for the other half may be defined between the two.
    B.SetInsertPoint(Step.user_back());
    Value *Left = Step.getArgOperand(0);
    return B.CreateIntrinsic(
        IsAlone ? Untied : Tied, {Before->getType(), Left->getType()},
        {Left, Step.getArgOperand(1), Before, B.getInt1(IsHigh)});
  }

  void replaceUse(Use &U) {
    std::pair<Instruction *, unsigned> Newest{};
    for (auto Holder : Holders[U.get()])
      if (Tree.dominates(Holder.first, U) &&
          (!Newest.first || later(Newest.first, Holder.first) == Holder.first))
        Newest = Holder;
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    B.SetInsertPoint(Phi ? Phi->getIncomingBlock(U)->getTerminator()
                         : cast<Instruction>(U.getUser()));
    Value *Half = B.CreateShuffleVector(
        Newest.first,
        createStrideMask(Newest.second, 2, Tile->getNumElements()));
    if (Phi)
      Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), Half);
    else
      U.set(Half);
  }

  void replaceNodes() {
    SmallVector<WeakTrackingVH> Dead;
    for (Value *Node : Packed) {
      while (!Node->use_empty())
        replaceUse(*Node->use_begin());
      Dead.emplace_back(Node);
    }
    RecursivelyDeleteTriviallyDeadInstructions(Dead);
  }

  Function &F;
  Builder B;
  Intrinsic::ID Untied, Tied;
  DominatorTree Tree;
  FixedVectorType *Tile = nullptr;
  SetVector<Value *> Nodes, Packed;
  DenseMap<std::pair<Value *, Value *>, Value *> Pairs;
  /// The pairs that hold a tile, and in which half.
  DenseMap<Value *, SmallVector<std::pair<Instruction *, unsigned>, 2>> Holders;
  SmallVector<std::function<void()>> Unfilled;
};

} // namespace

void packHalfAccumulators(Function &F) {
  Packer(F, Intrinsic::amdgcn_wmma_f16_16x16x16_f16,
         Intrinsic::amdgcn_wmma_f16_16x16x16_f16_tied)
      .run();
  Packer(F, Intrinsic::amdgcn_wmma_bf16_16x16x16_bf16,
         Intrinsic::amdgcn_wmma_bf16_16x16x16_bf16_tied)
      .run();
}

} // namespace tessera
