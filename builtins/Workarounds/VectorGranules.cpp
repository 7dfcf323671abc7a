//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function that enters streaming mode saves the length of SVE's vectors for
/// the unwinder. If its target has SME but no SVE, it asks __arm_get_current_vg
/// for that length, and Debian 12 has no such routine. This gives the module a
/// local one, whose answer is the ABI's for a processor without SVE. Only a
/// debugger reads it, since no exception passes through a product.
///
/// A module whose own code has a mode needs the run-time library anyway, and so
/// is left to call it.
///
//===----------------------------------------------------------------------===//

#include "Target/Processor.h"
#include "Target/VectorUnit.h"
#include "Workarounds/Workarounds.h"
#include "compat/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

void tessera::defineVectorGranules(Function &F) {
  constexpr StringLiteral Name = "__arm_get_current_vg";
  Module &M = *F.getParent();
  if (!compat::tripleOf(M).isOSBinFormatELF() ||
      Processor::of(F).meets("sve") || M.getNamedValue(Name) ||
      any_of(M, [&](const Function &G) { return &G != &F && mayStream(G); }))
    return;
  LLVMContext &Context = M.getContext();
  FunctionType *T = FunctionType::get(Type::getVoidTy(Context), false);
  Function *Routine =
      Function::Create(T, GlobalValue::InternalLinkage, Name, M);
  // It may change no register but its result.
  Routine->addFnAttr(Attribute::Naked);
  Routine->addFnAttr(Attribute::NoInline);
  IRBuilder<> B(BasicBlock::Create(Context, "", Routine));
  B.CreateCall(
      InlineAsm::get(T, "mov x0, xzr\nret", "", /*hasSideEffects=*/true));
  B.CreateUnreachable();
  appendToCompilerUsed(M, Routine);
}
