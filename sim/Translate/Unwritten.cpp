//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tracks which bits of each value nothing has written, with the compiler half
/// of LLVM's MemorySanitizer. The machine stands in for its run-time library.
///
//===----------------------------------------------------------------------===//

#include "Translate/Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Instrumentation/MemorySanitizer.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessera::sim {

/// The pass has no other way to take these.
static void setSanitizerOptions() {
  static const std::string Mask = "-msan-xor-mask=" + std::to_string(ShadowBit);
  [[maybe_unused]] static bool AreSet = [] {
    std::array Options = {"tessera-sim", Mask.c_str(), "-msan-shadow-base=0",
                          // The hook before each access checks its address.
                          "-msan-check-access-address=false",
                          "-msan-instrumentation-with-call-threshold=-1"};
    return cl::ParseCommandLineOptions(Options.size(), Options.data());
  }();
}

static void prepare(Function &F) {
  F.addFnAttr(Attribute::SanitizeMemory);
  // The sanitizer takes a frozen value for a written one. That is right only
  // for a condition that the optimiser tests earlier than the source does.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<FreezeInst>(I) && !I.getType()->isIntegerTy(1)) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
}

static void runPasses(Translation &T) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Registry;
  Registry.registerModuleAnalyses(MAM);
  Registry.registerFunctionAnalyses(FAM);
  Registry.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  ModulePassManager Passes;
  Passes.addPass(MemorySanitizerPass({/*TrackOrigins=*/0, /*Recover=*/true,
                                      /*Kernel=*/false, /*EagerChecks=*/true}));
  // Most shadows, such as those of indices, turn out to be zero.
  if (!T.Info.Options.IsDebuggable) {
    FunctionPassManager Simplify;
    Simplify.addPass(SCCPPass());
    Simplify.addPass(InstSimplifyPass());
    Simplify.addPass(DCEPass());
    Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Simplify)));
  }
  Passes.run(T.M, MAM);
}

static void replaceWarning(CallInst &Warning, Translation &T) {
  BasicBlock *Next = Warning.getParent()->getSingleSuccessor();
  bool IsBranch = Next && Next->front().isTerminator();
  IRBuilder<> B(&Warning);
  T.hook(B, "unwritten",
         B.getInt32(T.site(
             Warning, {IsBranch ? "a branch" : "an address or an operand"})));
  Warning.eraseFromParent();
}

void trackUnwritten(Translation &T) {
  Module &M = T.M;
  setSanitizerOptions();
  for (Function &F : M)
    if (!F.isDeclaration())
      prepare(F);
  runPasses(T);

  if (Function *Warning = M.getFunction("__msan_warning"))
    for (User *Call : make_early_inc_range(Warning->users()))
      replaceWarning(*cast<CallInst>(Call), T);
  for (StringRef Name : {"llvm.global_ctors", "llvm.used", "llvm.compiler.used",
                         "__msan_keep_going", "msan.module_ctor"})
    if (GlobalValue *Unneeded = M.getNamedValue(Name)) {
      Unneeded->removeDeadConstantUsers();
      Unneeded->eraseFromParent();
    }
  // These pass shadows along with a call or a return. No lane is suspended
  // between the two ends, so all can share them.
  for (GlobalVariable &V : M.globals())
    if (V.getName().starts_with("__msan_")) {
      V.setThreadLocal(false);
      V.setLinkage(GlobalValue::InternalLinkage);
      V.setInitializer(Constant::getNullValue(V.getValueType()));
    }
}

} // namespace tessera::sim
