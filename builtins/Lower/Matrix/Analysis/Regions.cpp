//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Grows a region along operands, users and variables.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Regions.h"
#include "Lower/Matrix/Analysis/Operations.h"
#include "compat/Intrinsics.h"
#include "compat/Transforms.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

bool ignoresOrder(Instruction &I) {
  return isElementwise(&I) || Product::match(&I) ||
         (canHoldMatrix(I.getType()) &&
          (isa<PHINode>(I) || (isa<InsertElementInst>(I) && knownIndex(I))));
}

/// The extent in which a product reads \p U, if that is its A or B.
std::optional<Extent> asFactor(const Use &U) {
  std::optional<Product> P = Product::match(U.getUser());
  if (!P || (&U != P->A && &U != P->B))
    return std::nullopt;
  return &U == P->A ? P->extentOfA() : P->extentOfB();
}

Extent extentOf(const Use &U, Extent OfUser) {
  return asFactor(U).value_or(OfUser);
}

/// Whether \p GEP steps over whole blocks of \p Bytes bytes.
bool stepsBy(const GetElementPtrInst &GEP, int64_t Bytes) {
  const DataLayout &DL = GEP.getDataLayout();
  unsigned Bits = DL.getIndexTypeSizeInBits(GEP.getType());
  compat::ScaledIndices Scales;
  APInt Offset(Bits, 0);
  return GEP.collectOffset(DL, Bits, Scales, Offset) && !Offset.srem(Bytes) &&
         none_of(Scales, [&](auto &Entry) { return Entry.second.srem(Bytes); });
}

/// The loads and stores of the variables that \p Access may reach, if those are
/// matrices of its type, or arrays of them, of which nothing sees a part.
/// \p Pointers gets the variables and the addresses in them.
SmallVector<Instruction *> wholeAccesses(Instruction &Access,
                                         SetVector<Value *> &Pointers) {
  Type *T = getLoadStoreType(&Access);
  int64_t Bytes = T->getPrimitiveSizeInBits().getFixedValue() / 8;
  SmallVector<Instruction *> Found;
  auto AddVariables = [&](const Value *Pointer) {
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Pointer, Objects);
    for (const Value *Object : Objects)
      Pointers.insert(const_cast<Value *>(Object));
    return all_of(Objects, IsaPred<AllocaInst>);
  };
  if (!AddVariables(getLoadStorePointerOperand(&Access)))
    return {};
  auto IsWhole = [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, PHINode, SelectInst>(I)) {
      Pointers.insert(I);
      auto *GEP = dyn_cast<GetElementPtrInst>(I);
      return GEP ? stepsBy(*GEP, Bytes) : AddVariables(I);
    }
    if (auto *Fill = dyn_cast<MemSetInst>(I)) {
      auto *Length = dyn_cast<ConstantInt>(Fill->getLength());
      return Length && !Length->getValue().urem(Bytes);
    }
    if (auto *Call = dyn_cast<IntrinsicInst>(I))
      return Call->isLifetimeStartOrEnd() ||
             Call->getIntrinsicID() == Intrinsic::fake_use;
    // A loop over the array may compare addresses.
    if (isa<ICmpInst>(I))
      return true;
    Found.push_back(I);
    return getLoadStorePointerOperand(I) == U && getLoadStoreType(I) == T &&
           !I->isVolatile() && !I->isAtomic();
  };
  for (unsigned Next = 0; Next < Pointers.size(); ++Next)
    if (!all_of(Pointers[Next]->uses(), IsWhole))
      return {};
  return Found;
}

} // namespace

bool isUniform(const Value *V) {
  return isa<UndefValue>(V) || getSplatValue(V);
}

Use *knownIndex(Instruction &I) {
  if (!isa<InsertElementInst, ExtractElementInst>(I))
    return nullptr;
  Use &Index = I.getOperandUse(I.getNumOperands() - 1);
  auto *Known = dyn_cast<ConstantInt>(Index);
  return Known && Known->getValue().ult(widthOf(I.getOperand(0))) ? &Index
                                                                  : nullptr;
}

Instruction *placeOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

Region::Region(Value *Seed, Extent Size, bool JoinsFactors) {
  add(Seed, Size);
  for (unsigned Next = 0; Next < Members.size(); ++Next) {
    auto [I, Own] = Members.begin()[Next];
    for (Use &U : inputsOf(*I))
      if (U->getType()->isVectorTy() && (JoinsFactors || !asFactor(U)))
        add(U, extentOf(U, Own));
    for (Use &U : I->uses())
      if (JoinsFactors || !asFactor(U))
        add(U.getUser(), Own);
  }
  IsValid = !Members.empty();
  findEdges();
}

void Region::add(Value *V, Extent Size) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || contains(I))
    return;
  if (ignoresOrder(*I)) {
    Members.insert({I, ownExtent(I).value_or(Size)});
    return;
  }
  if (!isa<LoadInst, StoreInst>(I) || !canHoldMatrix(getLoadStoreType(I)))
    return;
  SetVector<Value *> Pointers;
  SmallVector<Instruction *> Accesses = wholeAccesses(*I, Pointers);
  if (Accesses.empty())
    return;
  for (Instruction *Access : Accesses)
    Members.insert({Access, Size});
  for (Value *Pointer : Pointers)
    if (auto *Variable = dyn_cast<AllocaInst>(Pointer))
      Variables.insert(Variable);
}

void Region::findEdges() {
  for (auto [I, Own] : Members) {
    for (Use &U : inputsOf(*I)) {
      if (contains(U))
        IsValid &= Members.lookup(cast<Instruction>(U)) == extentOf(U, Own);
      else if (U->getType()->isVectorTy() && !isUniform(U))
        Inputs.push_back({&U, extentOf(U, Own)});
    }
    for (Use &U : I->uses())
      if (!contains(U.getUser()))
        Outputs.push_back({&U, Own});
  }
  for (const Edge &E : concat<Edge>(Inputs, Outputs))
    IsValid &=
        placeOf(*E.Which) != E.Which->get() && !placeOf(*E.Which)->isEHPad();
}

} // namespace tessera::matrix
