//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks a function's loads and stores, and makes its atomic operations plain
/// ones: only one lane runs at a time.
///
//===----------------------------------------------------------------------===//

#include "Machine/Scheduler.h"
#include "Translate/Steps.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace tessera::sim {

static void check(Instruction &I, SiteBuilder &Sites, Value *Pointer,
                  Value *Size, MaybeAlign Alignment, bool Writes) {
  const DataLayout &DL = I.getDataLayout();
  IRBuilder<> B(&I);
  Size = B.CreateZExt(Size, B.getInt64Ty());
  auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(Pointer));
  auto *KnownSize = dyn_cast<ConstantInt>(Size);
  if (Local && KnownSize &&
      isDereferenceableAndAlignedPointer(Pointer, Alignment.valueOrOne(),
                                         KnownSize->getValue(), DL))
    return;

  Site &S = Sites.create(I, Writes ? "store" : "load");
  if (auto LocalSize = Local ? Local->getAllocationSize(DL) : std::nullopt)
    SiteBuilder::call(B, hooks::accessLocal, &S,
                      {Pointer, Size, Local, B.getInt64(*LocalSize)});
  SiteBuilder::call(B, hooks::access, &S,
                    {Pointer, Size, B.getInt32(Alignment.valueOrOne().value()),
                     B.getInt32(Pointer->getType()->getPointerAddressSpace()),
                     B.getInt32(Writes)});
}

static void check(Instruction &I, SiteBuilder &Sites) {
  auto CheckValue = [&](auto *Access, Type *T) {
    Value *Size = ConstantInt::get(Type::getInt64Ty(I.getContext()),
                                   I.getDataLayout().getTypeStoreSize(T));
    check(I, Sites, Access->getPointerOperand(), Size, Access->getAlign(),
          !isa<LoadInst>(I));
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    CheckValue(Load, Load->getType());
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    CheckValue(Store, Store->getValueOperand()->getType());
  else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    CheckValue(Update, Update->getType());
  else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    CheckValue(Swap, Swap->getNewValOperand()->getType());

  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    check(I, Sites, Copy->getRawSource(), Copy->getLength(),
          Copy->getSourceAlign(), false);
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    check(I, Sites, Fill->getRawDest(), Fill->getLength(), Fill->getDestAlign(),
          true);
}

static void lowerAtomic(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    Store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    lowerAtomicRMWInst(Update);
  else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    lowerAtomicCmpXchgInst(Swap);
  else if (isa<FenceInst>(I))
    I.eraseFromParent();
}

void checkAccesses(Function &F, SiteBuilder &Sites) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    // Taking turns here lets a lane poll for another, and keeps the lanes of
    // a wave in step through volatile accesses.
    if (I.isVolatile() || I.isAtomic()) {
      IRBuilder<> B(&I);
      SiteBuilder::call(B, hooks::yield, nullptr);
    }
    check(I, Sites);
    lowerAtomic(I);
  }
}

} // namespace tessera::sim
