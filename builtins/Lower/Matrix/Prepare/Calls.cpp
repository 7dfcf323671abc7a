//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites functions and calls to their new signatures.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "Lower/Matrix/Prepare/Signature.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// A vector in memory, seen as the head and the tail of a split argument.
class SplitVector {
public:
  SplitVector(Builder &B, Type *T, const Passing &P)
      : B(B), T(T), P(P),
        Memory(createTemporary(B, bytesOf(T), AssumedAlignment)),
        Rest(P.Tail->getElementType() == T->getScalarType()
                 ? P.Tail
                 : P.Tail->getWithNewType(
                       B.getIntNTy(T->getScalarSizeInBits()))) {}

  void split(Value *V, SmallVectorImpl<Value *> &Arguments) {
    B.CreateAlignedStore(V, Memory, AssumedAlignment);
    for (unsigned I : seq(P.Heads))
      Arguments.push_back(B.CreateAlignedLoad(P.Head, part(I), Align()));
    Value *Block = createTemporary(B, bytesOf(P.Tail), AssumedAlignment);
    B.CreateAlignedStore(
        B.CreateZExt(B.CreateAlignedLoad(Rest, part(P.Heads), Align()), P.Tail),
        Block, AssumedAlignment);
    Arguments.push_back(Block);
  }

  Value *join(Argument *First) {
    for (unsigned I : seq(P.Heads))
      B.CreateAlignedStore(First + I, part(I), Align());
    B.CreateAlignedStore(
        B.CreateTrunc(B.CreateAlignedLoad(P.Tail, First + P.Heads, Align(8)),
                      Rest),
        part(P.Heads), Align());
    return B.CreateAlignedLoad(T, Memory, AssumedAlignment);
  }

private:
  Value *part(unsigned I) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Memory, I * bytesOf(P.Head));
  }

  Builder &B;
  Type *T;
  const Passing &P;
  Value *Memory;
  /// The tail as it lies in the vector.
  Type *Rest;
};

/// A musttail call passes on the memory that its caller was given, and ends it.
void rewriteCall(CallBase &Call, const Signature &Sig) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (Invoke)
    SplitEdge(Call.getParent(), Invoke->getNormalDest());
  Builder B(&Call);
  SmallVector<Value *> Arguments;
  auto PassMemory = [&](Type *T, Align Alignment) {
    return Arguments.emplace_back(
        Call.isMustTailCall()
            ? static_cast<Value *>(Call.getFunction()->getArg(Arguments.size()))
            : createTemporary(B, bytesOf(T), Alignment));
  };
  if (Sig.movesResult())
    PassMemory(Call.getType(), ResultAlignment);
  for (auto [Index, Argument] : enumerate(Call.args())) {
    Passing P = Sig.argument(Index);
    if (P.How == Passing::Address)
      B.CreateAlignedStore(Argument,
                           PassMemory(Argument->getType(), AssumedAlignment),
                           AssumedAlignment);
    else if (P.How == Passing::Split)
      SplitVector(B, Argument->getType(), P).split(Argument, Arguments);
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
    if (Call.isMustTailCall())
      cast<CallInst>(New)->setTailCallKind(CallInst::TCK_MustTail);
  }
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(Sig.attributes(Call.getAttributes(), Call.arg_size()));
  if (!Sig.movesResult())
    Call.replaceAllUsesWith(New);
  else if (!Call.use_empty())
    Call.replaceAllUsesWith(
        B.CreateAlignedLoad(Call.getType(), Arguments[0], ResultAlignment));
  Call.eraseFromParent();
}

bool isWholeAccess(const Use &U, Type *T) {
  auto *I = cast<Instruction>(U.getUser());
  return getLoadStorePointerOperand(I) == U && getLoadStoreType(I) == T;
}

/// Clang keeps a result in a slot of its own until it returns. The caller's
/// memory can be that slot.
void dropResultSlot(ReturnInst &Return, Value *Memory) {
  auto *Load = dyn_cast<LoadInst>(Return.getReturnValue());
  auto *Slot = Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  if (!Slot || Slot->getAllocatedType() != Load->getType() ||
      !all_of(
          Slot->uses(),
          [&](const Use &U) { return isWholeAccess(U, Load->getType()); }) ||
      count_if(Slot->users(), IsaPred<LoadInst>) != 1 ||
      Load->getNextNode() != &Return)
    return;
  for (User *U : Slot->users())
    if (auto *Store = dyn_cast<StoreInst>(U))
      Store->setAlignment(AssumedAlignment);
    else
      cast<LoadInst>(U)->setAlignment(AssumedAlignment);
  Slot->replaceAllUsesWith(Memory);
  Slot->eraseFromParent();
}

/// Clang copies a parameter to a variable. The callee's own memory can be that
/// variable. \returns whether it now is.
bool dropParameterCopy(Argument &Before, Argument &Memory) {
  auto *Store =
      Before.hasOneUse() ? dyn_cast<StoreInst>(Before.user_back()) : nullptr;
  auto *Slot =
      Store ? dyn_cast<AllocaInst>(Store->getPointerOperand()) : nullptr;
  const DataLayout &DL = Memory.getParent()->getDataLayout();
  // A coroutine outlives that memory, so only its first copy can go.
  if (!Slot || !Store->isSimple() ||
      (Memory.getParent()->isPresplitCoroutine() &&
       !Slot->hasMetadata(LLVMContext::MD_coro_outside_frame)) ||
      Slot->getAlign() > AssumedAlignment ||
      Slot->getAllocationSize(DL) !=
          TypeSize::getFixed(bytesOf(Before.getType())) ||
      any_of(Slot->users(),
             [&](User *U) {
               auto *I = cast<Instruction>(U);
               return I->isLifetimeStartOrEnd() ||
                      (I->getParent() == Store->getParent() &&
                       I->comesBefore(Store));
             }) ||
      !Store->getParent()->isEntryBlock())
    return false;
  Store->eraseFromParent();
  Slot->replaceAllUsesWith(&Memory);
  Slot->eraseFromParent();
  return true;
}

void rewriteBody(Function &Old, Function &New, const Signature &Sig) {
  New.splice(New.begin(), &Old);
  Argument *After = New.arg_begin() + Sig.movesResult();
  for (Argument &Before : Old.args()) {
    Builder B(&*New.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Passing P = Sig.argument(Before.getArgNo());
    Type *T = Before.getType();
    After->takeName(&Before);
    if (P.How == Passing::AsIs)
      Before.replaceAllUsesWith(After);
    else if (P.How == Passing::Split)
      Before.replaceAllUsesWith(SplitVector(B, T, P).join(After));
    else if (!dropParameterCopy(Before, *After))
      Before.replaceAllUsesWith(
          B.CreateAlignedLoad(T, After, AssumedAlignment));
    After += P.Heads + 1;
  }
  if (!Sig.movesResult())
    return;
  for (BasicBlock &Block : New) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return)
      continue;
    Builder B(Return);
    if (!Block.getTerminatingMustTailCall()) {
      dropResultSlot(*Return, New.getArg(0));
      B.CreateAlignedStore(Return->getReturnValue(), New.getArg(0),
                           AssumedAlignment);
    }
    B.CreateRetVoid();
    Return->eraseFromParent();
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
}

/// Decides every signature of a module, before any of them changes.
class Conventions {
public:
  explicit Conventions(Module &M) {
    for (Function &F : M)
      for (BasicBlock &Block : F)
        if (const CallInst *Call = Block.getTerminatingMustTailCall())
          TailCalled.insert(Call->getFunctionType());
  }

  bool hasTailCalls(FunctionType *T) const { return TailCalled.contains(T); }

  const Signature &of(Function &F) {
    auto Found = Known.find(&F);
    if (Found != Known.end())
      return Found->second;
    FunctionType *T = F.getFunctionType();
    bool IsPrivate =
        F.hasLocalLinkage() && !hasTailCalls(T) && !F.hasAddressTaken();
    Convention Which = IsPrivate ? Convention::Private : byName(F);
    return Known
        .try_emplace(&F, T, Which, F.getCallingConv(), F, hasTailCalls(T))
        .first->second;
  }

  Signature of(CallBase &Call) {
    if (Function *Callee = Call.getCalledFunction())
      return of(*Callee);
    FunctionType *T = Call.getFunctionType();
    return {T, byName(*Call.getCalledOperand()), Call.getCallingConv(),
            *Call.getFunction(), hasTailCalls(T)};
  }

private:
  static Convention byName(const Value &Callee) {
    return isa<GlobalValue>(Callee) &&
                   Callee.getName().ends_with(ByAddressSuffix)
               ? Convention::ByAddress
               : Convention::Clang;
  }

  SmallPtrSet<FunctionType *, 4> TailCalled;
  DenseMap<Function *, Signature> Known;
};

void refuseSlowSignature(const Instruction &At) {
  reportError(At, "on this target, a matrix of more than " +
                      Twine(Signature::MaxElementsAsIs) +
                      " elements cannot be passed by value to a function that "
                      "is virtual, weak, variadic or called through a pointer; "
                      "pass a pointer or a reference");
}

} // namespace

void passInMemory(Module &M, bool (*IsDue)(const Type *)) {
  addEntries(M, IsDue);
  Conventions Chosen(M);
  auto Applies = [&](FunctionType *T) {
    // A tail call of a short matrix needs its signature as soon as possible.
    return any_of(T->subtypes(), IsDue) ||
           (Chosen.hasTailCalls(T) && canHoldMatrix(T->getReturnType()) &&
            none_of(T->subtypes(), isTooLong));
  };
  SmallVector<std::pair<Function *, Signature>, 0> Functions;
  SmallVector<std::pair<CallBase *, Signature>, 0> Calls;
  for (Function &F : M) {
    if (Applies(F.getFunctionType()) && !keepsSignature(F)) {
      Signature Sig = Chosen.of(F);
      if (!F.isDeclaration() && Sig.isTooSlow())
        refuseSlowSignature(F.getEntryBlock().front());
      if (Sig.type() != F.getFunctionType())
        Functions.emplace_back(&F, Sig);
    }
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Call || Call->isInlineAsm() || !Applies(Call->getFunctionType()) ||
          (Callee && keepsSignature(*Callee)))
        continue;
      Signature Sig = Chosen.of(*Call);
      if (Sig.isTooSlow())
        refuseSlowSignature(I);
      if (Call->isMustTailCall() && !Sig.agreesWith(Chosen.of(F))) {
        reportError(I,
                    "a musttail call can pass on a matrix of more than " +
                        Twine(MaxElementsByValue) +
                        " elements only to a function that it names, and "
                        "neither may be weak; pass a pointer or a reference");
        cast<CallInst>(Call)->setTailCallKind(CallInst::TCK_None);
      }
      if (Sig.type() != Call->getFunctionType())
        Calls.emplace_back(Call, Sig);
    }
  }
  for (auto &[F, Sig] : Functions)
    rewriteFunction(*F, Sig);
  for (auto &[Call, Sig] : Calls)
    rewriteCall(*Call, Sig);
}

} // namespace tessera::matrix
