//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves matrices that do not fit in registers to memory, so that each is an
/// expression over loads whose one use is a store.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PREPARE_SLOTS_H
#define TESSERA_LOWER_MATRIX_PREPARE_SLOTS_H

#include "Lower/Matrix/Analysis/Shapes.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace tessera::matrix {

/// Every step here keeps the meaning of the IR: a load still yields what memory
/// held at its own position. Whether it can be put off is decided later.
class Slots {
public:
  Slots(llvm::Function &F, Shapes &Matrices, const llvm::DominatorTree &DT,
        llvm::Align Alignment)
      : F(F), Matrices(Matrices), DT(DT), Alignment(Alignment) {}

  /// Leaves no large phi, insertion, shuffle or bit cast in the function, and
  /// only plain loads and stores between large matrices and other instructions.
  void demote();

  /// Stores \p V to a new slot where it is defined, and loads it from there.
  llvm::LoadInst *copy(llvm::Value *V);
  /// Leaves \p V with one use, which is returned: a store, if possible one that
  /// was there before. Its other users get a load.
  llvm::StoreInst *storeOnce(llvm::Value *V);

  bool isSlot(const llvm::Value *Pointer) const {
    return All.contains(Pointer);
  }

  /// Starts a slot's life at each store that fills it, unless \p IsUpdate says
  /// that the stored value is computed, there and then, from the slot.
  void markLifetimes(llvm::function_ref<bool(llvm::StoreInst &)> IsUpdate);

private:
  llvm::AllocaInst *create(llvm::Value *For);
  llvm::LoadInst *load(Builder &B, llvm::Value *Like, llvm::Value *Pointer,
                       llvm::Align A);
  void replace(llvm::Instruction &I, llvm::Value *With);
  llvm::StoreInst *dominatingStore(llvm::Value *V) const;

  void storeInPredecessors(llvm::PHINode &Phi);
  void demoteGuardedLoop(llvm::PHINode &Phi);
  void demotePhi(llvm::PHINode &Phi);
  void demoteInsert(llvm::InsertElementInst &Insert);
  void demoteShuffle(llvm::ShuffleVectorInst &Shuffle);
  void demoteBitCast(llvm::BitCastInst &Cast);
  void isolate(llvm::Value *V);

  llvm::Function &F;
  Shapes &Matrices;
  const llvm::DominatorTree &DT;
  llvm::Align Alignment;
  llvm::SmallPtrSet<const llvm::Value *, 16> All;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PREPARE_SLOTS_H
