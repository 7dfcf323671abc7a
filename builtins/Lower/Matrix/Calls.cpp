//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Passes long vectors by address. The back ends pass them element by element,
/// which takes minutes to compile at 128x128.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Rewrites.h"
#include "Lower/Matrix/Shapes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Up to this many elements, a function that others can call keeps the ABI.
constexpr unsigned MaxElementsByValue = 1024;
/// Ends the name of a function that does not, so that a caller that was built
/// without Tessera fails to link.
constexpr StringLiteral Suffix = "__tessera";

/// A function type before and after. The address of the result comes first.
class Signature {
public:
  Signature(FunctionType *Old, bool IsPrivate, const DataLayout &DL)
      : Old(Old), IsPrivate(IsPrivate),
        Pointer(PointerType::get(Old->getContext(), DL.getAllocaAddrSpace())) {}

  bool moves(Type *T) const {
    return isTooLong(T) &&
           (IsPrivate ||
            cast<FixedVectorType>(T)->getNumElements() > MaxElementsByValue);
  }
  bool movesResult() const { return moves(Old->getReturnType()); }
  bool movesArgument(unsigned I) const {
    return I < Old->getNumParams() && moves(Old->getParamType(I));
  }
  bool changes() const {
    return any_of(Old->subtypes(), [&](Type *T) { return moves(T); });
  }

  FunctionType *type() const {
    SmallVector<Type *> Parameters(movesResult(), Pointer);
    for (Type *T : Old->params())
      Parameters.push_back(moves(T) ? Pointer : T);
    return FunctionType::get(movesResult() ? Type::getVoidTy(Old->getContext())
                                           : Old->getReturnType(),
                             Parameters, Old->isVarArg());
  }

  AttributeList attributes(AttributeList Before, unsigned Arguments) const {
    LLVMContext &Context = Old->getContext();
    AttributeSet Private =
        AttributeSet().addAttribute(Context, Attribute::NoAlias);
    SmallVector<AttributeSet> Parameters(movesResult(), Private);
    for (unsigned I : seq(Arguments))
      Parameters.push_back(movesArgument(I)
                               ? Private
                               : Before.getParamAttrs(I).removeAttribute(
                                     Context, Attribute::Returned));
    AttrBuilder Function(Context, Before.getFnAttrs());
    Function.removeAttribute(Attribute::Speculatable);
    if (Function.contains(Attribute::Memory))
      Function.addMemoryAttr(Before.getMemoryEffects() |
                             MemoryEffects::argMemOnly());
    return AttributeList::get(
        Context, AttributeSet::get(Context, Function),
        movesResult() ? AttributeSet() : Before.getRetAttrs(), Parameters);
  }

private:
  FunctionType *Old;
  bool IsPrivate;
  Type *Pointer;
};

Align alignmentOf(Type *Matrix) {
  return commonAlignment(Align(16), Matrix->getScalarSizeInBits() / 8);
}

bool isPrivate(const Function *F) {
  return F && F->hasLocalLinkage() && !F->hasAddressTaken();
}

/// The host lays out the arguments of a kernel.
bool keepsArguments(const Function &F) {
  return F.isIntrinsic() || F.hasKernelCallingConv() ||
         F.getName().starts_with(OperationPrefix);
}

void rewriteCall(CallBase &Call, const Signature &Sig) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (Invoke)
    SplitEdge(Call.getParent(), Invoke->getNormalDest());
  Builder B(&Call), Entry(&Call.getFunction()->getEntryBlock().front());
  SmallVector<Value *> Arguments, Slots;
  auto PassSlot = [&](Type *T) {
    AllocaInst *Slot = Entry.CreateAlloca(ArrayType::get(
        T->getScalarType(), cast<FixedVectorType>(T)->getNumElements()));
    Slot->setAlignment(Align(16));
    B.CreateLifetimeStart(Slots.emplace_back(Slot));
    return Arguments.emplace_back(Slot);
  };
  if (Sig.movesResult())
    PassSlot(Call.getType());
  for (auto [Index, Argument] : enumerate(Call.args())) {
    if (Sig.movesArgument(Index))
      B.CreateAlignedStore(Argument, PassSlot(Argument->getType()), Align(16));
    else
      Arguments.push_back(Argument);
  }

  SmallVector<OperandBundleDef> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  CallBase *New;
  if (Invoke) {
    New = B.CreateInvoke(Sig.type(), Call.getCalledOperand(),
                         Invoke->getNormalDest(), Invoke->getUnwindDest(),
                         Arguments, Bundles);
    B.SetInsertPoint(Invoke->getNormalDest()->getFirstInsertionPt());
  } else {
    New = B.CreateCall(Sig.type(), Call.getCalledOperand(), Arguments, Bundles);
  }
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(Sig.attributes(Call.getAttributes(), Call.arg_size()));
  Call.replaceAllUsesWith(
      Sig.movesResult()
          ? B.CreateAlignedLoad(Call.getType(), Slots[0], Align(16))
          : static_cast<Value *>(New));
  // The result's slot stays alive, so that its load can be put off.
  for (Value *Slot : drop_begin(Slots, Sig.movesResult()))
    B.CreateLifetimeEnd(Slot);
  Call.eraseFromParent();
}

void rewriteBody(Function &Old, Function &New, const Signature &Sig) {
  New.splice(New.begin(), &Old);
  Builder B(&*New.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [Before, After] :
       zip(Old.args(), drop_begin(New.args(), Sig.movesResult()))) {
    Type *T = Before.getType();
    After.takeName(&Before);
    Before.replaceAllUsesWith(
        Sig.moves(T) ? B.CreateAlignedLoad(T, &After, alignmentOf(T))
                     : static_cast<Value *>(&After));
  }
  for (Instruction &I : make_early_inc_range(instructions(New))) {
    if (!isa<ReturnInst>(I) || !Sig.movesResult())
      continue;
    B.SetInsertPoint(&I);
    B.CreateAlignedStore(I.getOperand(0), New.getArg(0),
                         alignmentOf(Old.getReturnType()));
    B.CreateRetVoid();
    I.eraseFromParent();
  }
}

void rename(GlobalValue &Symbol) {
  if (Symbol.hasLocalLinkage() || Symbol.getName().ends_with(Suffix))
    return;
  auto *Object = dyn_cast<GlobalObject>(&Symbol);
  Comdat *Group = Object ? Object->getComdat() : nullptr;
  bool NamesGroup = Group && Group->getName() == Symbol.getName();
  Symbol.setName(Symbol.getName() + Suffix);
  if (NamesGroup) {
    Comdat *Renamed = Symbol.getParent()->getOrInsertComdat(Symbol.getName());
    for (GlobalObject *Member : to_vector(Group->getUsers()))
      Member->setComdat(Renamed);
  }
}

void rewriteFunction(Function &Old, const Signature &Sig) {
  Function *New =
      Function::Create(Sig.type(), Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setAttributes(Sig.attributes(Old.getAttributes(), Old.arg_size()));
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  if (!Old.isDeclaration())
    rewriteBody(Old, *New, Sig);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  rename(*New);
}

} // namespace

void passInMemory(Module &M, bool (*IsDue)(const Type *)) {
  auto Applies = [&](FunctionType *T) { return any_of(T->subtypes(), IsDue); };
  const DataLayout &DL = M.getDataLayout();
  SmallVector<std::pair<Function *, Signature>> Functions;
  SmallVector<std::pair<CallBase *, Signature>> Calls;
  for (Function &F : M) {
    if (Signature Sig(F.getFunctionType(), isPrivate(&F), DL);
        Applies(F.getFunctionType()) && Sig.changes() && !keepsArguments(F))
      Functions.emplace_back(&F, Sig);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm() || !Applies(Call->getFunctionType()))
        continue;
      Function *Callee = Call->getCalledFunction();
      if (Signature Sig(Call->getFunctionType(), isPrivate(Callee), DL);
          Sig.changes() && !(Callee && keepsArguments(*Callee)))
        Calls.emplace_back(Call, Sig);
    }
  }
  for (auto &[Call, Sig] : Calls)
    rewriteCall(*Call, Sig);
  for (auto &[F, Sig] : Functions)
    rewriteFunction(*F, Sig);
  for (GlobalValue &Symbol : concat<GlobalValue>(M.aliases(), M.ifuncs()))
    if (auto *T = dyn_cast<FunctionType>(Symbol.getValueType());
        T && Applies(T) && Signature(T, false, DL).changes())
      rename(Symbol);
}

} // namespace tessera::matrix
