//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Instructions and attributes whose form has changed.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_IR_H
#define TESSERA_COMPAT_IR_H

#include "compat/Choose.h"
#include "compat/Intrinsics.h"
#include "compat/Target.h"
#include "compat/Version.h"
#include "llvm/IR/IntrinsicInst.h"

namespace tessera::compat {

/// Gives \p V a use that the optimiser cannot remove, and that costs no code.
/// Before LLVM 20 only a pointer can have one, so it may serve only as a hint
/// for other values.
inline void keepAlive(llvm::IRBuilderBase &B, llvm::Value *V) {
  llvm::Value *None = llvm::ConstantPointerNull::get(B.getPtrTy());
  if (isAvailable(llvm::Intrinsic::fake_use))
    callIntrinsic(B, llvm::Intrinsic::fake_use, {V});
  else if (V->getType()->isPointerTy())
    B.CreateIntrinsic(llvm::Intrinsic::var_annotation,
                      {V->getType(), None->getType()},
                      {V, None, None, B.getInt32(0), None});
}

/// Whether \p Call is such a use.
inline bool keepsAlive(const llvm::IntrinsicInst &Call) {
  return Call.getIntrinsicID() == llvm::Intrinsic::fake_use ||
         (Call.getIntrinsicID() == llvm::Intrinsic::var_annotation &&
          llvm::isa<llvm::ConstantPointerNull>(Call.getArgOperand(1)));
}

inline bool isKernel(const llvm::Function &F) {
  using namespace llvm::CallingConv;
  return llvm::is_contained({PTX_Kernel, AMDGPU_KERNEL, SPIR_KERNEL},
                            F.getCallingConv());
}

/// Gives \p Flags to what a builder has just made, unless it folded that.
inline llvm::Value *withFlags(llvm::Value *Made, llvm::FastMathFlags Flags) {
  if (auto *I = llvm::dyn_cast<llvm::Instruction>(Made);
      I && llvm::isa<llvm::FPMathOperator>(I))
    I->copyFastMathFlags(Flags);
  return Made;
}

inline llvm::Value *createFMA(llvm::IRBuilderBase &B, llvm::Value *X,
                              llvm::Value *Y, llvm::Value *Z) {
  using namespace llvm;
  if (!B.getIsFPConstrained())
    return B.CreateIntrinsic(Intrinsic::fma, {X->getType()}, {X, Y, Z});
  return B.CreateConstrainedFPCall(
      Intrinsic::getOrInsertDeclaration(B.GetInsertBlock()->getModule(),
                                        Intrinsic::experimental_constrained_fma,
                                        {X->getType()}),
      {X, Y, Z});
}

/// The new value may have another type. LLVM 19 has no interface for that, so
/// this does what its later one does.
inline void replaceInitializer(llvm::GlobalVariable &Global,
                               llvm::Constant *Value) {
  struct Retype : llvm::GlobalValue {
    static void to(llvm::GlobalValue &V, llvm::Type *T) {
      V.*&Retype::ValueType = T;
    }
  };
  TESSERA_EITHER(
      Global, Global.replaceInitializer(Value),
      (Retype::to(Global, Value->getType()), Global.setInitializer(Value)));
}

/// Whether argument \p I is a copy that Clang has put in memory only to pass
/// it.
inline bool passesCopy(const llvm::CallInst &Call, unsigned I) {
  using namespace llvm;
  if (Call.isByValArgument(I))
    return true;
  if (MarksCopies)
    return Call.paramHasAttr(I,
                             Attribute::getAttrKindFromName("dead_on_return"));
  // With no mark, it is a variable that is written once and passed, where the
  // ABI passes large vectors so.
  Triple T = tripleOf(*Call.getModule());
  auto *Copy = dyn_cast<AllocaInst>(Call.getArgOperand(I));
  return Copy && !isGPU(T) && (!T.isX86() || T.isOSWindows()) &&
         count_if(Copy->users(),
                  [](const User *U) {
                    return !cast<Instruction>(U)->isLifetimeStartOrEnd();
                  }) == 2 &&
         any_of(Copy->users(), [&](const User *U) {
           auto *Store = dyn_cast<StoreInst>(U);
           return Store && Store->getParent() == Call.getParent() &&
                  Store->getPointerOperand() == Copy;
         });
}

} // namespace tessera::compat

#endif // TESSERA_COMPAT_IR_H
