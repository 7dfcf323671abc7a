//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM infers the address space of plain loads and stores, but not that of
/// wmma.load and wmma.store, whose generic forms are slower.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Emit.h"
#include "Lower/Wmma/Pointers.h"
#include "Workarounds/Workarounds.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

static bool specialize(CallInst &Call) {
  Value *Pointer = Call.getArgOperand(0);
  if (!Pointer->getType()->isPointerTy() ||
      Pointer->getType()->getPointerAddressSpace() != GenericSpace)
    return false;
  unsigned Space = originOf(Pointer);
  if (Space != GlobalSpace && Space != SharedSpace)
    return false;
  Builder B(&Call);
  Call.setArgOperand(0, B.CreateAddrSpaceCast(Pointer, B.getPtrTy(Space)));
  Call.removeParamAttr(0, Attribute::NonNull);
  Call.setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call.getModule(), Call.getIntrinsicID(), B.getPtrTy(Space)));
  return true;
}

bool specializeWmmaPointers(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (F.getName().starts_with("llvm.nvvm.wmma."))
      for (User *U : make_early_inc_range(F.users()))
        Changed |= specialize(*cast<CallInst>(U));
  return Changed;
}

} // namespace tessera
