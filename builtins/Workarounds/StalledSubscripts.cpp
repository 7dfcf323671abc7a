//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM's vectorisers do not count the wait of a load for the stores that it
/// overlaps. A triangular solver or factorisation reads what it has just
/// written from a row further down, so that on a small matrix nearly every
/// vector waits, and the whole takes three times as long as scalar code.
///
/// Both vectorisers leave atomic stores alone. So the stores of such a loop are
/// atomic while they run.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Target/VectorUnit.h"
#include "Workarounds/Workarounds.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace tessera::matrix;

namespace tessera {

constexpr StringLiteral Mark = "tessera.stalls";

/// Whether \p Nest reads the matrix of \p Store at a place that it does not
/// write in the same trip.
static bool readsElsewhere(const Loop &Nest, StoreInst &Store,
                           ScalarEvolution &SE) {
  const Value *Matrix = getUnderlyingObject(Store.getPointerOperand());
  SmallPtrSet<const SCEV *, 8> Read, Written;
  for (BasicBlock *Block : Nest.blocks())
    for (Instruction &I : *Block)
      if (Value *Pointer = getLoadStorePointerOperand(&I);
          Pointer && getUnderlyingObject(Pointer) == Matrix)
        (isa<LoadInst>(I) ? Read : Written).insert(SE.getSCEV(Pointer));
  return any_of(Read, [&](const SCEV *At) { return !Written.contains(At); });
}

void noteStallingStores(Loop &L, ScalarEvolution &SE) {
  // Down a longer column, vectors win the time back.
  constexpr unsigned MaxTrips = 16;
  SmallVector<StoreInst *> Stores;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isa<StoreInst>(I) && isSubscript(I))
        Stores.push_back(cast<StoreInst>(&I));
  if (Stores.empty() || !L.isInnermost() || L.isOutermost() ||
      SE.getSmallConstantTripCount(&L))
    return;
  unsigned Most = SE.getSmallConstantMaxTripCount(&L);
  for (StoreInst *Store : Stores)
    if (Most && Most <= MaxTrips &&
        readsElsewhere(*L.getParentLoop(), *Store, SE))
      Store->setMetadata(Mark, MDNode::get(Store->getContext(), {}));
}

void keepStoresScalar(Function &F, bool Keeps) {
  // A sanitizer may run before the stores are plain again.
  if (isSanitized(F))
    return;
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || !(Keeps ? I.hasMetadata(Mark) : I.isAtomic()))
      continue;
    // Unlike metadata, a scope outlasts the merging of two stores.
    SyncScope::ID Scope = F.getContext().getOrInsertSyncScopeID(Mark);
    Type *T = getLoadStoreType(Store);
    if (Keeps && Store->isSimple() && !T->isVectorTy() &&
        isPowerOf2_32(T->getScalarSizeInBits()))
      Store->setAtomic(AtomicOrdering::Unordered, Scope);
    else if (!Keeps && Store->getSyncScopeID() == Scope)
      Store->setAtomic(AtomicOrdering::NotAtomic);
  }
}

} // namespace tessera
