//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites operations on large matrices as loads and stores.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Prepare/Slots.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

Instruction *afterDefinition(Value *V) {
  if (auto *A = dyn_cast<Argument>(V))
    return &*A->getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  return &**cast<Instruction>(V)->getInsertionPointAfterDef();
}

Value *elementAt(Builder &B, Value *Pointer, Type *Matrix, Value *Index) {
  unsigned Bytes = Matrix->getScalarSizeInBits() / 8;
  return B.CreateGEP(ArrayType::get(B.getInt8Ty(), Bytes), Pointer, Index);
}

} // namespace

AllocaInst *Slots::create(Value *For) {
  AllocaInst *Slot = reserveTemporary(
      F, For->getType()->getPrimitiveSizeInBits().getFixedValue() / 8,
      Alignment);
  All.insert(Slot);
  return Slot;
}

LoadInst *Slots::load(Builder &B, Value *Like, Value *Pointer, Align A) {
  LoadInst *Load = B.CreateAlignedLoad(Like->getType(), Pointer, A);
  if (Matrices.isMatrix(Like))
    Matrices.inherit(Load, Like);
  return Load;
}

void Slots::replace(Instruction &I, Value *With) {
  I.replaceAllUsesWith(With);
  Matrices.forget(&I);
  I.eraseFromParent();
}

LoadInst *Slots::copy(Value *V) {
  Builder B(afterDefinition(V));
  if (auto *I = dyn_cast<Instruction>(V))
    B.SetCurrentDebugLocation(I->getDebugLoc());
  AllocaInst *Slot = create(V);
  B.CreateAlignedStore(V, Slot, Alignment);
  return load(B, V, Slot, Alignment);
}

StoreInst *Slots::dominatingStore(Value *V) const {
  auto *Definition = dyn_cast<Instruction>(V);
  for (User *U : V->users()) {
    auto *Store = dyn_cast<StoreInst>(U);
    if (Store && Store->isSimple() && Definition &&
        Store->getParent() == Definition->getParent() &&
        all_of(V->uses(), [&](Use &Other) {
          return Other.getUser() == Store ||
                 (!isa<PHINode>(Other.getUser()) &&
                  DT.dominates(Store, cast<Instruction>(Other.getUser())));
        }))
      return Store;
  }
  return nullptr;
}

StoreInst *Slots::storeOnce(Value *V) {
  StoreInst *Store = dominatingStore(V);
  if (Store && V->hasOneUse())
    return Store;
  LoadInst *Load;
  if (Store) {
    Builder B(Store->getNextNode());
    Load = load(B, V, Store->getPointerOperand(), Store->getAlign());
  } else {
    Load = copy(V);
    Store = cast<StoreInst>(Load->getPrevNode());
  }
  V->replaceUsesWithIf(Load, [&](Use &U) { return U.getUser() != Store; });
  return Store;
}

/// A phi that is only stored, as in `*c = p ? a : b`, needs no slot.
void Slots::storeInPredecessors(PHINode &Phi) {
  BasicBlock *Block = Phi.getParent();
  auto *Store = dyn_cast<StoreInst>(Block->getFirstNonPHIIt());
  if (!Store || !Store->isSimple() || !Phi.hasOneUse() ||
      Store->getValueOperand() != &Phi ||
      !all_of(Phi.blocks(), [&](BasicBlock *From) {
        return From->getSingleSuccessor() && !DT.dominates(Block, From) &&
               DT.dominates(Store->getPointerOperand(), From->getTerminator());
      }))
    return;
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    Instruction *Copy = Store->clone();
    Copy->setOperand(0, Incoming);
    Copy->insertBefore(From->getTerminator()->getIterator());
  }
  Store->eraseFromParent();
  replace(Phi, PoisonValue::get(Phi.getType()));
}

/// A loop that may run no times leaves its accumulator in a second phi, which
/// can have the slot of the first.
void Slots::demoteGuardedLoop(PHINode &Phi) {
  if (Phi.getNumIncomingValues() != 2)
    return;
  unsigned Back = DT.dominates(Phi.getParent(), Phi.getIncomingBlock(1));
  Value *First = Phi.getIncomingValue(!Back);
  auto *Next = dyn_cast<Instruction>(Phi.getIncomingValue(Back));
  BasicBlock *Latch = Phi.getIncomingBlock(Back);
  if (!Next || isa<PHINode>(Next) || Next->isTerminator() || matchLoad(Next) ||
      !DT.dominates(Phi.getParent(), Next->getParent()))
    return;
  auto Follows = [](BasicBlock *Block, BasicBlock *Before) {
    return Block == Before || Block->getSinglePredecessor() == Before;
  };
  for (Use &U : Next->uses()) {
    auto *Exit = dyn_cast<PHINode>(U.getUser());
    if (!Exit || Exit == &Phi || Exit->getNumIncomingValues() != 2)
      continue;
    BasicBlock *Guard = Exit->getIncomingBlock(!U.getOperandNo());
    if (!Follows(Phi.getIncomingBlock(!Back), Guard))
      Guard = Guard->getSinglePredecessor();
    if (!Guard || Exit->getIncomingValue(!U.getOperandNo()) != First ||
        First == Guard->getTerminator() ||
        DT.dominates(Phi.getParent(), Guard) ||
        !Follows(Phi.getIncomingBlock(!Back), Guard) ||
        !Follows(Exit->getIncomingBlock(U), Latch))
      continue;
    AllocaInst *Slot = create(&Phi);
    Builder(Guard->getTerminator()).CreateAlignedStore(First, Slot, Alignment);
    Builder(afterDefinition(Next)).CreateAlignedStore(Next, Slot, Alignment);
    for (PHINode *Each : {&Phi, Exit}) {
      Builder B(&*Each->getParent()->getFirstInsertionPt());
      replace(*Each, load(B, Each, Slot, Alignment));
    }
    return;
  }
}

void Slots::demotePhi(PHINode &Phi) {
  AllocaInst *Slot = create(&Phi);
  BasicBlock *Block = Phi.getParent();
  auto IsInLoop = [&](BasicBlock *B) { return DT.dominates(Block, B); };
  bool HasOneBackEdge = count_if(Phi.blocks(), IsInLoop) == 1;
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    // Storing a value as soon as it is made lets an accumulator be updated in
    // place. That is safe where no other edge's store can come between.
    auto *Source = dyn_cast<Instruction>(Incoming);
    bool IsEarly = Source && !isa<PHINode>(Source) && !matchLoad(Source) &&
                   (Source->getParent() == From ||
                    (HasOneBackEdge && IsInLoop(Source->getParent())));
    Builder(IsEarly ? afterDefinition(Source) : From->getTerminator())
        .CreateAlignedStore(Incoming, Slot, Alignment);
  }
  Builder B(&*Block->getFirstInsertionPt());
  replace(Phi, load(B, &Phi, Slot, Alignment));
}

void Slots::demoteInsert(InsertElementInst &Insert) {
  StoreInst *Store = storeOnce(&Insert);
  Builder B(Store->getNextNode());
  // An index out of range gives poison, and may be speculated.
  Value *Index = B.CreateBinaryIntrinsic(
      Intrinsic::umin,
      B.CreateZExtOrTrunc(Insert.getOperand(2), B.getInt32Ty()),
      B.getInt32(widthOf(&Insert) - 1));
  B.CreateAlignedStore(
      Insert.getOperand(1),
      elementAt(B, Store->getPointerOperand(), Insert.getType(), Index),
      commonAlignment(Store->getAlign(),
                      Insert.getType()->getScalarSizeInBits() / 8));
  replace(Insert, Insert.getOperand(0));
}

void Slots::demoteShuffle(ShuffleVectorInst &Shuffle) {
  Builder B(&Shuffle);
  Type *T = Shuffle.getType();
  Value *Sources[2] = {};
  AllocaInst *Result = create(&Shuffle);
  B.CreateLifetimeStart(Result);
  ArrayRef<int> Mask = Shuffle.getShuffleMask();
  int Width = widthOf(Shuffle.getOperand(0));
  for (int Position = 0, Size = Mask.size(), Count; Position < Size;
       Position += Count) {
    int First = Mask[Position];
    Count = 1;
    if (First == PoisonMaskElem)
      continue;
    while (Position + Count < Size && Mask[Position + Count] == First + Count &&
           First + Count != Width)
      ++Count;
    Value *&Source = Sources[First / Width];
    if (!Source) {
      Value *Operand = Shuffle.getOperand(First / Width);
      B.CreateAlignedStore(Operand, Source = create(Operand), Alignment);
    }
    Value *To = elementAt(B, Result, T, B.getInt32(Position));
    B.CreateMemCpy(To, Align(),
                   elementAt(B, Source, T, B.getInt32(First % Width)), Align(),
                   uint64_t(Count) * T->getScalarSizeInBits() / 8);
  }
  replace(Shuffle, load(B, &Shuffle, Result, Alignment));
}

void Slots::demoteBitCast(BitCastInst &Cast) {
  Builder B(&Cast);
  AllocaInst *Slot = create(&Cast);
  B.CreateAlignedStore(Cast.getOperand(0), Slot, Alignment);
  replace(Cast, load(B, &Cast, Slot, Alignment));
}

/// Puts memory between \p V and its users, if only one side is lowered.
void Slots::isolate(Value *V) {
  if (!Matrices.isLarge(V) || Matrices.splatOf(V))
    return;
  auto *I = dyn_cast<Instruction>(V);
  auto *Load = dyn_cast<LoadInst>(V);
  bool IsLowered = I && Matrices.isLowered(I);
  bool HasLoweredUsers = any_of(V->users(), [&](User *U) {
    return Matrices.isLowered(cast<Instruction>(U));
  });
  if (IsLowered ? Matrices.hasOtherUsers(V) && !(Load && Load->isSimple())
                : HasLoweredUsers)
    storeOnce(V);
}

void Slots::demote() {
  for (BasicBlock *Block : post_order(&F))
    for (PHINode &Phi : make_early_inc_range(Block->phis()))
      if (Matrices.isLarge(&Phi))
        storeInPredecessors(Phi);

  SmallVector<Instruction *> UsersFirst;
  for (BasicBlock *Block : post_order(&F))
    for (Instruction &I : make_early_inc_range(reverse(*Block)))
      if (!isa<PHINode>(I) || !Matrices.isLarge(&I))
        UsersFirst.push_back(&I);
  SmallVector<WeakVH> Phis;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis())
      if (Matrices.isLarge(&Phi))
        Phis.emplace_back(&Phi);
  for (auto Demote : {&Slots::demoteGuardedLoop, &Slots::demotePhi})
    for (WeakVH &Phi : Phis)
      if (Phi)
        (this->*Demote)(*cast<PHINode>(Phi));

  for (Instruction *I : UsersFirst) {
    if (!isa<InsertElementInst, ShuffleVectorInst, BitCastInst>(I) ||
        Matrices.splatOf(I) || isElementwise(I) ||
        !(Matrices.isLarge(I) || Matrices.isLarge(I->getOperand(0))))
      continue;
    if (auto *Insert = dyn_cast<InsertElementInst>(I))
      demoteInsert(*Insert);
    else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(I))
      demoteShuffle(*Shuffle);
    else
      demoteBitCast(*cast<BitCastInst>(I));
  }

  for (Argument &A : F.args())
    isolate(&A);
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    isolate(I);
}

void Slots::markLifetimes(function_ref<bool(StoreInst &)> IsUpdate) {
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || !isSlot(Store->getPointerOperand()) || IsUpdate(*Store))
      continue;
    auto *Slot = cast<AllocaInst>(Store->getPointerOperand());
    if (Slot->getAllocationSizeInBits(F.getDataLayout()) ==
        Store->getValueOperand()->getType()->getPrimitiveSizeInBits())
      Builder(Store).CreateLifetimeStart(Slot);
  }
}

} // namespace tessera::matrix
