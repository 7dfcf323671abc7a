//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lists a module's kernels and variables, and refuses what ptxas or AMD's back
/// end would.
///
//===----------------------------------------------------------------------===//

#include "Translate/Steps.h"
#include "compat/IR.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static VariableInfo describe(const GlobalVariable &V) {
  const DataLayout &DL = V.getDataLayout();
  auto Where = Space(V.getAddressSpace());
  return {V.getName().str(),
          V.hasName() ? abbreviated(demangle(V.getName())) : "unnamed",
          {DL.getTypeAllocSize(V.getValueType()),
           unsigned(V.getPointerAlignment(DL).value())},
          V.isConstant() || Where == Space::Constant ? Space::Constant
          : Where == Space::Shared                   ? Space::Shared
                                                     : Space::Global};
}

/// The functions and variables that \p Entry can reach.
static SetVector<Constant *> reachedFrom(Function &Entry) {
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
  // A pointer to a function may come from another kernel.
  auto CallsIndirectly = [](Constant *C) {
    return isa<Function>(C) &&
           any_of(instructions(cast<Function>(C)), [](auto &I) {
             return isa<CallInst>(I) && cast<CallInst>(I).isIndirectCall();
           });
  };
  if (any_of(Reached, CallsIndirectly))
    for (Function &F : *Entry.getParent())
      if (!compat::isKernel(F) && F.hasAddressTaken())
        for (Instruction &I : instructions(F))
          AddOperands(I);
  return Reached;
}

/// The numbers in an attribute such as "2,1,1".
static SmallVector<unsigned> numbersOf(const Function &F, StringRef Name) {
  SmallVector<unsigned> Numbers;
  for (StringRef Text : split(F.getFnAttribute(Name).getValueAsString(), ','))
    if (unsigned Number = 0; to_integer(Text, Number))
      Numbers.push_back(Number);
  return Numbers;
}

static KernelInfo describe(Function &F, const Translation &T) {
  KernelInfo K;
  K.Symbol = F.getName();
  K.Name = abbreviated(demangle(F.getName()));
  const DataLayout &DL = F.getDataLayout();
  for (Argument &A : F.args()) {
    Type *InMemory = A.getPointeeInMemoryValueType();
    Type *Value = InMemory ? InMemory : A.getType();
    Align Alignment = DL.getValueOrABITypeAlignment(
        InMemory ? A.getParamAlign() : MaybeAlign(), Value);
    K.Parameters.push_back(
        {DL.getTypeAllocSize(Value), unsigned(Alignment.value())});
  }
  SetVector<Constant *> Reached = reachedFrom(F);
  for (auto [Index, V] : enumerate(T.Info.Shared))
    if (Reached.contains(T.Shared[Index])) {
      K.Shared.push_back(Index);
      K.StaticSharedBytes =
          alignTo(K.StaticSharedBytes, V.Bytes.Alignment) + V.Bytes.Size;
    }
  for (StringRef Name : {"nvvm.maxntid", "amdgpu-flat-work-group-size"})
    if (SmallVector<unsigned> Limits = numbersOf(F, Name); !Limits.empty())
      K.MaxThreads = std::min(K.MaxThreads, Limits.back());
  for (auto [To, From] : zip(K.ClusterSize, numbersOf(F, "nvvm.cluster_dim")))
    To = std::max(From, 1U);
  K.HasClusters = F.hasFnAttribute("nvvm.cluster_dim");
  if (unsigned Blocks = F.getFnAttributeAsParsedInteger("nvvm.minctasm");
      Blocks && F.hasFnAttribute("nvvm.maxntid"))
    K.Registers = std::min<unsigned>(
        alignDown(65536 / alignTo(K.MaxThreads, 128) / Blocks, 8), 256);
  return K;
}

static Error errorAt(const Module &M, const DISubprogram *Function,
                     const Twine &Message) {
  return createStringError(
      (Function ? Function->getFilename() + ":" + Twine(Function->getLine())
                : Twine(M.getSourceFileName())) +
      ": error: " + Message);
}

static Error checkLimits(const KernelInfo &K, const Function &F, const GPU &G) {
  if (K.StaticSharedBytes > G.maxStaticSharedBytes())
    return errorAt(
        *F.getParent(), F.getSubprogram(),
        formatv(
            "kernel '{0}' uses too much shared memory: its variables take {1} "
            "bytes, and {2} allows {3}{4}",
            K.Name, K.StaticSharedBytes, G.Name, G.maxStaticSharedBytes(),
            K.StaticSharedBytes <= G.maxSharedBytes()
                ? "; use extern __shared__ memory, with cudaFuncSetAttribute"
                : ""));
  uint64_t Bytes = 0;
  for (Extent Parameter : K.Parameters)
    Bytes = alignTo(Bytes, Parameter.Alignment) + Parameter.Size;
  if (Bytes > G.maxParameterBytes())
    return errorAt(
        *F.getParent(), F.getSubprogram(),
        formatv(
            "kernel '{0}' uses too much parameter space: its parameters take "
            "{1} bytes, and {2} allows {3}; pass a pointer",
            K.Name, Bytes, G.Name, G.maxParameterBytes()));
  return Error::success();
}

Error describeModule(Translation &T) {
  Module &M = T.M;
  Error Errors = Error::success();
  auto Add = [&](Error E) {
    Errors = joinErrors(std::move(Errors), std::move(E));
  };
  uint64_t ConstantBytes = 0;
  SmallVector<GlobalVariable *> Dynamic;
  for (GlobalVariable &V : make_early_inc_range(M.globals())) {
    if (V.hasAppendingLinkage()) {
      V.eraseFromParent();
    } else if (Space(V.getAddressSpace()) == Space::Shared) {
      if (V.isDeclaration()) {
        Dynamic.push_back(&V);
        continue;
      }
      T.Shared.push_back(&V);
      T.Info.Shared.push_back(describe(V));
    } else if (V.isDeclaration() && !V.hasExternalWeakLinkage()) {
      Add(errorAt(M, nullptr,
                  "the device variable '" + demangle(V.getName()) +
                      "' is not defined in this file"));
    } else if (&V != T.Current) {
      T.Variables.push_back(&V);
      Extent Bytes = T.Info.Variables.emplace_back(describe(V)).Bytes;
      if (Space(V.getAddressSpace()) == Space::Constant)
        ConstantBytes = alignTo(ConstantBytes, Bytes.Alignment) + Bytes.Size;
    }
  }
  const GPU &G = T.Info.Target;
  if (ConstantBytes > G.maxConstantBytes())
    Add(errorAt(
        M, nullptr,
        formatv("the file uses too much constant memory: its __constant__ "
                "variables take {0} bytes, and {1} allows {2}; make some "
                "__device__",
                ConstantBytes, G.Name, G.maxConstantBytes())));

  for (Function &F : M) {
    if (F.isDeclaration() || !compat::isKernel(F))
      continue;
    BitVector &InMemory = T.Kernels.emplace_back();
    for (Argument &A : F.args())
      InMemory.push_back(A.hasPointeeInMemoryValueAttr());
    Add(checkLimits(T.Info.Kernels.emplace_back(describe(F, T)), F, G));
    StringRef Features = F.getFnAttribute("target-features").getValueAsString();
    for (unsigned Size : {32, 64})
      if (Features.contains("+wavefrontsize" + utostr(Size)))
        T.Info.Target.WaveSize = Size;
  }
  append_range(T.Shared, Dynamic);
  return Errors;
}

} // namespace tessera::sim
