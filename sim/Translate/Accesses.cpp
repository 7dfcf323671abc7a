//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hands a function's loads and stores to the machine, with their scope and
/// order. Atomic operations become plain ones, since only one lane runs at a
/// time. An access that is traced to a local variable stays in the code.
///
//===----------------------------------------------------------------------===//

#include "Program/Marks.h"
#include "Translate/Steps.h"
#include "compat/ADT.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace tessera::sim {

static Ordering orderingOf(const Instruction &I, AtomicOrdering Order,
                           bool Writes) {
  // PTX makes a volatile access a relaxed one, and AMD's bypass the caches.
  if (!I.isAtomic())
    return {I.isVolatile() ? Scope::Grid : Scope::None};
  SmallVector<StringRef> Names;
  I.getContext().getSyncScopeNames(Names);
  StringRef Name = Names[*getAtomicSyncScopeID(&I)];
  Scope Reach = compat::StringSwitch<Scope>(Name.split('-').first)
                    .Cases({"singlethread", "wavefront"}, Scope::Wave)
                    .Cases({"workgroup", "block"}, Scope::Block)
                    .Case("cluster", Scope::Cluster)
                    .Default(Scope::Grid);
  return {Reach, (!Writes || isa<FenceInst>(I)) && isAcquireOrStronger(Order),
          Writes && isReleaseOrStronger(Order)};
}

namespace {

/// Emits the accesses of one instruction.
class AccessBuilder {
public:
  AccessBuilder(Instruction &I, Translation &T)
      : I(I), T(T), B(&I), DL(I.getDataLayout()) {}

  /// Returns true if the instruction has been replaced.
  bool lower();

private:
  /// The arguments that a hook takes for a pointer. Site is zero for a local
  /// variable, which has been checked.
  struct Target {
    ConstantInt *Site;
    Value *Pointer, *Object;
  };

  Target locate(Value *Pointer, Value *Size, MaybeAlign Alignment, bool Writes,
                AtomicOrdering Order = AtomicOrdering::NotAtomic);
  Value *sizeOf(Type *Of) { return B.getInt64(DL.getTypeStoreSize(Of)); }
  Value *spill(Value *V);
  Value *load(Type *Of, Value *Pointer, Align Alignment, AtomicOrdering Order);
  void store(Value *V, Value *Pointer, Align Alignment, AtomicOrdering Order);
  void lowerMemory(MemIntrinsic &Call);
  void lowerSwap(AtomicCmpXchgInst &Swap);

  Instruction &I;
  Translation &T;
  IRBuilder<> B;
  const DataLayout &DL;
};

} // namespace

AccessBuilder::Target AccessBuilder::locate(Value *Pointer, Value *Size,
                                            MaybeAlign Alignment, bool Writes,
                                            AtomicOrdering Order) {
  auto *Known = dyn_cast<ConstantInt>(Size);
  const DILocation *Line = I.getDebugLoc();
  bool IsCopy =
      isa<MemTransferInst>(I) ||
      (Line && Line->getDiscriminator() == CopyDiscriminator) ||
      (isa<StoreInst>(I) && I.getOperand(0)->getType()->isAggregateType());
  bool IsUpdate = isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
  ActionInfo Does{IsUpdate ? "atomic update" : Writes ? "store" : "load"};
  Does.Memory = {Known ? Known->getZExtValue() : 0,
                 unsigned(Alignment.valueOrOne().value()),
                 Space(Pointer->getType()->getPointerAddressSpace()),
                 Writes,
                 orderingOf(I, Order, Writes),
                 Writes && IsUpdate,
                 Writes && IsCopy};

  Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  Constant *None = ConstantPointerNull::get(B.getPtrTy());
  auto *Local = dyn_cast<AllocaInst>(Object);
  if (!Local)
    return {B.getInt32(T.site(I, Does)), Pointer,
            isa<GlobalVariable>(Object) ? Object : None};
  if (!Known || !isDereferenceableAndAlignedPointer(
                    Pointer, Alignment.valueOrOne(), Known->getValue(), DL)) {
    Value *LocalSize =
        B.CreateMul(B.CreateZExt(Local->getArraySize(), B.getInt64Ty()),
                    B.getInt64(DL.getTypeAllocSize(Local->getAllocatedType())));
    T.hook(B, "local",
           {B.getInt32(T.site(I, Does)), Pointer, Size, Local, LocalSize});
  }
  return {B.getInt32(0), Pointer, None};
}

Value *AccessBuilder::spill(Value *V) {
  Value *Frame = T.frame(B, DL.getTypeAllocSize(V->getType()));
  B.CreateAlignedStore(V, Frame, Align());
  return Frame;
}

Value *AccessBuilder::load(Type *Of, Value *Pointer, Align Alignment,
                           AtomicOrdering Order) {
  Target From = locate(Pointer, sizeOf(Of), Alignment, false, Order);
  if (!From.Site->isZero())
    T.hook(B, "load", {From.Site, Pointer, From.Object});
  return B.CreateAlignedLoad(Of, Pointer, Alignment);
}

void AccessBuilder::store(Value *V, Value *Pointer, Align Alignment,
                          AtomicOrdering Order) {
  Target To = locate(Pointer, sizeOf(V->getType()), Alignment, true, Order);
  if (To.Site->isZero())
    B.CreateAlignedStore(V, Pointer, Alignment);
  else
    T.hook(B, "store", {To.Site, Pointer, To.Object, spill(V)});
}

void AccessBuilder::lowerMemory(MemIntrinsic &Call) {
  Value *Size = B.CreateZExt(Call.getLength(), B.getInt64Ty());
  Target To = locate(Call.getRawDest(), Size, Call.getDestAlign(), true);
  if (auto *Fill = dyn_cast<MemSetInst>(&Call)) {
    T.hook(B, "fill",
           {To.Site, To.Pointer, To.Object, spill(Fill->getValue()), Size});
    return;
  }
  auto &Copy = cast<MemTransferInst>(Call);
  Target From = locate(Copy.getRawSource(), Size, Copy.getSourceAlign(), false);
  T.hook(B, "copy",
         {To.Site, To.Pointer, To.Object, From.Site, From.Pointer, From.Object,
          Size});
}

void AccessBuilder::lowerSwap(AtomicCmpXchgInst &Swap) {
  Value *Pointer = Swap.getPointerOperand(), *New = Swap.getNewValOperand();
  Value *Old =
      load(New->getType(), Pointer, Swap.getAlign(), Swap.getMergedOrdering());
  Value *IsEqual = B.CreateICmpEQ(Old, Swap.getCompareOperand());
  Swap.replaceAllUsesWith(B.CreateInsertValue(
      B.CreateInsertValue(PoisonValue::get(Swap.getType()), Old, 0), IsEqual,
      1));
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsEqual, Swap.getIterator(), false));
  store(New, Pointer, Swap.getAlign(), Swap.getSuccessOrdering());
}

bool AccessBuilder::lower() {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    I.replaceAllUsesWith(load(I.getType(), Load->getPointerOperand(),
                              Load->getAlign(), Load->getOrdering()));
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    store(Store->getValueOperand(), Store->getPointerOperand(),
          Store->getAlign(), Store->getOrdering());
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Value *Pointer = Update->getPointerOperand();
    Value *Old =
        load(I.getType(), Pointer, Update->getAlign(), Update->getOrdering());
    store(buildAtomicRMWValue(Update->getOperation(), B, Old,
                              Update->getValOperand()),
          Pointer, Update->getAlign(), Update->getOrdering());
    I.replaceAllUsesWith(Old);
  } else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
    lowerSwap(*Swap);
  } else if (auto *Fence = dyn_cast<FenceInst>(&I)) {
    Ordering Order = orderingOf(I, Fence->getOrdering(), true);
    callOperation(B, "fence", B.getVoidTy(),
                  {B.getInt8(uint8_t(Order.Reach)), B.getInt1(Order.Acquires),
                   B.getInt1(Order.Releases)});
  } else if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
    lowerMemory(*Call);
  } else {
    return false;
  }
  return true;
}

void checkAccesses(Function &F, Translation &T) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    if (!isExempt(*I) && AccessBuilder(*I, T).lower())
      I->eraseFromParent();
}

} // namespace tessera::sim
