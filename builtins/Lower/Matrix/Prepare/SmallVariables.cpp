//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps a small matrix in registers where subscripts and products alternate.
///
/// A subscript starts out as an access of one element, which is best for code
/// that has many. But a load of the whole matrix must wait for such a store to
/// reach the cache. By now loops are unrolled, and it is known which is which.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

bool isSmall(const Type *T) {
  return canHoldMatrix(T) &&
         cast<FixedVectorType>(T)->getNumElements() <= MaxSmallElements;
}

/// The accesses of a variable that holds one small matrix.
class Variable {
public:
  explicit Variable(AllocaInst &Slot) : Slot(Slot) { visit(Slot, false); }

  bool belongsInRegisters(const LoopInfo &Loops) const;
  void widen();

private:
  void visit(Value &Pointer, bool IsIndexed);

  AllocaInst &Slot;
  SmallVector<Instruction *> Wholes, Indexed;
  bool Escapes = false;
};

void Variable::visit(Value &Pointer, bool IsIndexed) {
  for (Use &U : Pointer.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
      visit(*GEP, IsIndexed || !GEP->hasAllConstantIndices());
    else if (getLoadStorePointerOperand(I) != &Pointer)
      Escapes |=
          IsIndexed || !(I->isLifetimeStartOrEnd() || isa<MemIntrinsic>(I));
    else if (I->isVolatile() || I->isAtomic())
      Escapes = true;
    else if (IsIndexed)
      Indexed.push_back(I);
    else if (&Pointer == &Slot && isSmall(getLoadStoreType(I)))
      Wholes.push_back(I);
  }
}

/// Each subscript then costs about as much as an access of the whole.
bool Variable::belongsInRegisters(const LoopInfo &Loops) const {
  if (Escapes || Wholes.empty() || Indexed.empty())
    return false;
  Type *T = getLoadStoreType(Wholes.front());
  SmallDenseMap<const Loop *, int> Allowed;
  for (Instruction *I : Wholes)
    Allowed[Loops.getLoopFor(I->getParent())] += 2;
  return Slot.getAllocationSizeInBits(Slot.getDataLayout()) ==
             T->getPrimitiveSizeInBits() &&
         all_of(Indexed, [&](Instruction *I) {
           return isSubscript(*I) &&
                  getLoadStoreType(I) == T->getScalarType() &&
                  getLoadStoreAlignment(I).value() * 8 >=
                      T->getScalarSizeInBits() &&
                  --Allowed[Loops.getLoopFor(I->getParent())] >= 0;
         });
}

void Variable::widen() {
  Type *T = getLoadStoreType(Wholes.front());
  const DataLayout &DL = Slot.getDataLayout();
  SmallVector<WeakTrackingVH> Addresses;
  for (Instruction *I : Indexed) {
    Builder B(I);
    Value *Pointer = Addresses.emplace_back(getLoadStorePointerOperand(I));
    Value *Offset = Constant::getNullValue(DL.getIndexType(Slot.getType()));
    for (; Pointer != &Slot; Pointer = cast<User>(Pointer)->getOperand(0))
      Offset = B.CreateAdd(Offset, emitGEPOffset(&B, DL, cast<User>(Pointer)));
    Value *Index = B.CreateLShr(Offset, Log2_32(T->getScalarSizeInBits() / 8));
    Value *Whole = B.CreateAlignedLoad(T, &Slot, Slot.getAlign());
    if (isa<LoadInst>(I))
      I->replaceAllUsesWith(B.CreateExtractElement(Whole, Index));
    else
      B.CreateAlignedStore(
          B.CreateInsertElement(Whole, I->getOperand(0), Index), &Slot,
          Slot.getAlign());
    I->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Addresses);
}

/// The element of \p Load that \p I writes, if it is a subscript.
std::optional<unsigned> elementWritten(Instruction &I, LoadInst &Load) {
  auto *Store = dyn_cast<StoreInst>(&I);
  Type *Element = Load.getType()->getScalarType();
  if (!Store || !isSubscriptOf(I, Load.getType()) ||
      getLoadStoreType(Store) != Element)
    return std::nullopt;
  std::optional<int64_t> Offset =
      Store->getPointerOperand()->getPointerOffsetFrom(Load.getPointerOperand(),
                                                       I.getDataLayout());
  int64_t Bytes = Element->getScalarSizeInBits() / 8;
  if (!Offset || *Offset < 0 || *Offset % Bytes ||
      *Offset / Bytes >= widthOf(&Load))
    return std::nullopt;
  return *Offset / Bytes;
}

/// Moves \p Load before the subscripts that have just written to its matrix,
/// and inserts their values. It then stores the whole, as Clang would have, for
/// the sake of the next load.
void bypassStores(LoadInst &Load, AAResults &AA) {
  constexpr unsigned MaxSearched = 64;
  SmallVector<std::pair<Instruction *, unsigned>> Writes;
  Instruction *I = Load.getPrevNode();
  for (unsigned Left = MaxSearched; I && Left; I = I->getPrevNode(), --Left) {
    if (std::optional<unsigned> Index = elementWritten(*I, Load))
      Writes.emplace_back(I, *Index);
    else if (I == Load.getPointerOperand() ||
             !isGuaranteedToTransferExecutionToSuccessor(I) ||
             isModSet(AA.getModRefInfo(I, MemoryLocation::get(&Load))))
      break;
  }
  if (Writes.empty())
    return;
  Value *Whole = Builder(Writes.back().first).Insert(Load.clone());
  Builder B(&Load);
  for (auto [Store, Index] : reverse(Writes))
    Whole = B.CreateInsertElement(Whole, Store->getOperand(0), Index);
  B.CreateAlignedStore(Whole, Load.getPointerOperand(), Load.getAlign());
  Load.replaceAllUsesWith(Whole);
  Load.eraseFromParent();
}

} // namespace

bool widenSubscripts(Function &F, FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Slot = dyn_cast<AllocaInst>(&I);
    if (!Slot)
      continue;
    if (Variable V(*Slot);
        V.belongsInRegisters(Analyses.getResult<LoopAnalysis>(F))) {
      V.widen();
      Changed = true;
    }
  }
  return Changed;
}

void bypassSubscripts(Function &F, AAResults &AA) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isSimple() && isSmall(Load->getType()))
      bypassStores(*Load, AA);
}

} // namespace tessera::matrix
