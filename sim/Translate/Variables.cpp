//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Places a module's variables, and registers the module with the runtime.
///
//===----------------------------------------------------------------------===//

#include "Translate/Steps.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tessera::sim {

static GlobalVariable *createTable(Module &M, Constant *Contents,
                                   StringRef Name) {
  return new GlobalVariable(M, Contents->getType(), false,
                            GlobalValue::InternalLinkage, Contents, Name);
}

/// Each function that uses \p V starts by loading its address from \p Table.
static void placeShared(GlobalVariable &V, GlobalVariable *Table,
                        size_t Offset) {
  SmallDenseMap<Function *, Value *> Addresses;
  V.removeDeadConstantUsers();
  for (Use &U : make_early_inc_range(V.uses())) {
    auto *I = dyn_cast<Instruction>(U.getUser());
    if (!I)
      continue;
    Value *&Address = Addresses[I->getFunction()];
    if (!Address) {
      BasicBlock &Entry = I->getFunction()->getEntryBlock();
      IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
      B.SetCurrentDebugLocation({});
      Address = exempt(B.CreateAlignedLoad(
          V.getType(), B.CreatePtrAdd(Table, B.getInt64(Offset)), Align(8)));
    }
    U.set(Address);
  }

  SmallVector<DIGlobalVariableExpression *> Descriptions;
  V.getDebugInfo(Descriptions);
  for (DIGlobalVariableExpression *D : Descriptions)
    Table->addDebugInfo(DIGlobalVariableExpression::get(
        V.getContext(), D->getVariable(),
        DIExpression::get(V.getContext(), {dwarf::DW_OP_plus_uconst, Offset,
                                           dwarf::DW_OP_deref})));
  V.replaceAllUsesWith(PoisonValue::get(V.getType()));
  V.eraseFromParent();
}

/// Leaves a gap after \p V, in which an overrun lands.
static GlobalVariable *placeGlobal(GlobalVariable &V, uint64_t Size) {
  Type *Gap = ArrayType::get(Type::getInt8Ty(V.getContext()),
                             std::clamp<uint64_t>(Size, 512, 64 << 10));
  Constant *Contents = ConstantStruct::getAnon(
      {V.hasInitializer() && !isa<UndefValue>(V.getInitializer())
           ? V.getInitializer()
           : Constant::getNullValue(V.getValueType()),
       Constant::getNullValue(Gap)});
  auto *New = new GlobalVariable(
      *V.getParent(), Contents->getType(), false, GlobalValue::InternalLinkage,
      Contents, "device." + V.getName(), nullptr, GlobalValue::NotThreadLocal,
      V.getAddressSpace());
  New->setAlignment(std::max(V.getAlign().valueOrOne(), Align(256)));
  New->copyMetadata(&V, 0);
  V.replaceAllUsesWith(New);
  V.eraseFromParent();
  return New;
}

void placeVariables(Translation &T) {
  Type *Addresses =
      ArrayType::get(Type::getInt64Ty(T.M.getContext()), T.Info.Shared.size());
  T.SharedAddresses =
      createTable(T.M, Constant::getNullValue(Addresses), "shared");
  for (auto [Index, V] : enumerate(T.Shared))
    if (V->isDeclaration())
      placeShared(*V, T.Current, offsetof(CurrentLane, DynamicShared));
    else
      placeShared(*V, T.SharedAddresses, Index * sizeof(uintptr_t));
  T.Shared.clear();
  for (auto [V, Info] : zip(T.Variables, T.Info.Variables))
    V = placeGlobal(*V, Info.Bytes.Size);
}

/// Defines a function that calls \p F, given an array with a pointer to each
/// argument. One that is \p InMemory is passed as that pointer.
static Function *createEntry(Function &F, const BitVector &InMemory) {
  IRBuilder<> B(F.getContext());
  Function *Entry = Function::Create(
      FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
      Function::InternalLinkage, "start_thread", F.getParent());
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  for (Argument &A : F.args()) {
    Value *Slot =
        B.CreateConstGEP1_32(B.getPtrTy(), Entry->getArg(0), A.getArgNo());
    Arguments.push_back(
        InMemory[A.getArgNo()]
            ? B.CreateLoad(A.getType(), Slot)
            : B.CreateAlignedLoad(A.getType(), B.CreateLoad(B.getPtrTy(), Slot),
                                  Align(1)));
  }
  B.CreateCall(&F, Arguments)
      ->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  B.CreateRetVoid();
  return Entry;
}

void addRegistration(Translation &T) {
  Module &M = T.M;
  IRBuilder<> B(M.getContext());
  auto ArrayOf = [&](ArrayRef<Constant *> Pointers, StringRef Name) {
    return createTable(
        M,
        ConstantArray::get(ArrayType::get(B.getPtrTy(), Pointers.size()),
                           Pointers),
        Name);
  };
  SmallVector<Constant *> Entries, Variables;
  for (auto [Kernel, Info] : zip(T.Kernels, T.Info.Kernels))
    Entries.push_back(
        createEntry(*M.getFunction("device." + Info.Symbol), Kernel));
  for (GlobalVariable *V : T.Variables)
    Variables.push_back(ConstantExpr::getPointerCast(V, B.getPtrTy()));

  std::string Info = T.Info.serialize();
  Constant *Tables = createTable(
      M,
      ConstantStruct::getAnon(
          {createTable(
               M, ConstantDataArray::getString(M.getContext(), Info, false),
               "info"),
           B.getInt64(Info.size()), T.Current, ArrayOf(Entries, "entries"),
           ArrayOf(Variables, "variables"), T.SharedAddresses}),
      "tables");

  Function *Constructor =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::InternalLinkage, "register", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
  B.CreateCall(M.getOrInsertFunction("__tessera_sim_register", B.getVoidTy(),
                                     B.getPtrTy()),
               Tables);
  B.CreateRetVoid();
  // A program's own constructors have priorities from 101.
  appendToGlobalCtors(M, Constructor, 100);
}

} // namespace tessera::sim
