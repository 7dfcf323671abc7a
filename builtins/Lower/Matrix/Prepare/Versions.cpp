//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets the products below a multiversioned function use its features.
///
/// A helper has the features of the command line, and only inlining would give
/// it those of its caller. But it may be lowered first, be too long to inline,
/// or be compiled without optimisation. So a caller that has more features gets
/// a copy of its own, and so do the helpers that the copy calls in turn.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "compat/Target.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AbstractCallSite.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

constexpr StringLiteral TargetAttributes[] = {
    "target-cpu", "target-features", "tune-cpu", "prefer-vector-width"};

/// Clang lists every feature, also those that others imply.
DenseSet<StringRef> featuresOf(const Function &F) {
  DenseSet<StringRef> Enabled;
  for (StringRef Feature :
       split(F.getFnAttribute("target-features").getValueAsString(), ','))
    if (Feature.consume_front("+"))
      Enabled.insert(Feature);
  return Enabled;
}

bool hasFewerFeatures(const Function &F, const Function &Than) {
  if (F.getFnAttribute("target-features") ==
      Than.getFnAttribute("target-features"))
    return false;
  DenseSet<StringRef> Few = featuresOf(F), Many = featuresOf(Than);
  return Few.size() < Many.size() && set_is_subset(Few, Many);
}

/// The function that \p Call is sure to reach, or one that does the same.
Function *calleeOf(const CallBase &Call) {
  auto *Symbol = dyn_cast<GlobalValue>(Call.getCalledOperand());
  auto *F = Symbol && !Symbol->isInterposable()
                ? dyn_cast<Function>(Symbol->stripPointerCastsAndAliases())
                : nullptr;
  return F && !F->isInterposable() &&
                 F->getFunctionType() == Call.getFunctionType()
             ? F
             : nullptr;
}

auto callsIn(Function &F) {
  return map_range(make_filter_range(instructions(F), IsaPred<CallBase>),
                   [](Instruction &I) { return cast<CallBase>(&I); });
}

/// The operands of \p Call that name code which it runs, with that code. An
/// OpenMP region is a private function that the runtime calls back.
SmallVector<std::pair<Use *, Function *>, 1> targetsOf(CallBase &Call) {
  SmallVector<std::pair<Use *, Function *>, 1> Found;
  if (Function *Callee = calleeOf(Call))
    Found.emplace_back(&Call.getCalledOperandUse(), Callee);
  SmallVector<const Use *> Callbacks;
  AbstractCallSite::getCallbackUses(Call, Callbacks);
  for (const Use *U : Callbacks)
    if (auto *F = dyn_cast<Function>(U); F && F->hasLocalLinkage())
      Found.emplace_back(&Call.getOperandUse(U->getOperandNo()), F);
  return Found;
}

bool hasVectorBeyond(Type *T, unsigned Bits) {
  if (isa<FixedVectorType>(T))
    return T->getPrimitiveSizeInBits() > Bits;
  return any_of(T->subtypes(),
                [&](Type *Part) { return hasVectorBeyond(Part, Bits); });
}

/// Whether \p Call passes a value in other registers when it is compiled like
/// \p To than when it is compiled like \p From.
bool changesRegisters(const CallBase &Call, const Function &From,
                      const Function &To) {
  const Function *Callee = Call.getCalledFunction();
  if (Call.isInlineAsm() ||
      (Callee && (Callee->isIntrinsic() ||
                  Callee->getName().starts_with(OperationPrefix))))
    return false;
  auto PassesBeyond = [&](unsigned Bits) {
    return hasVectorBeyond(Call.getType(), Bits) ||
           any_of(Call.args(), [&](const Use &Argument) {
             return hasVectorBeyond(Argument->getType(), Bits);
           });
  };
  if (!PassesBeyond(0))
    return false;
  unsigned Bits = VectorUnit::of(From).RegisterBits;
  return Bits != VectorUnit::of(To).RegisterBits && PassesBeyond(Bits);
}

class Versions {
public:
  Versions(Module &M, function_ref<bool(Function &)> HasMatrixCode);

  bool run();

private:
  bool canCopy(Function *F, const Function &For,
               SmallPtrSetImpl<Function *> &Seen) const;
  Function *copy(Function &F, const Function &For);
  void eraseUnused();

  /// The functions that have matrix code, or reach some by direct calls.
  SetVector<Function *> Holders;
  /// The copy of a function for each set of target attributes.
  DenseMap<std::pair<Function *, AttributeSet>, Function *> Copies;
  SetVector<Function *> Originals;
};

Versions::Versions(Module &M, function_ref<bool(Function &)> HasMatrixCode) {
  DenseMap<Function *, SmallVector<Function *, 2>> Callers;
  for (Function &F : M) {
    if (!F.isDeclaration() && HasMatrixCode(F))
      Holders.insert(&F);
    for (CallBase *Call : callsIn(F))
      for (auto [U, Callee] : targetsOf(*Call))
        Callers[Callee].push_back(&F);
  }
  for (unsigned Next = 0; Next < Holders.size(); ++Next)
    for (Function *Caller : Callers[Holders[Next]])
      Holders.insert(Caller);
}

/// Where a call would pass its vectors in other registers, its callee must be
/// copied too.
bool Versions::canCopy(Function *F, const Function &For,
                       SmallPtrSetImpl<Function *> &Seen) const {
  if (!F || F->isDeclaration() || !hasFewerFeatures(*F, For) || F->isVarArg() ||
      any_of(*F, [](BasicBlock &Block) { return Block.hasAddressTaken(); }))
    return false;
  return !Seen.insert(F).second || all_of(callsIn(*F), [&](CallBase *Call) {
    return !Call->cannotDuplicate() && (!changesRegisters(*Call, *F, For) ||
                                        canCopy(calleeOf(*Call), For, Seen));
  });
}

Function *Versions::copy(Function &F, const Function &For) {
  AttrBuilder Target(F.getContext());
  for (StringRef Name : TargetAttributes)
    if (For.hasFnAttribute(Name))
      Target.addAttribute(For.getFnAttribute(Name));
  if (For.hasFnAttribute(Attribute::VScaleRange) &&
      !F.hasFnAttribute(Attribute::VScaleRange))
    Target.addAttribute(For.getFnAttribute(Attribute::VScaleRange));
  std::pair Key{&F, AttributeSet::get(F.getContext(), Target)};
  if (Function *Known = Copies.lookup(Key))
    return Known;

  ValueToValueMapTy Map;
  Function *Copy = Copies[Key] = CloneFunction(&F, Map);
  Copy->setName(F.getName() + ".version");
  Copy->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  for (StringRef Name : TargetAttributes)
    Copy->removeFnAttr(Name);
  Copy->addFnAttrs(Target);
  Originals.insert(&F);
  Holders.insert(Copy);
  for (CallBase *Call : callsIn(*Copy))
    if (changesRegisters(*Call, F, For))
      Call->setCalledFunction(copy(*calleeOf(*Call), For));
  return Copy;
}

/// Spares the lowering the functions that only their copies have callers for.
void Versions::eraseUnused() {
  for (Function *F : Originals) {
    SmallVector<Function *> Unused{F};
    if (!F->use_empty() || !F->isDiscardableIfUnused())
      continue;
    if (F->hasComdat())
      filterDeadComdatFunctions(Unused);
    if (!Unused.empty())
      F->eraseFromParent();
  }
}

bool Versions::run() {
  for (unsigned Next = 0; Next < Holders.size(); ++Next) {
    Function &Caller = *Holders[Next];
    for (CallBase *Call : callsIn(Caller))
      for (auto [U, Callee] : targetsOf(*Call))
        if (SmallPtrSet<Function *, 8> Seen;
            Holders.contains(Callee) && canCopy(Callee, Caller, Seen))
          U->set(copy(*Callee, Caller));
  }
  eraseUnused();
  return !Copies.empty();
}

} // namespace

bool copyForCallers(Module &M, function_ref<bool(Function &)> HasMatrixCode) {
  // Elsewhere a feature may select a mode, such as Thumb or a size of wave.
  const Triple &T = compat::tripleOf(M);
  return (T.isX86() || T.isAArch64() || T.isRISCV()) &&
         Versions(M, HasMatrixCode).run();
}

} // namespace tessera::matrix
