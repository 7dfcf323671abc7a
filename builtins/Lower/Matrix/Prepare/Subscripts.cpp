//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Narrows subscripts to one element. This also keeps SROA from making one
/// value of a matrix that is indexed at run time.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// The load of the whole matrix that \p Access, and nothing else, is about to
/// use.
LoadInst *wholeLoad(Instruction &Access) {
  // Anything shorter may well be one register.
  constexpr unsigned MinElements = 17;
  auto *Load = dyn_cast<LoadInst>(Access.getOperand(0));
  if (!Load || !Load->isSimple() || !Load->hasOneUse() ||
      Load->getParent() != Access.getParent() ||
      !canHoldMatrix(Load->getType()) || widthOf(Load) < MinElements)
    return nullptr;
  bool IsCurrent =
      none_of(make_range(Load->getIterator(), Access.getIterator()),
              [](Instruction &I) {
                return I.mayWriteToMemory() && !isa<AssumeInst>(I);
              });
  return IsCurrent ? Load : nullptr;
}

std::pair<Value *, Align> elementOf(Builder &B, LoadInst &Whole, Value *Index) {
  unsigned Bytes = Whole.getType()->getScalarSizeInBits() / 8;
  Value *Pointer = Whole.getPointerOperand();
  Index = B.CreateZExtOrTrunc(
      Index, Whole.getDataLayout().getIndexType(Pointer->getType()));
  return {B.CreateGEP(ArrayType::get(B.getInt8Ty(), Bytes), Pointer, Index),
          commonAlignment(Whole.getAlign(), Bytes)};
}

bool narrowRead(ExtractElementInst &Extract) {
  LoadInst *Whole = wholeLoad(Extract);
  if (!Whole)
    return false;
  Builder B(&Extract);
  auto [Pointer, Alignment] = elementOf(B, *Whole, Extract.getIndexOperand());
  Extract.replaceAllUsesWith(
      B.CreateAlignedLoad(Extract.getType(), Pointer, Alignment));
  Extract.eraseFromParent();
  Whole->eraseFromParent();
  return true;
}

bool narrowWrite(StoreInst &Store) {
  auto *Insert = dyn_cast<InsertElementInst>(Store.getValueOperand());
  if (!Insert || !Store.isSimple() || !Insert->hasOneUse() ||
      Insert->getNextNode() != &Store)
    return false;
  LoadInst *Whole = wholeLoad(*Insert);
  if (!Whole || Whole->getPointerOperand() != Store.getPointerOperand())
    return false;
  Builder B(&Store);
  auto [Pointer, Alignment] = elementOf(B, *Whole, Insert->getOperand(2));
  B.CreateAlignedStore(Insert->getOperand(1), Pointer, Alignment);
  Store.eraseFromParent();
  Insert->eraseFromParent();
  Whole->eraseFromParent();
  return true;
}

} // namespace

bool narrowSubscripts(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Extract = dyn_cast<ExtractElementInst>(&I))
      Changed |= narrowRead(*Extract);
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Changed |= narrowWrite(*Store);
  }
  return Changed;
}

} // namespace tessera::matrix
