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
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tessera::matrix {
namespace {

constexpr StringLiteral Mark = "tessera.subscript";

/// A matrix is aligned as its elements are, and a short vector as a whole.
bool mayBeMatrix(const LoadInst &Load) {
  return canHoldMatrix(Load.getType()) &&
         (widthOf(&Load) > MaxSmallElements ||
          Load.getAlign().value() * 8 <
              Load.getType()->getPrimitiveSizeInBits());
}

MDNode *markFor(Type *Matrix) {
  return MDNode::get(Matrix->getContext(),
                     ValueAsMetadata::get(PoisonValue::get(Matrix)));
}

Instruction *mark(Instruction *Access, const LoadInst &Whole) {
  Access->setMetadata(Mark, markFor(Whole.getType()));
  return Access;
}

/// The load of the whole matrix that \p Access, and nothing else, is about to
/// use.
LoadInst *wholeLoad(Instruction &Access) {
  auto *Load = dyn_cast<LoadInst>(Access.getOperand(0));
  if (!Load || !Load->isSimple() || !Load->hasOneUse() ||
      Load->getParent() != Access.getParent() || !mayBeMatrix(*Load))
    return nullptr;
  bool IsCurrent =
      none_of(make_range(Load->getIterator(), Access.getIterator()),
              [](Instruction &I) {
                return I.mayWriteToMemory() && !isa<AssumeInst>(I);
              });
  return IsCurrent ? Load : nullptr;
}

/// Takes away Clang's assumption that \p Index is in range, which only an
/// access of the whole needs. \returns whether there was one.
bool dropRange(Value *Index, Instruction &Access) {
  for (Instruction &I :
       make_range(Access.getReverseIterator(), Access.getParent()->rend())) {
    Instruction *Test;
    if (&I == Index)
      break;
    if (match(&I,
              m_Intrinsic<Intrinsic::assume>(m_OneUse(m_Instruction(Test)))) &&
        match(Test,
              m_SpecificICmp(ICmpInst::ICMP_ULT, m_Specific(Index),
                             m_SpecificInt(widthOf(Access.getOperand(0)))))) {
      I.eraseFromParent();
      Test->eraseFromParent();
      return true;
    }
  }
  return false;
}

/// Steps first to the column and then to the row, as for a C array, so that
/// loops come out as long and are unrolled alike.
std::pair<Value *, Align> elementOf(Builder &B, LoadInst &Whole,
                                    Instruction &Access, Value *Index) {
  unsigned Bytes = Whole.getType()->getScalarSizeInBits() / 8;
  Value *Pointer = Whole.getPointerOperand();
  Type *Offset = Whole.getDataLayout().getIndexType(Pointer->getType());
  bool IsInRange = isa<Instruction>(Index) && dropRange(Index, Access);
  auto Advance = [&](uint64_t Step, Value *Count) {
    Pointer = B.CreateGEP(ArrayType::get(B.getInt8Ty(), Step), Pointer,
                          B.CreateZExtOrTrunc(Count, Offset), "",
                          IsInRange ? GEPNoWrapFlags::inBounds()
                                    : GEPNoWrapFlags::none());
  };
  Value *Column, *Row;
  uint64_t Rows;
  if (IsInRange && Index->getType() == Offset &&
      match(Index,
            m_Add(m_Mul(m_Value(Column), m_ConstantInt(Rows)), m_Value(Row)))) {
    Advance(Bytes * Rows, Column);
    Index = Row;
  }
  Advance(Bytes, Index);
  return {Pointer, commonAlignment(Whole.getAlign(), Bytes)};
}

bool narrowRead(ExtractElementInst &Extract) {
  LoadInst *Whole = wholeLoad(Extract);
  if (!Whole)
    return false;
  Builder B(&Extract);
  auto [Pointer, Alignment] =
      elementOf(B, *Whole, Extract, Extract.getIndexOperand());
  Extract.replaceAllUsesWith(
      mark(B.CreateAlignedLoad(Extract.getType(), Pointer, Alignment), *Whole));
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
  auto [Pointer, Alignment] =
      elementOf(B, *Whole, *Insert, Insert->getOperand(2));
  mark(B.CreateAlignedStore(Insert->getOperand(1), Pointer, Alignment), *Whole);
  Store.eraseFromParent();
  Insert->eraseFromParent();
  Whole->eraseFromParent();
  return true;
}

} // namespace

bool isSubscript(const Instruction &I) { return I.hasMetadata(Mark); }

bool isSubscriptOf(const Instruction &I, Type *Matrix) {
  return isSubscript(I) && I.getMetadata(Mark) == markFor(Matrix);
}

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
