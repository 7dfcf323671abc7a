//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves transpositions to where they cancel or cost nothing.
///
/// Elementwise operations and phis do not care in which order a matrix is held,
/// and a product can give its transpose instead, as (AB)' = B'A'. So any region
/// of them can be turned: it then works on the transposes of its inputs, and
/// its results are transposed back. Each element gets the same terms in the
/// same order as before. On row-major data,
///
///   store((2 * (load(a)' * load(b)') + load(c)')')
///
/// turns into `store(2 * (load(b) * load(a)) + load(c))`. A region is turned
/// where that saves more than it costs.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Lower/Matrix/Analysis/Regions.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Target/VectorUnit.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MatrixBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include <cmath>

using namespace llvm;

namespace tessera::matrix {
namespace {

bool isLine(Extent Size) { return Size.Rows == 1 || Size.Columns == 1; }

void transposeIndex(Use &Index, Extent Size) {
  Cell C = Cell::at(cast<ConstantInt>(Index)->getZExtValue(), Size);
  Index.set(ConstantInt::get(Type::getInt64Ty(Index->getContext()),
                             Cell{C.Column, C.Row}.indexIn(Size.transposed())));
}

/// What the transposition \p I is the same as, or null.
Value *withoutTranspose(Instruction &I, Extent Size) {
  Value *From = I.getOperand(0);
  if (isUniform(From))
    return From;
  if (matchTranspose(From) == Size.transposed())
    return cast<Instruction>(From)->getOperand(0);
  auto *Table = dyn_cast<Constant>(From);
  if (!Table || isa<ConstantExpr>(Table))
    return nullptr;
  SmallVector<Constant *> Elements;
  for (unsigned Index : seq(Size.size())) {
    Cell C = Cell::at(Index, Size);
    Elements.push_back(Table->getAggregateElement(
        Cell{C.Column, C.Row}.indexIn(Size.transposed())));
  }
  return ConstantVector::get(Elements);
}

void simplify(ArrayRef<WeakVH> Candidates) {
  for (Value *V : Candidates) {
    std::optional<Extent> Size = V ? matchTranspose(V) : std::nullopt;
    if (Value *Same =
            Size ? withoutTranspose(*cast<Instruction>(V), *Size) : nullptr) {
      V->replaceAllUsesWith(Same);
      RecursivelyDeleteTriviallyDeadInstructions(V);
    }
  }
}

/// A product loads a transposed A along k, and hides most of its shuffles.
constexpr double ShareOfA = 0.25;

/// Costs count the time of one multiplication of vectors.
class Turner {
public:
  Turner(Function &F, const VectorUnit &Unit, const LoopInfo &Loops)
      : F(F), Unit(Unit), Loops(Loops) {}

  void run();

private:
  bool turnRegions(bool JoinsFactors);
  bool isWorthTurning(const Region &R) const;
  void turn(Region &R);
  void repeatFreeTransposes();

  bool isStarved(Instruction *I) const;
  bool isFreeAt(const Use &U, bool IsTurned = false) const;
  Instruction *sharedPlace(const Use &U) const;
  double weightOf(const Instruction *I) const;
  double transposeCost(const Value *V, Extent Size) const;
  double shareAt(const Use &U, bool IsTurned) const;
  double presentCost(const Use &U) const;
  double addedCost(const Use &U, Extent Size, bool IsTurned) const;
  double productCost(const Product &P, Extent Result) const;

  Function &F;
  const VectorUnit &Unit;
  const LoopInfo &Loops;
};

/// Whether \p I is a product that must sum in order, and has too few rows to
/// fill its vectors. That may be worth turning though no transposition cancels.
bool Turner::isStarved(Instruction *I) const {
  std::optional<Product> P = Product::match(I);
  return P && !P->MayReorder && P->Size.M < P->Size.N &&
         2 * P->Size.M <= Unit.width(P->resultType());
}

/// A product broadcasts the elements of B one by one, from any place. That is
/// not so where a vector or a dot product takes several of them.
bool Turner::isFreeAt(const Use &U, bool IsTurned) const {
  std::optional<Product> P = Product::match(U.getUser());
  if (!P || &U != (IsTurned ? P->A : P->B))
    return false;
  Type *T = P->operandType();
  bool TakesSeveral = any_of(Unit.Dots, [&](const DotInstruction *Dot) {
    return isInteger(Dot->A) ? T->isIntegerTy(8) || T->isIntegerTy(16)
                             : T == typeOf(Dot->A, T->getContext());
  });
  return !TakesSeveral &&
         2 * (IsTurned ? P->Size.N : P->Size.M) > Unit.width(T);
}

/// The place right behind the definition of \p U, unless the user's is better.
Instruction *Turner::sharedPlace(const Use &U) const {
  Instruction *Place = &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  if (auto *Definition = dyn_cast<Instruction>(U)) {
    auto After = Definition->getInsertionPointAfterDef();
    if (!After)
      return placeOf(U);
    Place = &**After;
  }
  double Early = weightOf(Place), Late = weightOf(placeOf(U));
  return Early < Late || (Early == Late && !U->hasOneUse()) ? Place
                                                            : placeOf(U);
}

double Turner::weightOf(const Instruction *I) const {
  constexpr double Trips = 8;
  return std::pow(Trips, Loops.getLoopDepth(I->getParent()));
}

/// A square of vectors takes a shuffle of each for every halving of their
/// width, and a core has half as many shufflers as multipliers.
double Turner::transposeCost(const Value *V, Extent Size) const {
  unsigned Width = Unit.width(V->getType()->getScalarType());
  return isLine(Size)
             ? 0
             : 2.0 * std::max(Log2_32(Width), 1U) * Size.size() / Width;
}

/// The part of a transposition's cost that is left where \p U uses it.
double Turner::shareAt(const Use &U, bool IsTurned) const {
  std::optional<Product> P = Product::match(U.getUser());
  if (P && &U == (IsTurned ? P->B : P->A))
    return ShareOfA;
  return isFreeAt(U, IsTurned) ? 0 : 1;
}

/// The uses of a transposition divide its cost among them.
double Turner::presentCost(const Use &U) const {
  return shareAt(U, /*IsTurned=*/false) * transposeCost(U, *matchTranspose(U)) *
         weightOf(cast<Instruction>(U)) / U->getNumUses();
}

double Turner::addedCost(const Use &U, Extent Size, bool IsTurned) const {
  return isa<Constant>(U) ? 0
                          : shareAt(U, IsTurned) * transposeCost(U, Size) *
                                weightOf(sharedPlace(U));
}

/// Counts the positions that stay empty at the end of each column. If it may
/// reorder, the planner has ways to fill them, which this assumes to work half
/// the time.
double Turner::productCost(const Product &P, Extent Result) const {
  unsigned Width = Unit.width(P.resultType());
  unsigned Rows = Result.Rows < Width && P.MayReorder
                      ? bit_ceil(Result.Rows)
                      : alignTo(Result.Rows, Width);
  double Step = P.MayReorder ? 0.5 : P.MayFuse ? 1 : 1.5;
  return Step * Rows * Result.Columns * P.Size.K / Width * weightOf(P.Result);
}

bool Turner::isWorthTurning(const Region &R) const {
  double Saved = 0, Added = 0;
  bool OnlyDefers = !R.Inputs.empty();
  for (auto [U, Size] : R.Inputs) {
    bool Cancels = matchTranspose(*U) == Size;
    OnlyDefers &= Cancels;
    if (!Cancels)
      Added += addedCost(*U, Size, /*IsTurned=*/true);
    else if (!R.contains(cast<Instruction>(*U)->getOperand(0)))
      Saved += presentCost(*U);
  }
  for (auto [U, Size] : R.Outputs) {
    auto *User = cast<Instruction>(U->getUser());
    if (matchTranspose(User) == Size.transposed()) {
      for (Use &Next : User->uses())
        Saved += R.contains(Next.getUser()) ? 0 : presentCost(Next);
    } else if (!knownIndex(*User)) {
      Added += addedCost(*U, Size, /*IsTurned=*/false);
    }
  }
  if (Saved == 0 && none_of(make_first_range(R.Members),
                            [&](Instruction *I) { return isStarved(I); }))
    return false;
  for (auto [I, Size] : R.Members) {
    std::optional<Product> P = Product::match(I);
    if (!P)
      continue;
    OnlyDefers = false;
    Saved += productCost(*P, Size);
    Added += productCost(*P, Size.transposed());
    // A result of one row is a sum along each column of B: the very work that
    // the transposition of A stood for.
    if (P->MayReorder && Size.Columns == 1 && Size.Rows > 1)
      Added += transposeCost(*P->A, P->extentOfA()) * weightOf(I);
    // So is one of too few rows to fill a vector.
    else if (P->MayReorder && Size.Rows > Size.Columns &&
             Size.Columns < Unit.width(P->resultType()))
      Added += ShareOfA * transposeCost(*P->A, P->extentOfA()) * weightOf(I);
  }
  // Behind elementwise operations, a transposition may meet a product.
  return Saved > Added || (OnlyDefers && Saved == Added);
}

void Turner::turn(Region &R) {
  SmallVector<std::tuple<Use *, Extent, Instruction *>> Crossings;
  for (auto [U, Size] : R.Outputs) {
    if (Use *Index = knownIndex(*cast<Instruction>(U->getUser())))
      transposeIndex(*Index, Size);
    else
      Crossings.emplace_back(U, Size.transposed(),
                             isFreeAt(*U) ? placeOf(*U) : sharedPlace(*U));
  }
  for (auto [U, Size] : R.Inputs)
    Crossings.emplace_back(U, Size,
                           isFreeAt(*U, /*IsTurned=*/true) ? placeOf(*U)
                                                           : sharedPlace(*U));
  // Users share a transposition at one place. A phi depends on that, if a block
  // reaches it by several edges.
  DenseMap<std::tuple<Value *, Instruction *, unsigned>, Value *> Made;
  SmallVector<WeakVH> Transposes;
  for (auto [U, Size, Place] : Crossings) {
    Value *&Transposed = Made[{*U, Place, Size.Rows}];
    Builder B(Place);
    if (!Transposed)
      Transposed =
          MatrixBuilder(B).CreateMatrixTranspose(*U, Size.Rows, Size.Columns);
    U->set(Transposed);
    Transposes.append({Transposed, U->getUser()});
  }

  for (AllocaInst *Variable : R.Variables)
    replaceDbgUsesWithUndef(Variable);
  for (auto [I, Size] : R.Members) {
    replaceDbgUsesWithUndef(I);
    if (Use *Index = knownIndex(*I))
      transposeIndex(*Index, Size);
    else if (Product::match(I))
      transposeProduct(*cast<CallInst>(I));
  }
  simplify(Transposes);
}

bool Turner::turnRegions(bool JoinsFactors) {
  SmallVector<std::pair<WeakVH, Extent>> Seeds;
  for (Instruction &I : instructions(F)) {
    if (isStarved(&I))
      Seeds.emplace_back(&I, *ownExtent(&I));
    std::optional<Extent> Size = matchTranspose(&I);
    if (!Size)
      continue;
    for (User *U : I.users())
      Seeds.emplace_back(U, *Size);
    Seeds.emplace_back(I.getOperand(0), Size->transposed());
  }

  bool Changed = false;
  SmallPtrSet<Value *, 32> Seen;
  for (auto &[Seed, Size] : reverse(Seeds)) {
    if (!Seed || Seen.contains(Seed))
      continue;
    Region R(Seed, Size, JoinsFactors);
    for (Instruction *I : make_first_range(R.Members))
      Seen.insert(I);
    if (R.IsValid && isWorthTurning(R)) {
      turn(R);
      Changed = true;
    }
  }
  return Changed;
}

/// A transposition is free only in the statement of the product that reads it.
/// LLVM shares one between products, and hoists it out of loops.
void Turner::repeatFreeTransposes() {
  SmallVector<WeakTrackingVH> MaybeDead;
  for (Instruction &I : instructions(F)) {
    std::optional<Product> P = Product::match(&I);
    if (!P || !matchTranspose(*P->B) || !isFreeAt(*P->B))
      continue;
    auto *Old = cast<Instruction>(*P->B);
    if (Old->hasOneUse() && Old->getParent() == I.getParent())
      continue;
    P->B->set(Builder(&I).Insert(Old->clone()));
    MaybeDead.emplace_back(Old);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
}

/// Code on row-major data is best turned as a whole. After that, each region
/// that turns may make its neighbours worth turning.
void Turner::run() {
  constexpr unsigned MaxRounds = 4;
  SmallVector<WeakVH> Transposes;
  for (Instruction &I : instructions(F))
    if (matchTranspose(&I))
      Transposes.emplace_back(&I);
  simplify(Transposes);
  turnRegions(/*JoinsFactors=*/true);
  for (unsigned Round = 0; Round < MaxRounds; ++Round)
    if (!turnRegions(/*JoinsFactors=*/false))
      break;
  repeatFreeTransposes();
}

} // namespace

void moveTransposes(Function &F, const LoopInfo &Loops) {
  // A GPU thread has each element in a register of its own.
  VectorUnit Unit = VectorUnit::of(F);
  if (!Unit.IsGPU)
    Turner(F, Unit, Loops).run();
}

} // namespace tessera::matrix
