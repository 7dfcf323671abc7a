//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gives NVPTX's wmma.load and wmma.store their shared and global forms, and
/// keeps AMD's WMMA instructions out of divergent branches.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/VendorIntrinsics.h"
#include "Lower/Wmma/Emit.h"
#include "Lower/Wmma/Pointers.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

/// LLVM infers the address space of plain loads and stores, but not of these.
static bool specializeAddressSpace(CallInst &Call) {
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

static bool isWMMA(const Function *F) {
  return F && F->getName().starts_with("llvm.amdgcn.wmma.");
}

/// The back end forgets that v_wmma is convergent, and sinks it to its users,
/// where lanes may be masked off. An empty convergent asm on its result cannot
/// sink, and so holds it; not being volatile, it hinders no scheduling.
static bool holdInPlace(CallInst &Call) {
  bool IsHeld = any_of(Call.users(), [&](const User *U) {
    const auto *Next = dyn_cast<CallInst>(U);
    return Next && Next->getParent() == Call.getParent() &&
           (isWMMA(Next->getCalledFunction()) ||
            (Next->isInlineAsm() && Next->isConvergent()));
  });
  if (IsHeld || Call.use_empty())
    return false;
  Builder B(Call.getNextNode());
  auto *Signature =
      FunctionType::get(Call.getType(), Call.getType(), /*isVarArg=*/false);
  CallInst *Hold = B.CreateCall(
      InlineAsm::get(Signature, "", "=v,0", /*hasSideEffects=*/false), &Call);
  Hold->setConvergent();
  Hold->setDoesNotAccessMemory();
  Hold->setDoesNotThrow();
  Call.replaceUsesWithIf(Hold, [&](Use &U) { return U.getUser() != Hold; });
  return true;
}

bool finishVendorIntrinsics(Module &M) {
  if (!M.getTargetTriple().isNVPTX() && !M.getTargetTriple().isAMDGCN())
    return false;
  bool Changed = false;
  for (Function &F : M) {
    auto *Finish = isWMMA(&F) ? holdInPlace
                   : F.getName().starts_with("llvm.nvvm.wmma.")
                       ? specializeAddressSpace
                       : nullptr;
    if (Finish)
      for (User *U : make_early_inc_range(F.users()))
        Changed |= Finish(*cast<CallInst>(U));
  }
  return Changed;
}

} // namespace tessera
