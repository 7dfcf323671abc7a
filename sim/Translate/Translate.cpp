//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a GPU's lowered IR into an object file for the host.
///
//===----------------------------------------------------------------------===//

#include "Translate/Translate.h"
#include "Machine/Report.h"
#include "Translate/Steps.h"
#include "compat/BackEnd.h"
#include "compat/IR.h"
#include "compat/Target.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/ExpandReductions.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"

using namespace llvm;

namespace tessera::sim {

static void verify(const Module &M, const Twine &What) {
  std::string Problems;
  raw_string_ostream Stream(Problems);
  if (verifyModule(M, &Stream))
    fail(What + " is not valid IR:\n" + Problems);
}

/// Expands masked accesses and reductions into what the later steps know.
static void expandVectorIntrinsics(Function &F) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  ScalarizeMaskedMemIntrinPass().run(F, Analyses);
  ExpandReductionsPass().run(F, Analyses);
}

/// Keeps of a function's or a call's attributes only how arguments are passed.
static AttributeList passingOf(AttributeList All, LLVMContext &Context) {
  AttributeList Kept;
  for (unsigned Index : All.indexes())
    for (Attribute::AttrKind Kind : {Attribute::SExt, Attribute::ZExt})
      if (All.hasAttributeAtIndex(Index, Kind))
        Kept = Kept.addAttributeAtIndex(Context, Index, Kind);
  return Kept;
}

/// Drops what only a GPU's back end understands, and each promise or licence:
/// results do not depend on the host's instructions.
static void useHostConventions(Function &F) {
  LLVMContext &Context = F.getContext();
  bool IsKernel = compat::isKernel(F);
  F.setCallingConv(CallingConv::C);
  F.setAttributes(passingOf(F.getAttributes(), Context));
  for (Argument &A : F.args())
    if (IsKernel)
      A.addAttr(Attribute::NoUndef);
  F.addFnAttr(Attribute::NoUnwind);
  F.addFnAttr("probe-stack", "inline-asm");
  F.addFnAttr("frame-pointer", "all");
  F.setVisibility(GlobalValue::DefaultVisibility);
  F.setLinkage(GlobalValue::InternalLinkage);
  F.setComdat(nullptr);
  F.setSection("");
  // It may have the name of a function that the host's back end calls.
  F.setName("device." + F.getName());
  for (Instruction &I : instructions(F)) {
    I.dropUnknownNonDebugMetadata(LLVMContext::MD_nosanitize);
    I.dropPoisonGeneratingFlags();
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && !Translation::isHook(*Call)) {
      Call->setCallingConv(CallingConv::C);
      Call->setTailCall(false);
      Call->setAttributes(passingOf(Call->getAttributes(), Context));
    }
  }
}

static std::unique_ptr<TargetMachine> createHostMachine() {
  Triple Host(sys::getProcessTriple());
  std::string Problem;
  const llvm::Target *Target = compat::backEndFor(Host, Problem);
  if (!Target)
    fail(Problem);
  SubtargetFeatures Features;
  for (const auto &Feature : sys::getHostCPUFeatures())
    Features.AddFeature(Feature.first(), Feature.second);
  TargetOptions Options;
  Options.UseInitArray = true;
  // Most kernels run for less time than they take to compile, and
  // Machine/Polling.cpp relies on this level.
  return compat::createMachine(*Target, Host, sys::getHostCPUName(),
                               Features.getString(), Options, Reloc::PIC_,
                               CodeGenOptLevel::None);
}

Error translate(Module &M, const TranslationOptions &Options,
                raw_pwrite_stream &Object) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  verify(M, "the device code");
  Translation T(M, Options);
  auto Defined = [&] {
    return make_filter_range(M, [](Function &F) { return !F.isDeclaration(); });
  };
  if (Options.Options.Profiles)
    for_each(Defined(), mergeAccesses);
  if (!Options.Target.IsAMD)
    expandPTX(T);
  if (Error E = describeModule(T))
    return E;

  // A shared variable's address differs between blocks.
  convertUsersOfConstantsToInstructions(to_vector_of<Constant *>(T.Shared));

  for_each(Defined(), expandVectorIntrinsics);
  allowConstantMisalignment(M);
  adaptArithmetic(T);
  adaptArguments(T);
  for (Function &F : Defined()) {
    if (Options.Options.Profiles)
      addRequests(F);
    adaptPointers(F, T);
    checkAccesses(F, T);
    fixLayout(F, T);
  }
  expandSmallFloats(T);
  modelCalls(T);
  retypeSmallFloats(M);

  std::unique_ptr<TargetMachine> Host = createHostMachine();
  compat::setTriple(M, Host->getTargetTriple());
  M.setDataLayout(Host->createDataLayout());
  placeVariables(T);
  for (Function &F : M) {
    if (!F.isDeclaration()) {
      useHostConventions(F);
    } else if (!F.isIntrinsic()) {
      F.setVisibility(GlobalValue::DefaultVisibility);
      F.setDSOLocal(false);
      F.setAttributes({});
    }
  }
  if (Options.Options.FindsUnwritten)
    trackUnwritten(T);
  if (Options.Options.IsDebuggable)
    prepareForDebugger(T);
  else
    StripDebugInfo(M);
  addRegistration(T);
  verify(M, "the translated device code");

  legacy::PassManager Passes;
  Host->addPassesToEmitFile(Passes, Object, nullptr,
                            CodeGenFileType::ObjectFile);
  Passes.run(M);
  return Error::success();
}

} // namespace tessera::sim
