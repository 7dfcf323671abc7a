//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a loop that does the same to each element of a large variable, as in
///
///   for (int i = 0; i < c.num_elements; ++i)
///     c.x[i] = alpha * sums.x[i] + beta * c.x[i] + bias[c.col(i)];
///
/// into operations on whole matrices. Those join the product before them, and
/// do not care whether it is transposed.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Prepare/Lines.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Those that take an instruction or a few, since each tile repeats them.
constexpr Intrinsic::ID CheapIntrinsics[] = {
    Intrinsic::abs,    Intrinsic::copysign, Intrinsic::fabs,
    Intrinsic::fma,    Intrinsic::fmuladd,  Intrinsic::maximum,
    Intrinsic::maxnum, Intrinsic::minimum,  Intrinsic::minnum,
    Intrinsic::smax,   Intrinsic::smin,     Intrinsic::sqrt,
    Intrinsic::umax,   Intrinsic::umin};

bool isNumber(const Type *T) {
  return (T->isIntegerTy() || T->isFloatingPointTy()) &&
         is_contained({8U, 16U, 32U, 64U}, T->getScalarSizeInBits());
}

class ElementLoop {
public:
  ElementLoop(Loop &L, ScalarEvolution &SE)
      : L(L), SE(SE), Count(SE.getSmallConstantTripCount(&L)) {}

  /// Whether each trip works on the next element of some long arrays.
  bool isElementwise();
  /// Whether, besides, they are independent, and one of them is a matrix.
  bool match(AAResults &AA);
  /// Puts the operations before the loop, which is left with nothing to do.
  void raise(SmallPtrSetImpl<Value *> &Variables);

private:
  struct Access {
    /// The address in the first trip.
    const SCEV *Start;
    /// Zero if each trip takes the next element. Else it loads from one row or
    /// column, which a matrix of so many rows repeats.
    unsigned Rows = 0;
    bool IsColumn = false;
  };

  bool hasStart(Value *V) const;
  Value *startOf(Builder &B, Value *V) const;
  const SCEV *inTrip(const SCEV *Address, unsigned Trip) const;
  bool findLine(Access &A, const SCEV *Address, unsigned Bytes) const;
  bool addAccess(Instruction &I);
  bool canRaise(Value *V);
  bool areIndependent(Instruction *X, Instruction *Y, AAResults &AA) const;
  bool isMatrixVariable(Instruction *Element) const;
  Value *raise(Builder &B, Value *V);

  Type *wholeType(Type *Element) const {
    return FixedVectorType::get(Element, Count);
  }

  Loop &L;
  ScalarEvolution &SE;
  unsigned Count;
  SmallMapVector<Instruction *, Access, 4> Accesses;
  /// What the stored values are computed from, and what that has become.
  DenseMap<Value *, Value *> Raised;
};

Value *variableOf(Instruction *Access) {
  return getUnderlyingObject(getLoadStorePointerOperand(Access));
}

/// Whether \p V can be computed before the loop, as it is in the first trip.
bool ElementLoop::hasStart(Value *V) const {
  if (L.isLoopInvariant(V) || isa<PHINode>(V))
    return true;
  return isa<GetElementPtrInst, BinaryOperator, CastInst>(V) &&
         all_of(cast<User>(V)->operands(),
                [&](Value *Operand) { return hasStart(Operand); });
}

Value *ElementLoop::startOf(Builder &B, Value *V) const {
  if (L.isLoopInvariant(V))
    return V;
  if (auto *Phi = dyn_cast<PHINode>(V))
    return Phi->getIncomingValueForBlock(L.getLoopPreheader());
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand.set(startOf(B, Operand));
  return B.Insert(Copy);
}

const SCEV *ElementLoop::inTrip(const SCEV *Address, unsigned Trip) const {
  LoopToScevMapT Trips{
      {&L, SE.getConstant(SE.getEffectiveSCEVType(Address->getType()), Trip)}};
  return SCEVLoopAddRecRewriter::rewrite(Address, Trips, SE);
}

/// Finds whether \p Address goes by the row of each element, or by its column.
/// Those are a remainder and a quotient, in whatever form LLVM has left them.
bool ElementLoop::findLine(Access &A, const SCEV *Address,
                           unsigned Bytes) const {
  auto IsAt = [&](unsigned Trip, unsigned Index) {
    auto *Offset =
        dyn_cast<SCEVConstant>(SE.getMinusSCEV(inTrip(Address, Trip), A.Start));
    return Offset && Offset->getAPInt() == uint64_t(Index) * Bytes;
  };
  constexpr unsigned MaxRows = 128;
  if (Count > MaxRows * MaxRows)
    return false;
  A.IsColumn = IsAt(1, 1);
  for (A.Rows = 2; A.Rows <= MaxRows && !IsAt(A.Rows, !A.IsColumn);)
    ++A.Rows;
  return Count % A.Rows == 0 && all_of(seq(Count), [&](unsigned Trip) {
           return IsAt(Trip, A.IsColumn ? Trip % A.Rows : Trip / A.Rows);
         });
}

bool ElementLoop::addAccess(Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || I.isVolatile() || I.isAtomic() ||
      !isNumber(getLoadStoreType(&I)) ||
      !isTooLong(wholeType(getLoadStoreType(&I))))
    return false;
  const SCEV *Address = SE.getSCEV(Pointer);
  // An address that depends on what the loop computes is not known in any trip.
  if (SCEVExprContains(Address,
                       [&](const SCEV *Part) {
                         return isa<SCEVUnknown>(Part) &&
                                !SE.isLoopInvariant(Part, &L);
                       }) ||
      !hasStart(Pointer))
    return false;
  Access &A = Accesses[&I];
  A.Start = inTrip(Address, 0);
  unsigned Bytes = getLoadStoreType(&I)->getScalarSizeInBits() / 8;
  auto *Walk = dyn_cast<SCEVAddRecExpr>(Address);
  if (!Walk || Walk->getLoop() != &L)
    return isa<LoadInst>(I) && findLine(A, Address, Bytes);
  auto *Step = dyn_cast<SCEVConstant>(Walk->getStepRecurrence(SE));
  return Step && Step->getAPInt() == Bytes;
}

bool ElementLoop::canRaise(Value *V) {
  if (!isNumber(V->getType()))
    return false;
  if (L.isLoopInvariant(V) || !Raised.try_emplace(V).second)
    return true;
  auto *I = cast<Instruction>(V);
  auto CanRaiseAll = [&](auto Operands) {
    return all_of(Operands, [&](Value *Operand) { return canRaise(Operand); });
  };
  if (auto *Select = dyn_cast<SelectInst>(I)) {
    auto *Test = dyn_cast<CmpInst>(Select->getCondition());
    return (L.isLoopInvariant(Select->getCondition()) ||
            (Test && CanRaiseAll(Test->operands()))) &&
           CanRaiseAll(drop_begin(I->operands()));
  }
  if (auto *Call = dyn_cast<IntrinsicInst>(I))
    return is_contained(CheapIntrinsics, Call->getIntrinsicID()) &&
           CanRaiseAll(make_filter_range(Call->args(), [&](Value *Argument) {
             return Argument->getType() == Call->getType();
           }));
  return isa<LoadInst>(I) || (isa<BinaryOperator, UnaryOperator, CastInst>(I) &&
                              CanRaiseAll(I->operands()));
}

/// Whether no trip of \p X touches what another trip of \p Y does.
bool ElementLoop::areIndependent(Instruction *X, Instruction *Y,
                                 AAResults &AA) const {
  unsigned Bytes = getLoadStoreType(X)->getScalarSizeInBits() / 8;
  if (variableOf(X) != variableOf(Y))
    return AA.isNoAlias(variableOf(X), variableOf(Y));
  Access First = Accesses.lookup(X), Second = Accesses.lookup(Y);
  auto *Distance =
      dyn_cast<SCEVConstant>(SE.getMinusSCEV(First.Start, Second.Start));
  return Distance && !Second.Rows &&
         getLoadStoreType(X) == getLoadStoreType(Y) &&
         (Distance->isZero() ||
          Distance->getAPInt().abs().uge(uint64_t(Count) * Bytes));
}

/// Whether the function also takes the variable of \p Element as one matrix.
bool ElementLoop::isMatrixVariable(Instruction *Element) const {
  Value *Variable = variableOf(Element);
  Type *Whole = wholeType(getLoadStoreType(Element));
  return isa<AllocaInst>(Variable) &&
         any_of(instructions(*Element->getFunction()), [&](Instruction &I) {
           return isa<LoadInst, StoreInst>(I) &&
                  getLoadStoreType(&I) == Whole && variableOf(&I) == Variable;
         });
}

bool ElementLoop::isElementwise() {
  constexpr unsigned MaxInstructions = 64;
  BasicBlock &Body = *L.getHeader();
  if (!Count || L.getNumBlocks() != 1 || !L.getLoopPredecessor() ||
      Body.size() > MaxInstructions)
    return false;
  for (Instruction &I : Body)
    if (I.isUsedOutsideOfBlock(&Body) ||
        ((I.mayReadFromMemory() || I.mayHaveSideEffects()) && !addAccess(I)))
      return false;
  return !Accesses.empty() &&
         all_of(make_first_range(Accesses), [&](Instruction *I) {
           return isa<LoadInst>(I) || canRaise(I->getOperand(0));
         });
}

bool ElementLoop::match(AAResults &AA) {
  if (!isElementwise())
    return false;
  auto All = make_first_range(Accesses);
  for (Instruction *Store : make_filter_range(All, IsaPred<StoreInst>))
    for (Instruction *Other : All)
      if (!areIndependent(Store, Other, AA))
        return false;
  return any_of(All, [&](Instruction *I) { return isMatrixVariable(I); });
}

Value *ElementLoop::raise(Builder &B, Value *V) {
  if (L.isLoopInvariant(V))
    return isNumber(V->getType()) ? B.CreateVectorSplat(Count, V) : V;
  // Each selection has a comparison of its own.
  if (Value *Known = Raised.lookup(V); Known && !isa<CmpInst>(V))
    return Known;
  auto *I = cast<Instruction>(V);
  auto Operands =
      map_to_vector(inputsOf(*I), [&](Value *X) { return raise(B, X); });
  Type *T = wholeType(I->getType());
  Instruction *Whole;
  if (auto *Call = dyn_cast<IntrinsicInst>(I)) {
    Whole = B.CreateIntrinsic(T, Call->getIntrinsicID(), Operands);
    Whole->copyIRFlags(Call);
  } else {
    Whole = I->clone();
    Whole->mutateType(T);
    Whole->dropUnknownNonDebugMetadata();
    for (auto [Operand, New] : zip(Whole->operands(), Operands))
      Operand.set(New);
    B.Insert(Whole);
  }
  return Raised[V] = Whole;
}

void ElementLoop::raise(SmallPtrSetImpl<Value *> &Variables) {
  Builder B(L.getLoopPreheader()->getTerminator());
  for (auto [I, A] : Accesses) {
    Variables.insert(variableOf(I));
    B.SetCurrentDebugLocation(I->getDebugLoc());
    Value *Pointer = startOf(B, getLoadStorePointerOperand(I));
    Align Alignment = getLoadStoreAlignment(I);
    if (isa<StoreInst>(I)) {
      B.CreateAlignedStore(raise(B, I->getOperand(0)), Pointer, Alignment);
    } else if (!A.Rows) {
      Raised[I] =
          B.CreateAlignedLoad(wholeType(I->getType()), Pointer, Alignment);
    } else {
      Extent Size{A.Rows, Count / A.Rows};
      Type *Line = FixedVectorType::get(I->getType(),
                                        A.IsColumn ? Size.Rows : Size.Columns);
      Raised[I] = repeatLine(B, B.CreateAlignedLoad(Line, Pointer, Alignment),
                             Size, A.IsColumn);
    }
  }
}

} // namespace

bool isElementLoop(Loop &L, ScalarEvolution &SE) {
  return ElementLoop(L, SE).isElementwise();
}

bool raiseElementLoops(Function &F, FunctionAnalysisManager &Analyses,
                       SmallPtrSetImpl<Value *> &Variables) {
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &SE = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  auto &DT = Analyses.getResult<DominatorTreeAnalysis>(F);
  bool Changed = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    ElementLoop Candidate(*L, SE);
    if (!Candidate.match(Analyses.getResult<AAManager>(F)))
      continue;
    Changed |= simplifyLoop(L, &DT, &Loops, &SE, nullptr, nullptr, false);
    if (!L->getLoopPreheader() || !L->hasDedicatedExits())
      continue;
    Candidate.raise(Variables);
    deleteDeadLoop(L, &DT, &SE, &Loops);
    Changed = true;
  }
  return Changed;
}

} // namespace tessera::matrix
