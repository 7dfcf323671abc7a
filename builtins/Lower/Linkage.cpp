//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gives operations the same names and types on every target.
///
//===----------------------------------------------------------------------===//

#include "Lower/Linkage.h"
#include "IR/Operation.h"
#include "compat/IR.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

/// The vector that Clang has put in memory for argument \p I, or null.
Type *indirectVector(const CallInst &Call, unsigned I) {
  Type *T = Call.getParamStructRetType(I);
  auto *Copy = dyn_cast<AllocaInst>(Call.getArgOperand(I));
  if (!T && Copy && compat::passesCopy(Call, I))
    T = Copy->getAllocatedType();
  if (auto *Array = dyn_cast_or_null<ArrayType>(T);
      Array && VectorType::isValidElementType(Array->getElementType()))
    return FixedVectorType::get(Array->getElementType(),
                                Array->getNumElements());
  return dyn_cast_or_null<FixedVectorType>(T);
}

bool isIndirectCall(const Use &U) {
  auto *Call = dyn_cast<CallInst>(U.getUser());
  return Call && Call->isCallee(&U) &&
         any_of(seq(Call->arg_size()),
                [&](unsigned I) { return indirectVector(*Call, I); });
}

void callDirectly(CallInst &Call, StringRef Name) {
  IRBuilder<> B(&Call);
  Type *Result = Call.getType();
  SmallVector<Value *> Operands;
  for (unsigned I : seq(Call.arg_size())) {
    Value *Operand = Call.getArgOperand(I);
    Type *Vector = indirectVector(Call, I);
    if (Vector && Call.getParamStructRetType(I))
      Result = Vector;
    else
      Operands.push_back(Vector ? B.CreateAlignedLoad(Vector, Operand, Align())
                                : Operand);
  }
  SmallVector<Type *> Types;
  for (Value *Operand : Operands)
    Types.push_back(Operand->getType());
  CallInst *New =
      B.CreateCall(Call.getModule()->getOrInsertFunction(
                       Name, FunctionType::get(Result, Types, false)),
                   Operands);
  New->setDoesNotThrow();
  if (none_of(Types, IsaPred<PointerType>))
    New->setDoesNotAccessMemory();
  if (Result == Call.getType())
    Call.replaceAllUsesWith(New);
  else
    B.CreateAlignedStore(New, Call.getArgOperand(0), Align());
  Call.eraseFromParent();
}

} // namespace

bool removeTargetLinkage(Module &M) {
  SmallVector<Function *> Found;
  for (Function &F : M) {
    StringRef Name = GlobalValue::dropLLVMManglingEscape(F.getName());
    if (F.isDeclaration() && Name.starts_with(OperationPrefix) &&
        (Name != F.getName() || any_of(F.uses(), isIndirectCall)))
      Found.push_back(&F);
  }
  for (Function *F : Found) {
    std::string Name = GlobalValue::dropLLVMManglingEscape(F->getName()).str();
    F->setName("");
    for (Use &U : make_early_inc_range(F->uses()))
      if (isIndirectCall(U))
        callDirectly(*cast<CallInst>(U.getUser()), Name);
    if (Function *Other = M.getFunction(Name)) {
      F->replaceAllUsesWith(Other);
      F->eraseFromParent();
    } else {
      F->setName(Name);
    }
  }
  return !Found.empty();
}

} // namespace tessera
