//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Cuts long runs of matrix code into blocks. Selecting and scheduling
/// instructions takes time that grows with the square of a block's length.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Target/VectorUnit.h"
#include "Workarounds/Workarounds.h"
#include "compat/Intrinsics.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace tessera::matrix;

namespace tessera {

/// CodeGenPrepare would undo a plain jump, but not an empty `asm goto`, which
/// costs no instruction either.
static void cutBefore(Instruction &I) {
  BasicBlock *First = I.getParent()->splitBasicBlockBefore(&I, "matrix.part");
  Instruction *Jump = First->getTerminator();
  IRBuilder<> B(Jump);
  auto *Nothing = FunctionType::get(B.getVoidTy(), false);
  CallBrInst *Cut = B.CreateCallBr(
      Nothing, InlineAsm::get(Nothing, "", "", /*hasSideEffects=*/false),
      I.getParent(), {});
  Cut->setDoesNotThrow();
  if (I.getFunction()->hasFnAttribute(Attribute::StrictFP))
    Cut->addFnAttr(Attribute::StrictFP);
  Jump->eraseFromParent();
}

/// AMDGPU's schedulers stop at a barrier, which costs no instruction. Only a
/// block that works on fragments in memory is cut, since it is slow anyway.
static void cutScheduling(BasicBlock &Block) {
  constexpr unsigned MinAccesses = 256, PartLength = 200;
  if (count_if(Block, [](const Instruction &I) {
        const Value *Pointer = getLoadStorePointerOperand(&I);
        return Pointer && Pointer->getType()->getPointerAddressSpace() ==
                              I.getDataLayout().getAllocaAddrSpace();
      }) < MinAccesses)
    return;
  unsigned Length = 0;
  for (Instruction &I : make_range(Block.getFirstNonPHIOrDbgOrAlloca(),
                                   Block.getTerminator()->getIterator())) {
    if (++Length % PartLength == 0) {
      IRBuilder<> B(&I);
      compat::callIntrinsic(B, Intrinsic::amdgcn_sched_barrier,
                            {B.getInt32(0)});
    }
  }
}

void cutLongBlocks(Function &F) {
  const Triple &T = compat::tripleOf(*F.getParent());
  if (T.isAMDGCN() && !F.hasOptNone())
    for_each(F, cutScheduling);
  // These count operations on one register. No single statement is as long as
  // MaxLength, so no tuned kernel is cut.
  constexpr uint64_t MaxLength = 3000, PartLength = 600;
  // Only these back ends are known to take an `asm goto`.
  if (F.isDeclaration() || F.hasOptNone() || !(T.isX86() || T.isAArch64()))
    return;
  const unsigned Bits = std::max(VectorUnit::of(F).Bits, 128U);
  SmallVector<Instruction *> Places;
  for (BasicBlock &Block : F) {
    if (Block.hasAddressTaken() || Block.getTerminatingMustTailCall() ||
        Block.isEHPad())
      continue;
    SmallVector<Instruction *> Here;
    uint64_t Length = 0;
    for (Instruction &I : make_range(Block.getFirstNonPHIOrDbgOrAlloca(),
                                     Block.getTerminator()->getIterator())) {
      if (Length >= (Here.size() + 1) * PartLength)
        Here.push_back(&I);
      if (canHoldMatrix(I.getType()))
        Length += divideCeil(I.getType()->getPrimitiveSizeInBits(), Bits);
    }
    if (Length > MaxLength)
      append_range(Places, Here);
  }
  for (Instruction *I : Places)
    cutBefore(*I);
}

} // namespace tessera
