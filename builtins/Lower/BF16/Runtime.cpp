//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Defines __truncsfbf2 and __truncdfbf2 in the modules that may call them.
///
/// No conversion is left for them in portable code. But the x86 back end also
/// calls the first to move an argument or result: at -O0, out of an invoke or
/// an aggregate, or once a sanitizer or link-time optimisation has rearranged
/// the function.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Rounding.h"
#include "Lower/BF16/Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tessera {
namespace {

bool hasBF16Values(const Function &F) {
  auto HasBF16 = [](const Value *V) { return containsBF16(V->getType()); };
  return any_of(instructions(F), [&](const Instruction &I) {
    return HasBF16(&I) || any_of(I.operand_values(), HasBF16);
  });
}

void defineNarrowing(Module &M, StringRef Name, Type *From) {
  IRBuilder<> B(M.getContext());
  auto *Signature = FunctionType::get(B.getBFloatTy(), From, false);
  auto *F =
      dyn_cast<Function>(M.getOrInsertFunction(Name, Signature).getCallee());
  if (!F || !F->isDeclaration() || F->getFunctionType() != Signature)
    return;
  F->setLinkage(GlobalValue::WeakAnyLinkage);
  F->setVisibility(GlobalValue::HiddenVisibility);
  if (M.getTargetTriple().supportsCOMDAT())
    F->setComdat(M.getOrInsertComdat(Name));
  F->setDoesNotThrow();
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

bool defineRuntime(Module &M) {
  if (!M.getTargetTriple().isX86())
    return false;
  bool NeedsFloat = false, NeedsDouble = false;
  for (const Function &F : M) {
    if (!hasBF16Values(F))
      continue;
    NeedsFloat = true;
    NeedsDouble |= Options::of(F).BF16 == BF16Mode::Native;
  }
  if (NeedsFloat)
    defineNarrowing(M, "__truncsfbf2", Type::getFloatTy(M.getContext()));
  if (NeedsDouble)
    defineNarrowing(M, "__truncdfbf2", Type::getDoubleTy(M.getContext()));
  return NeedsFloat;
}

} // namespace tessera
