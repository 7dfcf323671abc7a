//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's operator wants one type, so `(ints)a * (ints)b` is how bytes are
/// multiplied without the builtin. This gives it the builtin's dot products.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Operations.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera::matrix {

/// The type that \p V was extended from.
static std::optional<Element> narrowElement(const Value *V) {
  if (!isa<SExtInst, ZExtInst>(V))
    return std::nullopt;
  bool IsSigned = isa<SExtInst>(V);
  switch (cast<CastInst>(V)->getSrcTy()->getScalarSizeInBits()) {
  case 8:
    return IsSigned ? Element::S8 : Element::U8;
  case 16:
    return IsSigned ? Element::S16 : Element::U16;
  default:
    return std::nullopt;
  }
}

void narrowFactors(Function &F) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    std::optional<Product> P = Product::match(&I);
    if (!P || !P->operandType()->isIntegerTy(32))
      continue;
    std::optional<Element> A = narrowElement(*P->A), B = narrowElement(*P->B);
    if (!A || !B || bitsOf(*A) != bitsOf(*B))
      continue;
    MultiplyAdd Op{P->Size, *A, *B, Element::I32};
    CallInst *New = Builder(&I).CreateCall(
        F.getParent()->getOrInsertFunction(Op.name(), Op.type(F.getContext())),
        {cast<CastInst>(*P->A)->getOperand(0),
         cast<CastInst>(*P->B)->getOperand(0),
         P->C ? P->C->get() : Constant::getNullValue(I.getType())});
    New->setDoesNotAccessMemory();
    New->setDoesNotThrow();
    New->addFnAttr(Attribute::WillReturn);
    I.replaceAllUsesWith(New);
    Replaced.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

} // namespace tessera::matrix
