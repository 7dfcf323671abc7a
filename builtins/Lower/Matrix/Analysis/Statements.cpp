//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides what is fused. An instruction joins its only user, and a load joins
/// each of its users, unless memory changes on the way there.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Statements.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Bounds the code of one loop body, and the depth of recursion.
constexpr unsigned MaxFused = 32;
/// How many instructions are searched for one that overwrites a matrix.
constexpr unsigned MaxSearched = 4096;

MemoryLocation locationOf(const View &V) {
  auto *Stride = dyn_cast_or_null<ConstantInt>(V.Stride);
  if (V.isDense())
    return MemoryLocation(V.Pointer, LocationSize::precise(V.denseBytes()));
  if (V.mayDescend() || Stride->getValue().getActiveBits() > 32)
    return MemoryLocation::getBeforeOrAfter(V.Pointer);
  uint64_t Elements =
      Stride->getZExtValue() * (V.Size.Columns - 1) + V.Size.Rows;
  return MemoryLocation(V.Pointer,
                        LocationSize::upperBound(Elements * V.elementBytes()));
}

/// Whether the only uses of \p I are as in `I > 0 ? I : 0`.
bool isComparedAndSelected(const Instruction *I) {
  if (!I->hasNUses(2))
    return false;
  const User *Test = *I->user_begin(), *Select = *std::next(I->user_begin());
  if (isa<CmpInst>(Select))
    std::swap(Test, Select);
  return isOwnCondition(Test) && Test->user_back() == Select;
}

/// Whether \p I has one use as far as \p S is concerned. A statement computes
/// what it both compares and selects twice, and so takes few of those.
bool hasOneReader(const Instruction *I, const Statement &S) {
  constexpr unsigned MaxDoubled = 2;
  return I->hasOneUse() ||
         (isComparedAndSelected(I) &&
          count_if(S.Fused, isComparedAndSelected) < MaxDoubled);
}

/// Whether only elementwise operations lie between a product and \p V.
bool endsProduct(Value *V, unsigned &Budget) {
  if (Product::match(V))
    return true;
  if (!isElementwise(V) || Budget == 0)
    return false;
  --Budget;
  return any_of(inputsOf(*cast<Instruction>(V)), [&](Value *Operand) {
    return Operand->hasOneUse() && endsProduct(Operand, Budget);
  });
}

class StatementBuilder {
public:
  StatementBuilder(Shapes &Matrices, Slots &Storage, AAResults &AA)
      : Matrices(Matrices), Storage(Storage), AA(AA) {}

  std::vector<Statement> run(Function &F);

private:
  bool mayOverwrite(Instruction &I, const View &V);
  bool isUnchanged(const View &V, Instruction *From, Instruction *To);
  bool keepsItsInputs(Instruction *I, Instruction *From, Instruction *To,
                      unsigned &Budget);
  bool fitsUser(Instruction *I, const Statement &S);
  bool canFuse(Instruction *I, const Statement &S, bool IsInPlace);
  void form(Instruction *Root);
  void add(Statement &S, Instruction *I, bool IsInPlace);
  void addOperand(Statement &S, Use &U, bool IsInPlace);
  void addLoad(Statement &S, Use &U, bool IsInPlace);

  Shapes &Matrices;
  Slots &Storage;
  AAResults &AA;
  DenseMap<Instruction *, Statement> Formed;
  SmallPtrSet<Instruction *, 32> Covered;
  SmallVector<Instruction *> Pending;
  DenseMap<Instruction *, LoadInst *> Copies;
};

bool StatementBuilder::mayOverwrite(Instruction &I, const View &V) {
  if (hidesControlFlow(I))
    return true;
  if (!I.mayWriteToMemory() || (matchLoad(&I) && !V.IsVolatile))
    return false;
  std::optional<View> To = matchStore(&I);
  if (To && (Storage.isSlot(To->Pointer) || Storage.isSlot(V.Pointer)))
    return To->Pointer == V.Pointer;
  // An atomic or volatile access elsewhere orders nothing that matters here.
  if (To)
    return !AA.isNoAlias(locationOf(*To), locationOf(V));
  return isModSet(AA.getModRefInfo(&I, locationOf(V)));
}

/// Whether no path from \p From, which dominates \p To, overwrites \p V.
bool StatementBuilder::isUnchanged(const View &V, Instruction *From,
                                   Instruction *To) {
  unsigned Budget = MaxSearched;
  SmallPtrSet<BasicBlock *, 8> Seen;
  using Position = std::pair<BasicBlock *, Instruction *>;
  for (SmallVector<Position> Work{{To->getParent(), To->getPrevNode()}};
       !Work.empty();) {
    auto [Block, I] = Work.pop_back_val();
    for (; I && I != From; I = I->getPrevNode())
      if (--Budget == 0 || mayOverwrite(*I, V))
        return false;
    if (!I)
      for (BasicBlock *Before : predecessors(Block))
        if (Seen.insert(Before).second)
          Work.emplace_back(Before, &Before->back());
  }
  return true;
}

/// Whether the loads that could join \p I at \p From can still join it at \p
/// To.
bool StatementBuilder::keepsItsInputs(Instruction *I, Instruction *From,
                                      Instruction *To, unsigned &Budget) {
  if (std::optional<View> V = matchLoad(I))
    return V->IsVolatile || isUnchanged(*V, From, To);
  return all_of(inputsOf(*I), [&](Value *Operand) {
    auto *Source = dyn_cast<Instruction>(Operand);
    if (!Source || !Matrices.isMatrix(Source) || isa<PHINode>(Source) ||
        !Matrices.isLowered(Source) || Budget == 0)
      return true;
    --Budget;
    return (!Source->hasOneUse() && !matchLoad(Source)) ||
           keepsItsInputs(Source, From, To, Budget);
  });
}

/// Whether \p S reads \p I in the extent that the operation of \p I needs.
bool StatementBuilder::fitsUser(Instruction *I, const Statement &S) {
  std::optional<View> From = matchLoad(I);
  if (From && From->isDense())
    return true;
  if (isa<ExtractElementInst>(S.Root))
    return false;
  return !Matrices.isReshaped(I) || !ownExtent(I) ||
         (isa<StoreInst>(S.Root) && S.Root->getOperand(0) == I);
}

bool StatementBuilder::canFuse(Instruction *I, const Statement &S,
                               bool IsInPlace) {
  if (!hasOneReader(I, S) || I->getParent() != S.Root->getParent() ||
      S.Fused.size() >= MaxFused || !fitsUser(I, S))
    return false;
  if (Product::match(I) && (S.Multiplication || !IsInPlace))
    return false;
  // Each tile of a product would gather its part element by element.
  if (unsigned Budget = MaxFused;
      IsInPlace && matchTranspose(I) && Matrices.isLarge(I) &&
      (S.Multiplication ||
       endsProduct(matchStore(S.Root) ? S.Root->getOperand(0) : S.Root,
                   Budget)))
    return false;
  // A call may change the rounding mode, or test for exceptions.
  if ((isa<ConstrainedFPIntrinsic>(I) ||
       (Product::match(I) &&
        I->getFunction()->hasFnAttribute(Attribute::StrictFP))) &&
      any_of(make_range(I->getIterator(), S.Root->getIterator()),
             [&](Instruction &Other) {
               return isa<CallBase>(Other) && !Matrices.isLowered(&Other);
             }))
    return false;
  unsigned Budget = MaxFused;
  return keepsItsInputs(I, I, S.Root, Budget);
}

void StatementBuilder::addLoad(Statement &S, Use &U, bool IsInPlace) {
  auto *Load = cast<Instruction>(U);
  View From = *matchLoad(Load);
  bool CanWait = From.IsVolatile
                     ? Load->hasOneUse() && Load->getNextNode() == S.Root &&
                           isa<StoreInst>(S.Root)
                     : isUnchanged(From, Load, S.Root);
  if (CanWait && fitsUser(Load, S)) {
    S.Fused.insert(Load);
    Covered.insert(Load);
    if (matchStore(S.Root) && mayOverwrite(*S.Root, From))
      S.Hazards.push_back({Load, IsInPlace});
  } else if (!Matrices.isLarge(Load)) {
    Pending.push_back(Load);
  } else {
    LoadInst *&Copy = Copies[Load];
    if (!Copy) {
      Copy = Storage.copy(Load);
      Pending.push_back(Copy->getPrevNode());
    }
    // A volatile load must be left with the copy as its only user.
    if (From.IsVolatile)
      Load->replaceUsesWithIf(Copy, [&](Use &Other) {
        return Other.getUser() != Copy->getPrevNode();
      });
    U.set(Copy);
    S.Fused.insert(Copy);
  }
}

void StatementBuilder::addOperand(Statement &S, Use &U, bool IsInPlace) {
  auto *I = dyn_cast<Instruction>(U);
  if (!I || !I->getType()->isVectorTy() || isa<PHINode>(I) ||
      !Matrices.isLowered(I))
    return;
  if (matchLoad(I))
    return addLoad(S, U, IsInPlace);

  bool IsLarge = Matrices.isLarge(I);
  if (S.Fused.contains(I))
    return;
  if (IsLarge && !I->hasOneUse() && !canFuse(I, S, IsInPlace)) {
    Pending.push_back(Storage.storeOnce(I));
    return addOperand(S, U, IsInPlace);
  }
  if (isOwnCondition(I) || canFuse(I, S, IsInPlace))
    return add(S, I, IsInPlace);
  if (IsLarge) {
    LoadInst *Copy = Storage.copy(I);
    Pending.push_back(Copy->getPrevNode());
    U.set(Copy);
    S.Fused.insert(Copy);
  }
}

void StatementBuilder::add(Statement &S, Instruction *I, bool IsInPlace) {
  S.Fused.insert(I);
  Covered.insert(I);
  std::optional<Product> P = Product::match(I);
  if (P) {
    S.Multiplication = P;
    if (I != S.Root)
      S.Multiplication->absorb(*cast<Instruction>(I->user_back()));
  }
  for (Use &U : inputsOf(*I))
    addOperand(S, U,
               IsInPlace && !matchTranspose(I) &&
                   !(P && (&U == P->A || &U == P->B)));
}

void StatementBuilder::form(Instruction *Root) {
  if (Formed.contains(Root))
    return;
  Statement S;
  S.Root = Root;
  add(S, Root, /*IsInPlace=*/true);
  Formed[Root] = std::move(S);
}

std::vector<Statement> StatementBuilder::run(Function &F) {
  SmallVector<Instruction *> UsersFirst;
  for (BasicBlock *Block : post_order(&F))
    append_range(UsersFirst, make_pointer_range(reverse(*Block)));

  for (Instruction *I : UsersFirst) {
    if (isa<PHINode>(I) || !Matrices.isLowered(I))
      continue;
    bool IsRoot = !Covered.contains(I);
    if (std::optional<View> From = matchLoad(I)) {
      // A plain load can stay as it is for users that are not lowered.
      bool CanStay = isa<LoadInst>(I) && !From->IsVolatile;
      IsRoot = (IsRoot && From->IsVolatile) ||
               (!CanStay && Matrices.hasOtherUsers(I)) ||
               any_of(I->users(), IsaPred<PHINode>);
    }
    if (IsRoot)
      Pending.push_back(Matrices.isLarge(I) ? Storage.storeOnce(I) : I);
    while (!Pending.empty())
      form(Pending.pop_back_val());
  }

  std::vector<Statement> Result;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (auto Found = Formed.find(&I); Found != Formed.end())
        Result.push_back(std::move(Found->second));
  return Result;
}

} // namespace

std::vector<Statement> formStatements(Function &F, Shapes &Matrices,
                                      Slots &Storage, AAResults &AA) {
  return StatementBuilder(Matrices, Storage, AA).run(F);
}

} // namespace tessera::matrix
