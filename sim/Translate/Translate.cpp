//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a GPU's lowered IR into IR that the host can run.
///
//===----------------------------------------------------------------------===//

#include "Translate/Translate.h"
#include "Machine/Report.h"
#include "Translate/Steps.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/CodeGen/ExpandReductions.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/Verifier.h"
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

static Allocation describe(const GlobalVariable &V) {
  auto Where = Space(V.getAddressSpace());
  return {0, V.getDataLayout().getTypeAllocSize(V.getValueType()),
          V.isConstant() || Where == Space::Constant ? Space::Constant
          : Where == Space::Shared                   ? Space::Shared
                                                     : Space::Global,
          V.hasName() ? demangle(V.getName()) : "unnamed"};
}

using SharedLayout = MapVector<GlobalVariable *, Allocation>;

/// Gives each static shared variable of the module an address of its own.
static SharedLayout layOutShared(Module &M) {
  SharedLayout Layout;
  uintptr_t Next = StaticSharedBase;
  for (GlobalVariable &V : M.globals()) {
    if (Space(V.getAddressSpace()) != Space::Shared || V.isDeclaration())
      continue;
    Allocation &A = Layout[&V] = describe(V);
    A.Begin = Next;
    Next = alignTo(Next + A.Size + RedZone, 4096);
  }
  if (Next > SharedBase + SharedArenaSize)
    fail("the program's kernels have too much shared memory in all");
  return Layout;
}

/// The shared variables that \p Entry can reach.
static std::vector<Allocation> sharedOf(Function &Entry,
                                        const SharedLayout &Layout) {
  SetVector<Constant *> Reached;
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Reached.insert(cast<Constant>(Operand));
  };
  Reached.insert(&Entry);
  for (size_t I = 0; I < Reached.size(); ++I) {
    if (auto *F = dyn_cast<Function>(Reached[I]))
      for_each(instructions(F), AddOperands);
    else
      AddOperands(*Reached[I]);
  }
  std::vector<Allocation> Shared;
  for (const auto &[V, A] : Layout)
    if (Reached.contains(V))
      Shared.push_back(A);
  return Shared;
}

/// The largest block that __launch_bounds__ allows.
static unsigned maxThreads(const Function &F) {
  unsigned Threads = 1024;
  to_integer(F.getFnAttribute("nvvm.maxntid").getValueAsString(), Threads);
  to_integer(F.getFnAttribute("amdgpu-flat-work-group-size")
                 .getValueAsString()
                 .split(',')
                 .second,
             Threads);
  return Threads;
}

/// Defines a function that calls \p F with the arguments that a launch passes:
/// an array with a pointer to each.
static Function *createEntry(Function &F) {
  IRBuilder<> B(F.getContext());
  Function *Entry =
      Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                       Function::ExternalLinkage, "entry", F.getParent());
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  for (Argument &A : F.args()) {
    // A copy on the lane's stack stands for the kernel argument segment.
    if (Type *T = A.getParamByRefType()) {
      A.removeAttr(Attribute::ByRef);
      A.addAttr(Attribute::getWithByValType(F.getContext(), T));
    }
    Value *Slot =
        B.CreateConstGEP1_32(B.getPtrTy(), Entry->getArg(0), A.getArgNo());
    Arguments.push_back(
        A.hasByValAttr()
            ? B.CreateLoad(A.getType(), Slot)
            : B.CreateAlignedLoad(A.getType(), B.CreateLoad(B.getPtrTy(), Slot),
                                  Align(1)));
  }
  B.CreateCall(&F, Arguments)->setAttributes(F.getAttributes());
  B.CreateRetVoid();
  return Entry;
}

/// Keeps the GPU's sizes and offsets where the host's would differ.
static void fixLayout(Instruction &I) {
  const DataLayout &DL = I.getDataLayout();
  IRBuilder<> B(&I);
  auto IsNarrow = [&](Type *T) {
    return T->isPointerTy() && DL.getPointerTypeSizeInBits(T) == 32;
  };
  Value *New = nullptr;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    if (!GEP->getSourceElementType()->isIntegerTy(8))
      New = B.CreatePtrAdd(GEP->getPointerOperand(),
                           emitGEPOffset(&B, DL, GEP, /*NoAssumptions=*/true));
  } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
    if (IsNarrow(I.getType()))
      New = B.CreateIntToPtr(B.CreateAlignedLoad(B.getInt32Ty(),
                                                 Load->getPointerOperand(),
                                                 Load->getAlign()),
                             I.getType());
  } else if (isa<StoreInst>(I) && IsNarrow(I.getOperand(0)->getType())) {
    I.setOperand(0, B.CreatePtrToInt(I.getOperand(0), B.getInt32Ty()));
  }
  if (New) {
    I.replaceAllUsesWith(New);
    I.eraseFromParent();
  }
}

/// Flushes the subnormal floats that enter and leave \p I, if it computes.
static void flushSubnormals(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call
          ? !is_contained({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::sqrt},
                          Call->getIntrinsicID())
          : !isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(I))
    return;
  IRBuilder<> B(&I);
  auto IsFloat = [](Value *V) {
    return V->getType()->getScalarType()->isFloatTy();
  };
  auto Flush = [&](Value *V) {
    Value *Bits =
        B.CreateBitCast(V, V->getType()->getWithNewType(B.getInt32Ty()));
    Value *Zero = B.CreateBitCast(B.CreateAnd(Bits, 1U << 31), V->getType());
    return B.CreateSelect(B.CreateIsNull(B.CreateAnd(Bits, 0xff << 23)), Zero,
                          V);
  };
  for (Use &Operand : I.operands())
    if (IsFloat(Operand))
      Operand = Flush(Operand);
  if (!IsFloat(&I))
    return;
  I.replaceAllUsesWith(Flush(B.Insert(I.clone())));
  I.eraseFromParent();
}

static void makeLocal(GlobalObject &G, GlobalValue::LinkageTypes Linkage) {
  G.setVisibility(GlobalValue::DefaultVisibility);
  G.setLinkage(Linkage);
  G.setComdat(nullptr);
  G.setSection("");
}

/// Drops what only a GPU's back end understands, and the licence to be inexact:
/// results do not depend on the host's instructions.
static void useHostConventions(Function &F) {
  LLVMContext &Context = F.getContext();
  F.setCallingConv(CallingConv::C);
  F.setAttributes(F.getAttributes().removeFnAttributes(Context));
  F.addFnAttr(Attribute::NoUnwind);
  F.addFnAttr("probe-stack", "inline-asm");
  for (Instruction &I : instructions(F)) {
    I.dropUnknownNonDebugMetadata();
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      Call->setCallingConv(CallingConv::C);
      Call->setAttributes(Call->getAttributes().removeFnAttributes(Context));
      if (Call->getIntrinsicID() == Intrinsic::fmuladd)
        Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
            F.getParent(), Intrinsic::fma, I.getType()));
    }
  }
}

static void placeVariables(Module &M, const SharedLayout &Layout,
                           ModuleContents &Contents) {
  for (GlobalVariable &V : make_early_inc_range(M.globals())) {
    if (Space(V.getAddressSpace()) == Space::Shared) {
      uintptr_t Address =
          V.isDeclaration() ? DynamicSharedBase : Layout.lookup(&V).Begin;
      V.replaceAllUsesWith(ConstantExpr::getIntToPtr(
          ConstantInt::get(Type::getInt64Ty(M.getContext()), Address),
          V.getType()));
      V.eraseFromParent();
    } else if (!V.isDeclaration()) {
      auto &Entry = Contents.Variables.emplace_back();
      Entry.DeviceName = V.getName();
      Entry.Value = describe(V);
      makeLocal(V, GlobalValue::ExternalLinkage);
      V.setConstant(false);
      V.setName("variable");
      Entry.Symbol = V.getName();
    }
  }
}

static bool isKernel(const Function &F) {
  return !F.isDeclaration() && F.hasKernelCallingConv();
}

void translate(Module &M, const GPU &Target, const Triple &Host,
               const DataLayout &HostLayout, ModuleContents &Contents) {
  verify(M, "the device code");
  for (StringRef Name : {"llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *Used = M.getGlobalVariable(Name))
      Used->eraseFromParent();

  SharedLayout Layout = layOutShared(M);
  SiteBuilder Sites(Contents.Sites);
  for (Function &F : M) {
    if (isKernel(F))
      Contents.Kernels.push_back({F.getName().str(),
                                  "",
                                  {demangle(F.getName()), nullptr,
                                   sharedOf(F, Layout), maxThreads(F)}});
    if (F.isDeclaration())
      continue;
    expandVectorIntrinsics(F);
    checkAccesses(F, Sites);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      fixLayout(I);
    if (F.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero())
      for (Instruction &I : make_early_inc_range(instructions(F)))
        flushSubnormals(I);
  }
  modelCalls(M, Target, Sites);
  eraseSmallFloats(M, Sites);
  StripDebugInfo(M);

  M.setTargetTriple(Host);
  M.setDataLayout(HostLayout);
  placeVariables(M, Layout, Contents);
  SmallPtrSet<Function *, 8> Entries;
  for (auto &K : Contents.Kernels) {
    Function *Entry = createEntry(*M.getFunction(K.DeviceName));
    K.Symbol = Entry->getName();
    Entries.insert(Entry);
  }
  for (Function &F : M) {
    if (F.isDeclaration()) {
      // The host's libraries are far from the JIT's code.
      F.setVisibility(GlobalValue::DefaultVisibility);
      F.setDSOLocal(false);
      continue;
    }
    useHostConventions(F);
    if (!Entries.contains(&F)) {
      makeLocal(F, GlobalValue::InternalLinkage);
      F.setName("device." + F.getName());
    }
  }
  verify(M, "the translated device code");
}

} // namespace tessera::sim
