//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reduces atomic bf16 arithmetic to the plain operations, which are all that
/// the expansion has to know.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Steps.h"
#include "Target/BF16.h"
#include "llvm/CodeGen/AtomicExpandUtils.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tessera {
namespace {

void compareAndExchange(const AtomicRMWInst *Original, IRBuilderBase &B,
                        Value *Address, Value *Old, Value *New, Align Alignment,
                        AtomicOrdering Ordering, SyncScope::ID Scope,
                        Value *&Succeeded, Value *&Loaded,
                        const Instruction * = nullptr) {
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
    expandAtomicRMWToCmpXchg(Atomic, [&](auto &&...Arguments) {
      compareAndExchange(Atomic, Arguments...);
    });
  return !Atomics.empty();
}

} // namespace tessera
