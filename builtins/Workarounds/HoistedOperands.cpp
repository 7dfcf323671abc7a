//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LICM hoists every load and broadcast of a factor that a loop does not
/// change, however many there are. The register allocator cannot undo that: it
/// spills each as a whole vector, so that a 10x10 matrix takes 100 of them.
/// This moves back into the loop as many as do not fit the registers.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Target/VectorUnit.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace tessera::matrix;

namespace tessera {
namespace {

/// The bytes of a scalar or a vector, from an offset on.
struct Part {
  Value *Whole;
  unsigned Offset;
};

/// Follows \p Bytes bytes back through the instructions that only move them.
Part originOf(Part P, unsigned Bytes) {
  auto *I = dyn_cast<Instruction>(P.Whole);
  if (I && isa<BitCastInst>(I) &&
      I->getOperand(0)->getType()->getScalarSizeInBits() % 8 == 0)
    return originOf({I->getOperand(0), P.Offset}, Bytes);
  if (!I || I->getType()->getScalarSizeInBits() != 8 * Bytes)
    return P;
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
    int From = Shuffle->getMaskValue(P.Offset / Bytes),
        Width = widthOf(I->getOperand(0));
    if (From >= 0)
      return originOf({I->getOperand(From / Width), From % Width * Bytes},
                      Bytes);
  }
  auto *Index =
      isa<InsertElementInst, ExtractElementInst>(I)
          ? dyn_cast<ConstantInt>(I->getOperand(I->getNumOperands() - 1))
          : nullptr;
  if (!Index || !isa<FixedVectorType>(I->getOperand(0)->getType()) ||
      Index->uge(widthOf(I->getOperand(0))))
    return P;
  unsigned At = Index->getZExtValue() * Bytes;
  if (isa<ExtractElementInst>(I))
    return originOf({I->getOperand(0), At}, Bytes);
  return originOf(At == P.Offset ? Part{I->getOperand(1), 0}
                                 : Part{I->getOperand(0), P.Offset},
                  Bytes);
}

/// The element in each position of \p V, if they all have the same.
std::optional<Part> broadcastIn(Value *V) {
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(V);
  if (!Shuffle || !canHoldMatrix(V->getType()) ||
      getSplatIndex(Shuffle->getShuffleMask()) < 0)
    return std::nullopt;
  unsigned Bytes = V->getType()->getScalarSizeInBits() / 8, Position = 0;
  while (Shuffle->getMaskValue(Position) < 0)
    ++Position;
  return originOf({V, Position * Bytes}, Bytes);
}

Value *withoutCasts(Value *V) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  return Cast ? withoutCasts(Cast->getOperand(0)) : V;
}

class LoopRelief {
public:
  LoopRelief(Loop &L, const VectorUnit &Unit, AAResults &AA)
      : L(L), Unit(Unit), AA(AA) {}

  void run();

private:
  unsigned registersOf(const Value *V) const;
  bool isInside(const Value *V) const;
  unsigned peakOf(BasicBlock &Block) const;
  ArrayRef<Instruction *> writersAfter(BasicBlock *Home);
  bool canRepeat(Value *Load);
  bool canSink(Value *V);
  Value *addressOf(Value *Whole);
  Value *repeat(Builder &B, Value *V);
  void sink(Value *V, ArrayRef<Use *> Uses);

  Loop &L;
  const VectorUnit &Unit;
  AAResults &AA;
  DenseMap<BasicBlock *, SmallVector<Instruction *>> Writers;
  /// Where each vector lies whose elements the loop broadcasts.
  DenseMap<Value *, Value *> Addresses;
};

unsigned LoopRelief::registersOf(const Value *V) const {
  Type *T = V->getType();
  if (!isa<Instruction, Argument>(V))
    return 0;
  return canHoldMatrix(T) ? divideCeil(T->getPrimitiveSizeInBits(), Unit.Bits)
                          : T->isFloatingPointTy();
}

bool LoopRelief::isInside(const Value *V) const {
  auto *I = dyn_cast<Instruction>(V);
  return I && L.contains(I);
}

/// The most registers that the loop's own values take at once in \p Block.
unsigned LoopRelief::peakOf(BasicBlock &Block) const {
  SmallPtrSet<const Value *, 32> Live;
  unsigned Taken = 0;
  auto Need = [&](const Value *V) {
    if (isInside(V) && Live.insert(V).second)
      Taken += registersOf(V);
  };
  for (Instruction &I : Block)
    if (any_of(I.users(), [&](User *U) {
          return isa<PHINode>(U) || cast<Instruction>(U)->getParent() != &Block;
        }))
      Need(&I);
  unsigned Peak = Taken;
  for (Instruction &I : reverse(Block)) {
    if (isa<PHINode>(I))
      break;
    if (Live.erase(&I))
      Taken -= registersOf(&I);
    for_each(I.operand_values(), Need);
    Peak = std::max(Peak, Taken);
  }
  return Peak;
}

/// What may write memory in the loop, or on the way to it from \p Home.
ArrayRef<Instruction *> LoopRelief::writersAfter(BasicBlock *Home) {
  auto [Entry, IsNew] = Writers.try_emplace(Home);
  SmallPtrSet<BasicBlock *, 16> Seen{Home};
  for (SmallVector<BasicBlock *> Work{L.getHeader()}; IsNew && !Work.empty();) {
    BasicBlock *Block = Work.pop_back_val();
    if (!Seen.insert(Block).second)
      continue;
    for (Instruction &I : *Block)
      if (I.mayWriteToMemory())
        Entry->second.push_back(&I);
    append_range(Work, predecessors(Block));
  }
  return Entry->second;
}

/// Whether \p V is a load that would give the same anywhere in the loop.
bool LoopRelief::canRepeat(Value *V) {
  auto *Plain = dyn_cast<LoadInst>(V);
  auto *Masked = dyn_cast<IntrinsicInst>(V);
  if (Plain ? !Plain->isSimple()
            : !Masked || Masked->getIntrinsicID() != Intrinsic::masked_load)
    return false;
  auto *Load = cast<Instruction>(V);
  MemoryLocation From = Plain ? MemoryLocation::get(Plain)
                              : MemoryLocation::getForArgument(Masked, 0, {});
  auto Overwrites = [&](Instruction *I) {
    return I->mayWriteToMemory() && isModSet(AA.getModRefInfo(I, From));
  };
  constexpr size_t MaxWriters = 256;
  ArrayRef<Instruction *> Later = writersAfter(Load->getParent());
  return Later.size() <= MaxWriters && none_of(Later, Overwrites) &&
         none_of(make_pointer_range(
                     make_range(Load->getIterator(), Load->getParent()->end())),
                 Overwrites);
}

/// A vector that was computed can be stored once, and its elements broadcast
/// from there. There is no need where a multiplication can pick them itself.
bool LoopRelief::canSink(Value *V) {
  V = withoutCasts(V);
  std::optional<Part> Element = broadcastIn(V);
  if (!Element)
    return canRepeat(V);
  Value *Whole = Element->Whole;
  auto *Definition = dyn_cast<Instruction>(Whole);
  return (isa<LoadInst>(Whole) && canRepeat(Whole)) ||
         (canHoldMatrix(Whole->getType()) && !Unit.IndexesElements &&
          (Definition ? !Definition->isTerminator() : isa<Argument>(Whole)));
}

Value *LoopRelief::addressOf(Value *Whole) {
  Value *&Address = Addresses[Whole];
  if (Address)
    return Address;
  if (auto *Load = dyn_cast<LoadInst>(Whole); Load && canRepeat(Load))
    return Address = Load->getPointerOperand();
  BasicBlock &Entry = L.getHeader()->getParent()->getEntryBlock();
  Builder B(&Entry, Entry.begin());
  AllocaInst *Slot = B.CreateAlloca(Whole->getType());
  // More would make the function align its stack.
  Slot->setAlignment(Align(16));
  auto *Definition = dyn_cast<Instruction>(Whole);
  B.SetInsertPoint(Definition ? &**Definition->getInsertionPointAfterDef()
                              : &*Entry.getFirstNonPHIOrDbgOrAlloca());
  B.CreateAlignedStore(Whole, Slot, Slot->getAlign());
  return Address = Slot;
}

Value *LoopRelief::repeat(Builder &B, Value *V) {
  if (auto *Cast = dyn_cast<BitCastInst>(V))
    return B.CreateBitCast(repeat(B, Cast->getOperand(0)), V->getType());
  std::optional<Part> Element = broadcastIn(V);
  if (!Element)
    return B.Insert(cast<Instruction>(V)->clone());
  Type *T = V->getType()->getScalarType();
  Align Alignment(16);
  if (auto *Load = dyn_cast<LoadInst>(Element->Whole))
    Alignment = std::min(Alignment, Load->getAlign());
  Value *Address = B.CreateConstGEP1_64(
      B.getInt8Ty(), addressOf(Element->Whole), Element->Offset);
  return B.CreateVectorSplat(
      widthOf(V), B.CreateAlignedLoad(
                      T, Address, commonAlignment(Alignment, Element->Offset)));
}

/// Uses share a load unless a store lies between them, which ends a tile.
void LoopRelief::sink(Value *V, ArrayRef<Use *> Uses) {
  Value *Copy = nullptr;
  Instruction *Last = nullptr;
  for (Use *U : Uses) {
    auto *User = cast<Instruction>(U->getUser());
    if (!Last || Last->getParent() != User->getParent() ||
        any_of(make_range(Last->getIterator(), User->getIterator()),
               [](Instruction &I) { return I.mayWriteToMemory(); })) {
      Builder B(User);
      Copy = repeat(B, V);
    }
    U->set(Copy);
    Last = User;
  }
}

void LoopRelief::run() {
  MapVector<Value *, SmallVector<Use *, 2>> Invariants;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_range(Block->getFirstNonPHIIt(), Block->end()))
      for (Use &U : I.operands())
        if (registersOf(U) && !isInside(U))
          Invariants[U].push_back(&U);
  unsigned Held = 0;
  for (Value *V : make_first_range(Invariants))
    Held += registersOf(V);
  auto Excess = [&] {
    unsigned Peak = 0;
    for (BasicBlock *Block : L.blocks())
      Peak = std::max(Peak, peakOf(*Block));
    return int(Held + Peak) - int(Unit.Registers);
  };
  if (!Held || Excess() <= 0)
    return;

  // Those with the most uses are the last to go.
  std::multimap<size_t, Value *> ByUses;
  for (auto &[V, Uses] : Invariants)
    if (canSink(V))
      ByUses.emplace(Uses.size(), V);
  SmallVector<WeakTrackingVH> MaybeDead;
  int Left = 0;
  for (Value *V : make_second_range(ByUses)) {
    // What is sunk needs registers in the loop too, so count again.
    if (Left <= 0 && (Left = Excess()) <= 0)
      break;
    sink(V, Invariants[V]);
    Held -= registersOf(V);
    Left -= registersOf(V);
    MaybeDead.emplace_back(V);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
}

} // namespace

void sinkHoistedOperands(Function &F, FunctionAnalysisManager &Analyses) {
  VectorUnit Unit = VectorUnit::of(F);
  if (!Unit.Bits || F.hasOptNone())
    return;
  auto OuterFirst = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst))
    LoopRelief(*L, Unit, Analyses.getResult<AAManager>(F)).run();
}

} // namespace tessera
