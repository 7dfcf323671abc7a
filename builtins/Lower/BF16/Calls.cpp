//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces bf16 by i16 in function signatures.
///
/// gfx7 passes bf16 in a `float` register and canonicalises it on arrival,
/// which flushes subnormals in that GPU's default mode. Device code is linked
/// as IR, so there is no binary interface to keep.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Steps.h"
#include "Target/BF16.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

Type *withoutBF16(Type *T) {
  if (!containsBF16(T))
    return T;
  if (isBF16(T))
    return T->getWithNewType(Type::getInt16Ty(T->getContext()));
  SmallVector<Type *> Parts(map_range(T->subtypes(), withoutBF16));
  if (auto *Signature = dyn_cast<FunctionType>(T))
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                             Signature->isVarArg());
  if (auto *Struct = dyn_cast<StructType>(T))
    return StructType::get(T->getContext(), Parts, Struct->isPacked());
  return ArrayType::get(Parts[0], T->getArrayNumElements());
}

/// Drops `nofpclass`, which integers cannot have.
AttributeList fitAttributes(AttributeList Attributes, LLVMContext &Context) {
  for (unsigned Index : Attributes.indexes())
    Attributes =
        Attributes.removeAttributeAtIndex(Context, Index, Attribute::NoFPClass);
  return Attributes;
}

void rewriteCall(CallInst &Call) {
  IRBuilder<> B(&Call);
  auto *Signature = cast<FunctionType>(withoutBF16(Call.getFunctionType()));
  SmallVector<Value *> Arguments;
  for (Value *X : Call.args())
    Arguments.push_back(B.CreateAggregateCast(X, withoutBF16(X->getType())));
  CallInst *New = B.CreateCall(Signature, Call.getCalledOperand(), Arguments);
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(fitAttributes(Call.getAttributes(), Call.getContext()));
  Call.replaceAllUsesWith(B.CreateAggregateCast(New, Call.getType()));
  Call.eraseFromParent();
}

void rewriteFunction(Function &Old) {
  Function *New =
      Function::Create(cast<FunctionType>(withoutBF16(Old.getFunctionType())),
                       Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setAttributes(fitAttributes(Old.getAttributes(), Old.getContext()));
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->begin(), &Old);

  IRBuilder<> B(Old.getContext());
  if (!New->empty()) {
    B.SetInsertPointPastAllocas(New);
    for (auto [From, To] : zip(Old.args(), New->args()))
      From.replaceAllUsesWith(B.CreateAggregateCast(&To, From.getType()));
  }
  for (BasicBlock &Block : *New) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return || !Return->getReturnValue())
      continue;
    B.SetInsertPoint(Return);
    Return->setOperand(0, B.CreateAggregateCast(Return->getReturnValue(),
                                                New->getReturnType()));
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

bool callsFlush(const Function &F) {
  BF16Target Target = BF16Target::of(F);
  return Target.Moves == BF16Moves::ThroughFloat && Target.FloatFlushes &&
         Options::of(F).BF16 == BF16Mode::Portable;
}

} // namespace

bool passAsIntegers(Module &M) {
  if (!M.getTargetTriple().isAMDGCN() || none_of(M, callsFlush))
    return false;
  bool Changed = false;
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm() &&
          containsBF16(Call->getFunctionType())) {
        rewriteCall(*Call);
        Changed = true;
      }
    }
    // A kernel's arguments arrive in memory.
    if (!F.isIntrinsic() && F.getCallingConv() != CallingConv::AMDGPU_KERNEL &&
        containsBF16(F.getFunctionType())) {
      rewriteFunction(F);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace tessera
