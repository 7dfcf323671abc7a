//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps optimisation from changing which mistakes a kernel has.
///
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "Program/Marks.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera::sim {

/// The optimiser takes a variable that nothing wrote for whatever suits it. So
/// each starts with bytes that it knows nothing of, and deletes if they are not
/// needed.
static void fillWithUnwritten(LifetimeIntrinsic &Start, unsigned Number) {
  auto *Variable =
      dyn_cast<AllocaInst>(Start.getArgOperand(Start.arg_size() - 1));
  auto Size = Variable ? Variable->getAllocationSize(Start.getDataLayout())
                       : std::nullopt;
  if (!Size)
    return;
  IRBuilder<> B(Start.getNextNode());
  B.SetCurrentDebugLocation(Start.getDebugLoc());
  CallInst *Byte =
      B.CreateCall(Start.getModule()->getOrInsertFunction(
                       UnwrittenByte, B.getInt8Ty(), B.getInt32Ty()),
                   B.getInt32(Number));
  Byte->setDoesNotAccessMemory();
  Byte->setDoesNotThrow();
  Byte->addFnAttr(Attribute::WillReturn);
  B.CreateMemSet(Variable, Byte, *Size, Variable->getAlign());
}

void preserveMistakes(Function &F) {
  // Without this, a load under a condition may become one by every thread.
  F.addFnAttr(Attribute::SanitizeThread);
  unsigned Variables = 0;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(&I);
        Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start)
      fillWithUnwritten(*Marker, Variables++);
    if (isa<MemTransferInst>(I) && I.getDebugLoc())
      I.setDebugLoc(I.getDebugLoc()->cloneWithDiscriminator(CopyDiscriminator));
  }
}

} // namespace tessera::sim
