//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds who knows each value and each branch, and copies what all know.
///
//===----------------------------------------------------------------------===//

#include "Lower/Block/TensorMemory/TeamCode.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/ADT.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace tessera {

TeamCode::TeamCode(Instruction &Begin, Instruction &End,
                   ArrayRef<Value *> Constant)
    : F(*Begin.getFunction()) {
  for (BasicBlock &Block : F)
    if (Block.getSinglePredecessor())
      FoldSingleEntryPHINodes(&Block);
  First = SplitBlock(Begin.getParent(), &Begin);
  Last = End.getParent();
  SplitBlock(Last, End.getNextNode());
  SplitAllCriticalEdges(F);
  findBlocks();
  findControl();
  separateJoins();
  findBlocks();
  findControl();

  for (SmallVector<Value *> Left(Constant); !Left.empty();)
    if (auto *I = dyn_cast<Instruction>(Left.pop_back_val());
        I && ConstantParts.insert(I).second)
      append_range(Left, I->operand_values());
  findLevels();
}

void TeamCode::findBlocks() {
  df_iterator_default_set<BasicBlock *> Beyond;
  Beyond.insert(First->getSinglePredecessor());
  Blocks.clear();
  compat::insertRange(Blocks, inverse_depth_first_ext(Last, Beyond));
}

SmallSetVector<BasicBlock *, 2>
TeamCode::waysOn(const BasicBlock *Block) const {
  SmallSetVector<BasicBlock *, 2> Ways;
  for (const BasicBlock *Next : successors(Block))
    if (contains(Next))
      Ways.insert(const_cast<BasicBlock *>(Next));
  return Ways;
}

void TeamCode::findControl() {
  // An assertion that fails ends the kernel, so it decides nothing.
  SmallVector<std::pair<Use *, Value *>> Redirected;
  for (BasicBlock *Block : drop_begin(Blocks))
    for (Use &U : Block->getTerminator()->operands())
      if (auto *Next = dyn_cast<BasicBlock>(U); Next && !contains(Next)) {
        Redirected.push_back({&U, Next});
        U = waysOn(Block).front();
      }
  PostDominatorTree Tree(F);
  for (auto [U, Next] : Redirected)
    *U = Next;

  Deciders.clear();
  for (BasicBlock *Block : Blocks)
    Joins[Block] = Tree[Block]->getIDom()->getBlock();
  for (BasicBlock *Block : Blocks)
    for (BasicBlock *Way : waysOn(Block))
      for (; Way != Joins[Block]; Way = Joins[Way])
        Deciders[Way].push_back(Block->getTerminator());
}

/// Gives the paths of each branch a block of their own in which to meet. A phi
/// that has one value on all of them then does not depend on the branch.
void TeamCode::separateJoins() {
  DominatorTree Tree(F);
  auto InnerFirst =
      to_vector(map_range(post_order(Tree.getNode(First)),
                          [](DomTreeNode *N) { return N->getBlock(); }));
  for (BasicBlock *Block : InnerFirst) {
    BasicBlock *Join = Joins.lookup(Block);
    if (!contains(Block) || waysOn(Block).size() < 2 ||
        Tree.dominates(Block, Join))
      continue;
    auto Own =
        to_vector(make_filter_range(predecessors(Join), [&](BasicBlock *From) {
          return Tree.dominates(Block, From);
        }));
    DomTreeUpdater Updater(Tree, DomTreeUpdater::UpdateStrategy::Eager);
    if (Own.size() > 1)
      SplitBlockPredecessors(Join, Own, "", &Updater);
  }
}

Known TeamCode::levelOfChoice(const PHINode &Phi) const {
  Known Level =
      contains(Phi.getParent()) ? levelOf(Phi.getParent()) : Known::ToThread;
  for (const BasicBlock *From : Phi.blocks())
    Level = std::min(Level, levelOf(From));
  return Level;
}

/// In a program with no race, threads that load from one address agree.
static Known levelOfLoad(const LoadInst &Load, bool IsConstant) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Load.getPointerOperand(), Objects, nullptr,
                       /*MaxLookup=*/0);
  if (!Load.isSimple() || any_of(Objects, IsaPred<AllocaInst>))
    return Known::ToThread;
  auto IsFixed = [](const Value *Object) {
    if (const auto *Parameter = dyn_cast<Argument>(Object))
      return Parameter->hasByValAttr() &&
             (Parameter->onlyReadsMemory() ||
              Parameter->getParent()->getAttributes().hasParamAttr(
                  Parameter->getArgNo(), "nvvm.grid_constant"));
    const auto *Variable = dyn_cast<GlobalVariable>(Object);
    return Variable && (Variable->isConstant() ||
                        Variable->getAddressSpace() == ConstantSpace);
  };
  return IsConstant || all_of(Objects, IsFixed) ? Known::ToAll : Known::ToTeam;
}

/// Who knows the result of \p I if all know its operands.
static Known levelOfKind(const Instruction &I, bool IsConstant) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return levelOfLoad(*Load, IsConstant);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsPure =
      Call ? Call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_ctaid_x ||
                 (!Call->getCalledFunction()->isTargetIntrinsic() &&
                  Call->doesNotAccessMemory() && !Call->mayHaveSideEffects())
           : !isa<CallBase, AllocaInst>(I) && !I.mayReadOrWriteMemory();
  return IsPure ? Known::ToAll : Known::ToThread;
}

Known TeamCode::evaluate(const Instruction &I) const {
  Known Level = levelOf(I.getParent());
  if (I.isTerminator() && waysOn(I.getParent()).size() < 2)
    return Level;
  const auto *Phi = dyn_cast<PHINode>(&I);
  Level = std::min(Level, Phi ? levelOfChoice(*Phi)
                              : levelOfKind(I, ConstantParts.contains(&I)));
  for (const Value *Operand : I.operand_values())
    if (isa<Instruction>(Operand))
      Level = std::min(Level, levelOf(Operand));
  return Level;
}

void TeamCode::findLevels() {
  ReversePostOrderTraversal<Function *> Order(&F);
  for (bool Changed = true; std::exchange(Changed, false);) {
    auto Lower = [&](const Value *V, Known Level) {
      if (Level < levelOf(V)) {
        Levels[V] = Level;
        Changed = true;
      }
    };
    for (BasicBlock *Block : Order) {
      for (const Instruction *Decider : Deciders.lookup(Block))
        Lower(Block, levelOf(Decider));
      for (const Instruction &I : *Block)
        Lower(&I, evaluate(I));
    }
  }
}

BasicBlock *TeamCode::firstKnownToAll(BasicBlock *Block) const {
  while (levelOf(Block) != Known::ToAll)
    Block = Joins.at(Block);
  return Block;
}

void TeamCode::copyTo(Instruction &At, ArrayRef<Instruction *> Kept,
                      ValueToValueMapTy &Copies) const {
  DenseSet<const Instruction *> IsKept(Kept.begin(), Kept.end());
  BasicBlock *Before = At.getParent(), *After = SplitBlock(Before, &At);
  auto Followed =
      to_vector(make_filter_range(reverse(Blocks), [&](BasicBlock *Block) {
        return levelOf(Block) == Known::ToAll;
      }));
  for (BasicBlock *Block : Followed)
    Copies[Block] = BasicBlock::Create(F.getContext(), "", &F, After);
  auto CopyOf = [&](BasicBlock *Block) {
    return cast<BasicBlock>(Copies[firstKnownToAll(Block)]);
  };
  Before->getTerminator()->setSuccessor(0, CopyOf(First));

  // What was computed before the team's code is computed again, since the copy
  // lies in another branch.
  std::function<void(Value *)> Provide = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Copies.count(I))
      return;
    if (levelOf(I) != Known::ToAll) {
      Copies[I] = PoisonValue::get(I->getType());
      return;
    }
    for_each(I->operand_values(), Provide);
    Instruction *Again = I->clone();
    Again->insertBefore(Before->getTerminator()->getIterator());
    RemapInstruction(Again, Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    Copies[I] = Again;
  };

  SmallVector<Instruction *> Made;
  for (BasicBlock *Block : Followed) {
    Instruction *End = Block->getTerminator();
    auto Copy = [&](Instruction &I) {
      Instruction *Again = Made.emplace_back(I.clone());
      Again->insertInto(CopyOf(Block), CopyOf(Block)->end());
      Copies[&I] = Again;
      return Again;
    };
    for (Instruction &I : make_range(Block->begin(), End->getIterator()))
      if (IsKept.contains(&I) || levelOf(&I) == Known::ToAll)
        Copy(I);
    SmallSetVector<BasicBlock *, 2> Ways = waysOn(Block);
    if (Ways.size() < 2 || levelOf(End) != Known::ToAll) {
      BranchInst::Create(Block == Last ? After : CopyOf(Joins.at(Block)),
                         CopyOf(Block));
      continue;
    }
    Instruction *Branch = Copy(*End);
    for (auto [Index, Next] : enumerate(successors(Block)))
      Branch->setSuccessor(Index, CopyOf(contains(Next) ? Next : Ways.front()));
  }
  for (Instruction *I : Made) {
    for_each(I->operand_values(), Provide);
    RemapInstruction(I, Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }
}

} // namespace tessera
