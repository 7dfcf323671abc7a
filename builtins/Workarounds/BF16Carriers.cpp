//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Casts between bf16 and the types that carry its bits.
///
//===----------------------------------------------------------------------===//

#include "Workarounds/BF16Carriers.h"
#include "Lower/BF16/Steps.h"
#include "compat/Intrinsics.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {

Type *replaceBF16(Type *T, Type *Carrier) {
  if (isBF16(T))
    return T->getWithNewType(Carrier);
  if (!containsBF16(T))
    return T;
  auto Parts = map_to_vector(
      T->subtypes(), [&](Type *Part) { return replaceBF16(Part, Carrier); });
  if (auto *Signature = dyn_cast<FunctionType>(T))
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                             Signature->isVarArg());
  if (auto *Struct = dyn_cast<StructType>(T))
    return StructType::get(T->getContext(), Parts, Struct->isPacked());
  return ArrayType::get(Parts[0], T->getArrayNumElements());
}

Value *carry(IRBuilderBase &B, Value *V, Type *To) {
  Type *From = V->getType();
  if (From == To)
    return V;
  if (isa<UndefValue>(V))
    return isa<PoisonValue>(V) ? PoisonValue::get(To) : UndefValue::get(To);
  if (isa<ConstantAggregateZero>(V))
    return Constant::getNullValue(To);

  if (To->isAggregateType()) {
    Value *Result = PoisonValue::get(To);
    for (unsigned Index :
         seq<unsigned>(To->isArrayTy() ? To->getArrayNumElements()
                                       : To->getStructNumElements())) {
      Value *Member = carry(B, B.CreateExtractValue(V, Index),
                            ExtractValueInst::getIndexedType(To, Index));
      Result = B.CreateInsertValue(Result, Member, Index);
    }
    return Result;
  }

  Type *Bits = To->getWithNewType(B.getInt16Ty());
  if (To->isIntOrIntVectorTy(32))
    return B.CreateShl(B.CreateZExt(B.CreateBitCast(V, Bits), To), 16);
  if (From->isIntOrIntVectorTy(32))
    V = B.CreateTrunc(B.CreateLShr(V, 16), Bits);
  return B.CreateBitCast(V, To);
}

/// `half` has other NaNs than bf16, and an integer has none.
static AttributeList withoutFPClasses(AttributeList Attributes,
                                      LLVMContext &Context) {
  for (unsigned Index : Attributes.indexes())
    Attributes =
        Attributes.removeAttributeAtIndex(Context, Index, Attribute::NoFPClass);
  return Attributes;
}

void retypeCall(CallBase &Call, FunctionType *To) {
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    Call.setCalledOperand(
        InlineAsm::get(To, Asm->getAsmString(), Asm->getConstraintString(),
                       Asm->hasSideEffects(), Asm->isAlignStack(),
                       Asm->getDialect(), Asm->canThrow()));
  else if (SmallVector<Type *> Overloads; Intrinsic::getIntrinsicSignature(
               Call.getIntrinsicID(), To, Overloads))
    Call.setCalledOperand(Intrinsic::getOrInsertDeclaration(
        Call.getModule(), Call.getIntrinsicID(), Overloads));
  Call.setAttributes(withoutFPClasses(Call.getAttributes(), Call.getContext()));
  Call.mutateFunctionType(To);
}

Function &retypeFunction(Function &F, FunctionType *To) {
  Function *New = Function::Create(To, F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setAttributes(withoutFPClasses(F.getAttributes(), F.getContext()));
  New->setComdat(F.getComdat());
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  New->splice(New->begin(), &F);
  for (auto [Old, Argument] : zip(F.args(), New->args())) {
    Old.mutateType(Argument.getType());
    Old.replaceAllUsesWith(&Argument);
    Argument.takeName(&Old);
  }
  F.replaceAllUsesWith(New);
  F.eraseFromParent();
  return *New;
}

} // namespace tessera
