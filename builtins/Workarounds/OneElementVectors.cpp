//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Older back ends crash on some vectors of one element: AArch64's on a cast
/// from <1 x i16> to <1 x half>, and with AVX-512, x86's on a constrained
/// comparison.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

static bool hasOneElement(const Type *T) {
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector && Vector->getNumElements() == 1;
}

/// The scalar form of \p I, or null if it needs none.
static Value *createScalar(IRBuilderBase &B, Instruction &I) {
  auto Only = [&](unsigned Operand) {
    return B.CreateExtractElement(I.getOperand(Operand), uint64_t(0));
  };
  Type *To = I.getType()->getScalarType();
  if (isa<BitCastInst>(I) && To->is16bitFPTy() &&
      hasOneElement(I.getOperand(0)->getType()))
    return B.CreateBitCast(Only(0), To);
  auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&I);
  if (!Compare)
    return nullptr;
  Value *X = Only(0), *Y = Only(1);
  return B.CreateConstrainedFPCmp(Compare->getIntrinsicID(),
                                  Compare->getPredicate(), X, Y, "",
                                  Compare->getExceptionBehavior());
}

bool tessera::scalarizeOneElement(Module &M) {
  if (!Processor::get(compat::tripleOf(M), "", "")
           .has(Capability::FailsOnOneElement))
    return false;
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!hasOneElement(I.getType()))
        continue;
      IRBuilder<> B(&I);
      if (Value *Scalar = createScalar(B, I)) {
        I.replaceAllUsesWith(
            B.CreateInsertElement(I.getType(), Scalar, uint64_t(0)));
        I.eraseFromParent();
        Changed = true;
      }
    }
  return Changed;
}
