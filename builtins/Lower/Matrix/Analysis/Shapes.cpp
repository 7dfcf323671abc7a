//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Spreads extents from the matrix intrinsics to the values around them.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "compat/ADT.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Whether \p V has the extent of its vector operands.
bool keepsExtent(const Value *V) {
  return isElementwise(V) ||
         (isa<PHINode, InsertElementInst>(V) && canHoldMatrix(V->getType()));
}

using Seeds = SmallVector<std::pair<Value *, Extent>>;

void addSeeds(Instruction &I, Seeds &Found) {
  if (!isa<CallInst>(I))
    return;
  if (std::optional<Extent> Size = ownExtent(&I))
    Found.emplace_back(&I, *Size);
  if (std::optional<View> To = matchStore(&I))
    Found.emplace_back(I.getOperand(0), To->Size);
  if (std::optional<Extent> Size = matchTranspose(&I))
    Found.emplace_back(I.getOperand(0), Size->transposed());
  if (std::optional<Product> P = Product::match(&I)) {
    Found.emplace_back(*P->A, P->extentOfA());
    Found.emplace_back(*P->B, P->extentOfB());
    if (P->C)
      Found.emplace_back(*P->C, P->extent());
  }
}

} // namespace

bool isTooLong(const Type *T) {
  constexpr unsigned MaxElements = 128;
  return canHoldMatrix(T) &&
         cast<FixedVectorType>(T)->getNumElements() > MaxElements;
}

Shapes::Shapes(Function &F, const Machine &Target) : Target(Target) {
  Seeds Found;
  SmallVector<Value *> Long;
  for (Instruction &I : instructions(F)) {
    addSeeds(I, Found);
    if (isTooLong(I.getType()))
      Long.push_back(&I);
  }
  findSplats(F);
  for (auto [V, Size] : Found)
    spread(V, Size);
  for (Value *V : Long)
    if (!Known.contains(V))
      spread(V, {widthOf(V), 1});
}

void Shapes::findSplats(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<ShuffleVectorInst>(I))
      if (Value *Scalar = getSplatValue(&I))
        Splats[&I] = Scalar;
  // Only the first position of such an insertion is defined.
  for (Instruction &I : instructions(F))
    if (isa<InsertElementInst>(I) && isa<UndefValue>(I.getOperand(0)) &&
        !I.use_empty() &&
        all_of(I.users(), [&](User *U) { return Splats.contains(U); }))
      Splats[&I] = I.getOperand(1);
}

void Shapes::spread(Value *Seed, Extent Size) {
  auto Old = Known.find(Seed);
  if (Old != Known.end() &&
      (Old->second.Size == Size || Old->second.IsReshaped))
    return;
  Info New = Old == Known.end() ? Info{Size} : Info{Old->second.Size, true};

  SmallPtrSet<Value *, 16> Seen;
  for (SmallVector<Value *> Work{Seed}; !Work.empty();) {
    Value *V = Work.pop_back_val();
    if (isa<Constant>(V) || Splats.contains(V) || !Seen.insert(V).second)
      continue;
    Known[V] = New;
    if (keepsExtent(V))
      copy_if(cast<User>(V)->operand_values(), std::back_inserter(Work),
              [](Value *Operand) { return Operand->getType()->isVectorTy(); });
    copy_if(V->users(), std::back_inserter(Work), keepsExtent);
  }
}

bool Shapes::isMatrix(Value *V) const {
  return Known.contains(V) || isTooLong(V->getType());
}

Extent Shapes::extentOf(Value *V) const {
  Info Found = Known.lookup(V);
  if (Found.IsReshaped)
    return ownExtent(V).value_or(Found.Size);
  return Found.Size.size() ? Found.Size : Extent{widthOf(V), 1};
}

bool Shapes::isLarge(Value *V) const {
  return isMatrix(V) &&
         !fitsInRegisters(
             compat::lookupOr(Known, V, Info{{widthOf(V), 1}}).Size,
             V->getType()->getScalarType());
}

bool Shapes::fitsInRegisters(Extent Size, Type *Element) const {
  unsigned Width = Target.Unit.width(Element);
  unsigned Needed = sharesVectors(Size, Width)
                        ? divideCeil(Size.size(), Width)
                        : divideCeil(Size.Rows, Width) * Size.Columns;
  constexpr unsigned CompactRegisters = 8;
  return Needed <= (Target.IsCompact || Target.SharesProducts
                        ? CompactRegisters
                        : Target.Unit.Registers);
}

Layout Shapes::layoutOf(Extent Size, Type *Element) const {
  unsigned Width = Target.Unit.width(Element);
  return sharesVectors(Size, Width) ? denseLayout(Size, Width)
                                    : columnLayout({0, 0}, Size, Width);
}

Value *Shapes::splatOf(Value *V) const {
  if (auto *C = dyn_cast<Constant>(V))
    return isa<UndefValue>(C) ? C->getAggregateElement(0U) : C->getSplatValue();
  return Splats.lookup(V);
}

bool Shapes::isLowered(Instruction *I) const {
  if (isa<ExtractElementInst>(I))
    return isMatrix(I->getOperand(0));
  if (!isa<StoreInst>(I))
    return matchStore(I) || (Known.contains(I) &&
                             (keepsExtent(I) || matchLoad(I) || ownExtent(I)));
  // An argument or the result of a call is stored as it is.
  Value *Stored = I->getOperand(0);
  auto *Source = dyn_cast<Instruction>(Stored);
  return matchStore(I) && isMatrix(Stored) &&
         (isa<Constant>(Stored) || Splats.contains(Stored) ||
          (Source && isLowered(Source)));
}

bool Shapes::hasOtherUsers(Value *V) const {
  return any_of(V->users(),
                [&](User *U) { return !isLowered(cast<Instruction>(U)); });
}

void Shapes::inherit(Value *New, Value *Old) {
  Info Found = compat::lookupOr(Known, Old, Info{{widthOf(Old), 1}});
  Known[New] = Found;
}

} // namespace tessera::matrix
