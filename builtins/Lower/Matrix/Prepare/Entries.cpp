//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gives a function with a large matrix in its signature two entries. Direct
/// calls go to `name__tessera`, which takes it by address, so one to a function
/// that was built without Tessera fails to link. The address of the function is
/// `name`, which has Clang's convention and so agrees with any caller.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Lower/Matrix/Prepare/Signature.h"
#include "compat/Target.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// A large result alone needs none where Clang returns it in memory too.
bool needsTwoEntries(const Function &Like, FunctionType *T) {
  auto IsLarge = [](Type *Part) {
    return canHoldMatrix(Part) &&
           cast<FixedVectorType>(Part)->getNumElements() > MaxElementsByValue;
  };
  return !T->isVarArg() &&
         (any_of(T->params(), IsLarge) ||
          (IsLarge(T->getReturnType()) &&
           !Signature(T, Convention::Clang, Like.getCallingConv(), Like, false)
                .movesResult()));
}

bool isDirectCall(const Use &U, FunctionType *T) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U) && Call->getFunctionType() == T;
}

/// A function with the type and attributes of \p Like, that links as \p Symbol.
Function *createBeside(GlobalValue &Symbol, const Function &Like,
                       FunctionType *T) {
  Function *F = Function::Create(T, Symbol.getLinkage(), Like.getAddressSpace(),
                                 "", Symbol.getParent());
  F->setCallingConv(Like.getCallingConv());
  F->setAttributes(Like.getAttributes());
  for (Attribute::AttrKind OfBody : {Attribute::PresplitCoroutine,
                                     Attribute::Naked, Attribute::AlwaysInline})
    F->removeFnAttr(OfBody);
  F->setVisibility(Symbol.getVisibility());
  F->setDLLStorageClass(Symbol.getDLLStorageClass());
  F->setDSOLocal(Symbol.isDSOLocal());
  return F;
}

void forward(Function &From, GlobalValue &To) {
  Builder B(BasicBlock::Create(From.getContext(), "", &From));
  CallInst *Call =
      B.CreateCall(From.getFunctionType(), &To,
                   to_vector_of<Value *>(make_pointer_range(From.args())));
  Call->setCallingConv(From.getCallingConv());
  Call->setAttributes(
      From.getAttributes().removeFnAttributes(From.getContext()));
  Call->setIsNoInline();
  if (From.hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

/// Each entry has a group of its own, as an object that was built without
/// Tessera brings only one of them.
void setOwnComdat(Function &F) {
  if (!F.isDeclarationForLinker() && F.isWeakForLinker() &&
      compat::tripleOf(*F.getParent()).supportsCOMDAT())
    F.setComdat(F.getParent()->getOrInsertComdat(F.getName()));
}

/// Makes \p F the entry that takes matrices by address.
void splitFunction(Function &F) {
  FunctionType *T = F.getFunctionType();
  Function *Plain = createBeside(F, F, T);
  Plain->takeName(&F);
  F.setName(Plain->getName() + ByAddressSuffix);
  F.replaceUsesWithIf(Plain, [&](Use &U) {
    auto *Alias = dyn_cast<GlobalAlias>(U.getUser());
    return !isDirectCall(U, T) && !isa<BlockAddress>(U.getUser()) &&
           !(Alias && Alias->getName().ends_with(ByAddressSuffix));
  });
  // Control-flow integrity checks these where the address is called.
  for (unsigned Kind : {LLVMContext::MD_type, LLVMContext::MD_kcfi_type,
                        LLVMContext::MD_func_sanitize}) {
    SmallVector<MDNode *> Nodes;
    F.getMetadata(Kind, Nodes);
    for (MDNode *Node : Nodes)
      Plain->addMetadata(Kind, *Node);
  }

  // If it is too slow to compile, another object that wants it fails to link.
  if (Plain->use_empty() &&
      (F.isDeclaration() || F.isDiscardableIfUnused() ||
       Signature(T, Convention::Clang, F.getCallingConv(), F, false)
           .isTooSlow()))
    Plain->eraseFromParent();
  else if (!F.isDeclaration()) {
    forward(*Plain, F);
    Plain->setComdat(F.getComdat());
  }
  setOwnComdat(F);
}

/// For a symbol whose code is chosen later, by the linker or the loader.
void addForwardingEntry(GlobalValue &Symbol, const Function &Like,
                        FunctionType *T) {
  if (Symbol.hasLocalLinkage() || Symbol.isDeclarationForLinker())
    return;
  Function *Entry = createBeside(Symbol, Like, T);
  Entry->setName(Symbol.getName() + ByAddressSuffix);
  forward(*Entry, Symbol);
  setOwnComdat(*Entry);
}

void splitAlias(GlobalAlias &Alias, Function &Target) {
  GlobalAlias *Entry = GlobalAlias::create(
      Alias.getLinkage(), Alias.getName() + ByAddressSuffix, &Target);
  Entry->copyAttributesFrom(&Alias);
  Alias.replaceUsesWithIf(
      Entry, [&](Use &U) { return isDirectCall(U, Target.getFunctionType()); });
  if (Alias.use_empty() &&
      Signature(Target.getFunctionType(), Convention::Clang,
                Target.getCallingConv(), Target, false)
          .isTooSlow())
    Alias.eraseFromParent();
}

/// A function whose attributes stand for those of the code behind \p Symbol.
Function *modelOf(GlobalValue &Symbol) {
  auto *Indirect = dyn_cast_or_null<GlobalIFunc>(Symbol.getAliaseeObject());
  if (!Indirect)
    return dyn_cast_or_null<Function>(Symbol.getAliaseeObject());
  SmallVector<Function *> Versions = versionsOf(*Indirect);
  return Versions.empty() ? nullptr : Versions.back();
}

} // namespace

void addEntries(Module &M, bool (*IsDue)(const Type *)) {
  SmallVector<std::pair<GlobalValue *, Function *>> Found;
  // Aliases go first, while their targets are still as they were written.
  for (GlobalValue &Symbol : concat<GlobalValue>(M.aliases(), M.ifuncs(), M)) {
    auto *T = dyn_cast<FunctionType>(Symbol.getValueType());
    if (!T || none_of(T->subtypes(), IsDue) ||
        Symbol.getName().ends_with(ByAddressSuffix))
      continue;
    Function *Like = modelOf(Symbol);
    if (Like && Like->getFunctionType() == T && !keepsSignature(*Like) &&
        needsTwoEntries(*Like, T))
      Found.emplace_back(&Symbol, Like);
  }
  for (auto [Symbol, Like] : Found) {
    auto IsFinal = [](GlobalValue *G) {
      return !GlobalValue::isInterposableLinkage(G->getLinkage());
    };
    if (!IsFinal(Symbol) || !IsFinal(Like) ||
        Symbol->getAliaseeObject() != Like)
      addForwardingEntry(*Symbol, *Like, Like->getFunctionType());
    else if (Symbol == Like)
      splitFunction(*Like);
    else
      splitAlias(*cast<GlobalAlias>(Symbol), *Like);
  }
}

} // namespace tessera::matrix
