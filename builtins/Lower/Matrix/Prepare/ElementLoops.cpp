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
///     c.x[i] = alpha * sums.x[i] + beta * c.x[i];
///
/// into operations on whole matrices. Those join the product before them, and
/// do not care whether it is transposed.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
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
  Value *baseOf(Instruction *Access) const;
  const SCEVConstant *offsetOf(Instruction *Access, const SCEV *Start) const;
  bool addAccess(Instruction &I);
  bool canRaise(Value *V);
  bool areIndependent(Instruction *X, Instruction *Y, AAResults &AA) const;
  bool isMatrixVariable(Instruction *Access) const;
  Value *raise(Builder &B, Value *V);

  Type *wholeType(Type *Element) const {
    return FixedVectorType::get(Element, Count);
  }

  Loop &L;
  ScalarEvolution &SE;
  unsigned Count;
  /// The address that each load and store has in the first trip.
  SmallMapVector<Instruction *, const SCEV *, 4> Starts;
  /// What the stored values are computed from, and what that has become.
  DenseMap<Value *, Value *> Raised;
};

Value *variableOf(Instruction *Access) {
  return getUnderlyingObject(getLoadStorePointerOperand(Access));
}

/// The pointer from outside the loop that \p Access adds its index to.
Value *ElementLoop::baseOf(Instruction *Access) const {
  Value *Pointer = getLoadStorePointerOperand(Access);
  while (!L.isLoopInvariant(Pointer) && isa<GetElementPtrInst>(Pointer))
    Pointer = cast<GetElementPtrInst>(Pointer)->getPointerOperand();
  return Pointer;
}

const SCEVConstant *ElementLoop::offsetOf(Instruction *Access,
                                          const SCEV *Start) const {
  return dyn_cast<SCEVConstant>(
      SE.getMinusSCEV(Start, SE.getSCEV(baseOf(Access))));
}

bool ElementLoop::addAccess(Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic() ||
      !isNumber(getLoadStoreType(&I)))
    return false;
  auto *Address =
      dyn_cast<SCEVAddRecExpr>(SE.getSCEV(getLoadStorePointerOperand(&I)));
  auto *Step = Address && Address->getLoop() == &L
                   ? dyn_cast<SCEVConstant>(Address->getStepRecurrence(SE))
                   : nullptr;
  if (!Step ||
      Step->getAPInt() != getLoadStoreType(&I)->getScalarSizeInBits() / 8)
    return false;
  Starts[&I] = Address->getStart();
  return offsetOf(&I, Address->getStart());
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
  auto *Distance = dyn_cast<SCEVConstant>(
      SE.getMinusSCEV(Starts.lookup(X), Starts.lookup(Y)));
  return Distance && getLoadStoreType(X) == getLoadStoreType(Y) &&
         (Distance->isZero() ||
          Distance->getAPInt().abs().uge(uint64_t(Count) * Bytes));
}

/// Whether the function also takes the elements of \p Access as one matrix.
bool ElementLoop::isMatrixVariable(Instruction *Access) const {
  Value *Variable = variableOf(Access);
  Type *Whole = wholeType(getLoadStoreType(Access));
  return isa<AllocaInst>(Variable) &&
         any_of(instructions(*Access->getFunction()), [&](Instruction &I) {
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
  return !Starts.empty() &&
         all_of(make_first_range(Starts), [&](Instruction *I) {
           return isTooLong(wholeType(getLoadStoreType(I))) &&
                  (isa<LoadInst>(I) || canRaise(I->getOperand(0)));
         });
}

bool ElementLoop::match(AAResults &AA) {
  if (!isElementwise())
    return false;
  auto Accesses = make_first_range(Starts);
  for (Instruction *Store : make_filter_range(Accesses, IsaPred<StoreInst>))
    for (Instruction *Other : Accesses)
      if (!areIndependent(Store, Other, AA))
        return false;
  return any_of(Accesses, [&](Instruction *I) { return isMatrixVariable(I); });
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
  for (auto [I, Start] : Starts) {
    Variables.insert(variableOf(I));
    B.SetCurrentDebugLocation(I->getDebugLoc());
    Value *Pointer = B.CreatePtrAdd(baseOf(I), offsetOf(I, Start)->getValue());
    if (isa<LoadInst>(I)) {
      Raised[I] = B.CreateAlignedLoad(wholeType(I->getType()), Pointer,
                                      getLoadStoreAlignment(I));
    } else {
      B.CreateAlignedStore(raise(B, I->getOperand(0)), Pointer,
                           getLoadStoreAlignment(I));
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
