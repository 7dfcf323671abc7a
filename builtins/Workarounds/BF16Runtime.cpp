//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Defines __truncsfbf2 and __truncdfbf2 in the modules that may call them.
///
/// No conversion is left for them in portable code. But a back end with no bf16
/// registers also calls the first to copy a value, wherever BF16Copies.cpp had
/// to leave one: in an argument or result, if the target has no carrier.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Rounding.h"
#include "Lower/BF16/Steps.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tessera {
namespace {

/// Whether \p F has a bf16 value that the back end may narrow by a call. What
/// x86's intrinsics take and give, whole registers of them, is never narrowed.
bool mayCallRuntime(const Function &F) {
  auto IsAtRisk = [&](const Value *V) {
    auto *Vector = dyn_cast<FixedVectorType>(V->getType());
    return containsBF16(V->getType()) &&
           !(Vector && Vector->getNumElements() % 8 == 0 &&
             compat::tripleOf(*F.getParent()).isX86() &&
             Options::of(F).BF16 == BF16Mode::Portable);
  };
  return any_of(instructions(F),
                [&](const Instruction &I) {
                  return IsAtRisk(&I) || any_of(I.operand_values(), IsAtRisk);
                }) &&
         BF16Target::of(F).Moves == BF16Moves::CallRuntime;
}

void defineNarrowing(Function &Caller, StringRef Name, Type *From) {
  Module &M = *Caller.getParent();
  IRBuilder<> B(M.getContext());
  auto *Signature = FunctionType::get(B.getBFloatTy(), From, false);
  auto *F =
      dyn_cast<Function>(M.getOrInsertFunction(Name, Signature).getCallee());
  if (!F || !F->isDeclaration() || F->getFunctionType() != Signature)
    return;
  F->setLinkage(GlobalValue::WeakAnyLinkage);
  F->setVisibility(GlobalValue::HiddenVisibility);
  if (compat::tripleOf(M).supportsCOMDAT())
    F->setComdat(M.getOrInsertComdat(Name));
  F->setDoesNotThrow();
  // Whether an argument is in a floating-point register depends on these. On
  // x86 it does not, and the caller's may name more than the machine has.
  if (!compat::tripleOf(M).isX86())
    for (StringRef Kind : {"target-cpu", "target-features"})
      if (Caller.hasFnAttribute(Kind))
        F->addFnAttr(Caller.getFnAttribute(Kind));
  appendToCompilerUsed(M, F);

  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  Rounder Round(B, BF16Ops::None, /*FloatFlushes=*/false);
  Value *Result = Round.bitsOf(Round.narrow(F->getArg(0)));
  if (From->isFloatTy()) {
    // A move must keep every bit, also of a signalling NaN.
    Value *Bits = Round.bitsOf(F->getArg(0));
    Value *Upper = B.CreateTrunc(B.CreateLShr(Bits, 16), Result->getType());
    Result = B.CreateSelect(B.CreateIsNull(B.CreateAnd(Bits, 0xffff)), Upper,
                            Result);
  }
  B.CreateRet(Round.fromBits(Result));
}

} // namespace

bool defineBF16Runtime(Module &M) {
  SmallVector<Function *> Callers(
      make_pointer_range(make_filter_range(M, mayCallRuntime)));
  for (Function *F : Callers) {
    defineNarrowing(*F, "__truncsfbf2", Type::getFloatTy(M.getContext()));
    if (Options::of(*F).BF16 == BF16Mode::Native)
      defineNarrowing(*F, "__truncdfbf2", Type::getDoubleTy(M.getContext()));
  }
  return !Callers.empty();
}

} // namespace tessera
