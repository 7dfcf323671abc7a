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
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace tessera::matrix;

namespace tessera {
namespace {

/// More would make the function align its stack.
constexpr Align SlotAlignment = Align::Constant<16>();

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
  if (!I || I->getType()->getScalarSizeInBits() != 8 * Bytes ||
      P.Offset % Bytes)
    return P;
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
    int From = Shuffle->getMaskValue(P.Offset / Bytes),
        Width = widthOf(I->getOperand(0));
    return From < 0
               ? Part{PoisonValue::get(I->getType()), 0}
               : originOf({I->getOperand(From / Width), From % Width * Bytes},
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

/// A vector that holds Count neighbouring elements, over and over.
struct Broadcast {
  Part First;
  unsigned Count;

  static std::optional<Broadcast> match(Value *V);
};

std::optional<Broadcast> Broadcast::match(Value *V) {
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(V);
  if (!Shuffle || !canHoldMatrix(V->getType()))
    return std::nullopt;
  unsigned Bytes = V->getType()->getScalarSizeInBits() / 8;
  SmallVector<Part, 16> Parts;
  for (unsigned Position : seq(widthOf(V)))
    Parts.push_back(originOf({V, Position * Bytes}, Bytes));
  Part First = Parts.front();
  uint64_t Available = First.Whole->getType()->getPrimitiveSizeInBits() / 8;
  for (unsigned Count = 1;
       Count <= Parts.size() && First.Offset + Count * Bytes <= Available;
       Count *= 2)
    if (!isa<Constant>(First.Whole) && First.Whole != V &&
        all_of(enumerate(Parts), [&](auto P) {
          return isa<UndefValue>(P.value().Whole) ||
                 (P.value().Whole == First.Whole &&
                  P.value().Offset == First.Offset + P.index() % Count * Bytes);
        }))
      return Broadcast{First, Count};
  return std::nullopt;
}

Value *withoutCasts(Value *V) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  return Cast ? withoutCasts(Cast->getOperand(0)) : V;
}

/// Starts from the base of \p Pointer, since a hoisted address would take a
/// register too.
Value *advance(Builder &B, Value *Pointer, unsigned Bytes) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(
      Pointer, Offset, B.GetInsertBlock()->getDataLayout());
  if (Base->getType() != Pointer->getType())
    return B.CreateConstGEP1_64(B.getInt8Ty(), Pointer, Bytes);
  return B.CreateConstGEP1_64(B.getInt8Ty(), Base, Offset + Bytes);
}

/// The shuffles that have too many positions for an immediate, and so may keep
/// their pattern in a register.
unsigned countMasks(const Loop &L) {
  constexpr unsigned MinPositions = 16;
  SmallPtrSet<Constant *, 8> Masks;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I);
          Shuffle && !Shuffle->isZeroEltSplat() &&
          Shuffle->getShuffleMask().size() >= MinPositions)
        Masks.insert(Shuffle->getShuffleMaskForBitcode());
  return Masks.size();
}

class LoopRelief {
public:
  LoopRelief(Loop &L, const VectorUnit &Unit, AAResults &AA)
      : L(L), Unit(Unit), AA(AA) {}

  void run(SmallVectorImpl<WeakTrackingVH> &MaybeDead);

private:
  bool isPicked(const Value *V) const;
  void sinkPicks(Use &U, SmallVectorImpl<WeakTrackingVH> &MaybeDead);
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

/// Whether \p V is an element that a multiplication can pick from its register.
bool LoopRelief::isPicked(const Value *V) const {
  if (auto *Cast = dyn_cast<BitCastInst>(V))
    return isPicked(Cast->getOperand(0));
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(V);
  return Unit.IndexesElements && Shuffle &&
         all_equal(Shuffle->getShuffleMask()) &&
         !isa<InsertElementInst>(Shuffle->getOperand(0));
}

/// The back end does this too. It leaves the loop with the register itself.
void LoopRelief::sinkPicks(Use &U, SmallVectorImpl<WeakTrackingVH> &MaybeDead) {
  if (isInside(U) || !isPicked(U))
    return;
  Instruction *Copy = cast<Instruction>(MaybeDead.emplace_back(U))->clone();
  U.set(Builder(cast<Instruction>(U.getUser())).Insert(Copy));
  sinkPicks(Copy->getOperandUse(0), MaybeDead);
}

unsigned LoopRelief::registersOf(const Value *V) const {
  Type *T = V->getType();
  if (!isa<Instruction, Argument>(V) || (isInside(V) && isPicked(V)))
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
/// from there.
bool LoopRelief::canSink(Value *V) {
  V = withoutCasts(V);
  std::optional<Broadcast> Repeated = Broadcast::match(V);
  if (!Repeated)
    return canRepeat(V);
  Value *Whole = Repeated->First.Whole;
  auto *Definition = dyn_cast<Instruction>(Whole);
  return (isa<LoadInst>(Whole) && canRepeat(Whole)) ||
         (canHoldMatrix(Whole->getType()) && Repeated->Count < widthOf(Whole) &&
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
  Slot->setAlignment(SlotAlignment);
  auto *Definition = dyn_cast<Instruction>(Whole);
  B.SetInsertPoint(Definition ? &**Definition->getInsertionPointAfterDef()
                              : &*Entry.getFirstNonPHIOrDbgOrAlloca());
  B.CreateAlignedStore(Whole, Slot, Slot->getAlign());
  return Address = Slot;
}

Value *LoopRelief::repeat(Builder &B, Value *V) {
  if (auto *Cast = dyn_cast<BitCastInst>(V))
    return B.CreateBitCast(repeat(B, Cast->getOperand(0)), V->getType());
  std::optional<Broadcast> Repeated = Broadcast::match(V);
  if (!Repeated) {
    Instruction *Load = cast<Instruction>(V)->clone();
    Load->setOperand(0, advance(B, Load->getOperand(0), 0));
    return B.Insert(Load);
  }
  auto [Whole, Offset] = Repeated->First;
  unsigned Count = Repeated->Count;
  Align Alignment = SlotAlignment;
  if (auto *Load = dyn_cast<LoadInst>(Whole))
    Alignment = std::min(Alignment, Load->getAlign());
  Type *T = V->getType()->getScalarType();
  Value *Loaded = B.CreateAlignedLoad(
      Count == 1 ? T : FixedVectorType::get(T, Count),
      advance(B, addressOf(Whole), Offset), commonAlignment(Alignment, Offset));
  if (Count == 1)
    return B.CreateVectorSplat(widthOf(V), Loaded);
  return B.CreateShuffleVector(
      Loaded, map_to_vector(seq(widthOf(V)),
                            [&](unsigned I) -> int { return I % Count; }));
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

void LoopRelief::run(SmallVectorImpl<WeakTrackingVH> &MaybeDead) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_range(Block->getFirstNonPHIIt(), Block->end()))
      for (Use &U : I.operands())
        sinkPicks(U, MaybeDead);

  MapVector<Value *, SmallVector<Use *, 2>> Invariants;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_range(Block->getFirstNonPHIIt(), Block->end()))
      for (Use &U : I.operands())
        if (registersOf(U) && !isInside(U))
          Invariants[U].push_back(&U);
  unsigned Held = 0, Masks = countMasks(L);
  for (Value *V : make_first_range(Invariants))
    Held += registersOf(V);
  auto Excess = [&] {
    unsigned Peak = 0;
    for (BasicBlock *Block : L.blocks())
      Peak = std::max(Peak, peakOf(*Block));
    // The back end may choose another order.
    unsigned Spare = Unit.Registers / 8 + Masks;
    return int(Held + Peak + Spare) - int(Unit.Registers);
  };
  if (!Held || Excess() <= 0)
    return;

  // Those with the most uses are the last to go.
  std::multimap<size_t, Value *> ByUses;
  for (auto &[V, Uses] : Invariants)
    if (canSink(V))
      ByUses.emplace(Uses.size(), V);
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
}

} // namespace

void sinkHoistedOperands(Function &F, FunctionAnalysisManager &Analyses) {
  VectorUnit Unit = VectorUnit::of(F);
  if (!Unit.Bits || F.hasOptNone())
    return;
  auto OuterFirst = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst)) {
    SmallVector<WeakTrackingVH> MaybeDead;
    LoopRelief(*L, Unit, Analyses.getResult<AAManager>(F)).run(MaybeDead);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
  }
}

} // namespace tessera
