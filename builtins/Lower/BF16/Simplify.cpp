//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reduces atomic and one-element bf16 arithmetic to the plain operations,
/// which are all that the expansion has to know.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Steps.h"
#include "Target/BF16.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/CodeGen/AtomicExpandUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera {
namespace {

void compareAndExchange(IRBuilderBase &B, Value *Address, Value *Old,
                        Value *New, Align Alignment, AtomicOrdering Ordering,
                        SyncScope::ID Scope, Value *&Succeeded, Value *&Loaded,
                        Instruction *Original) {
  Type *Bits = B.getIntNTy(Old->getType()->getPrimitiveSizeInBits());
  Value *OldBits = B.CreateBitCast(Old, Bits);
  AtomicCmpXchgInst *Exchange = B.CreateAtomicCmpXchg(
      Address, OldBits, B.CreateBitCast(New, Bits), Alignment, Ordering,
      AtomicCmpXchgInst::getStrongestFailureOrdering(Ordering), Scope);
  Exchange->setVolatile(Original->isVolatile());
  Exchange->copyMetadata(*Original);
  Succeeded = B.CreateExtractValue(Exchange, 1);
  Loaded = B.CreateBitCast(B.CreateExtractValue(Exchange, 0), Old->getType());
}

bool isSingleLaneArithmetic(const Instruction &I) {
  auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  if (!Vector || Vector->getNumElements() != 1 || !touchesBF16(I))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isTriviallyVectorizable(Call->getIntrinsicID());
  return isa<UnaryOperator, BinaryOperator, FCmpInst, CastInst>(I) &&
         !isa<BitCastInst>(I);
}

Value *createScalar(IRBuilderBase &B, Instruction &I) {
  auto Lane = [&](Value *X) {
    return X->getType()->isVectorTy() ? B.CreateExtractElement(X, uint64_t(0))
                                      : X;
  };
  Type *Element = I.getType()->getScalarType();
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return B.CreateIntrinsic(
        Element, Call->getIntrinsicID(), map_to_vector(Call->args(), Lane),
        isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags());
  Instruction *Scalar = I.clone();
  Scalar->mutateType(Element);
  for (Use &Operand : Scalar->operands())
    Operand.set(Lane(Operand));
  return B.Insert(Scalar);
}

} // namespace

bool expandAtomics(Function &F) {
  BF16Target Target = BF16Target::of(F);
  if (Target.Moves == BF16Moves::Exact && !Target.FloatFlushes)
    return false;
  SmallVector<AtomicRMWInst *> Atomics;
  for (Instruction &I : instructions(F))
    if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I); Atomic && touchesBF16(I))
      Atomics.push_back(Atomic);
  for (AtomicRMWInst *Atomic : Atomics)
    expandAtomicRMWToCmpXchg(Atomic, compareAndExchange);
  return !Atomics.empty();
}

/// AMDGPU's DAG combiner can loop for ever on arithmetic in <1 x i16>.
bool scalarizeSingleLanes(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isSingleLaneArithmetic(I))
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(
        B.CreateInsertElement(I.getType(), createScalar(B, I), uint64_t(0)));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
