//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the bits of a bf16 value that is only copied.
///
/// A back end with no bf16 registers holds such a value as a `float` between
/// blocks, and narrows it again with an instruction or a routine that may flush
/// a subnormal or make a NaN quiet. So the type is taken out of the module:
///
/// 1. What only moves bits (loads, phis, selects, shuffles) moves i16.
/// 2. Arguments and results have the target's carrier type. The calling
///    convention is that of bf16, so an object links with any other, whatever
///    compiled it.
/// 3. Variables hold i16, since link-time optimisation takes from them the
///    types of the values that it promotes.
///
/// What remains is an operand or result of a bf16 instruction, and is cast
/// right beside it. Nothing is left from which a later optimiser could spread
/// the type to a copy.
///
/// Upstream: llvm/llvm-project#138424 reports the flushing on x86.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Steps.h"
#include "Target/BF16.h"
#include "Target/VectorUnit.h"
#include "Workarounds/BF16Carriers.h"
#include "Workarounds/Workarounds.h"
#include "compat/IR.h"
#include "compat/Intrinsics.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr Intrinsic::ID MovingIntrinsics[] = {
    Intrinsic::fake_use,          Intrinsic::masked_compressstore,
    Intrinsic::masked_expandload, Intrinsic::masked_gather,
    Intrinsic::masked_load,       Intrinsic::masked_scatter,
    Intrinsic::masked_store};

/// Whether \p I treats bf16 as mere bits.
bool isMove(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained(MovingIntrinsics, Call->getIntrinsicID());
  return isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst,
             ExtractValueInst, InsertValueInst, VAArgInst>(I);
}

bool hasBF16Value(const Instruction &I) {
  auto HasBF16 = [](const Value *V) { return containsBF16(V->getType()); };
  return HasBF16(&I) || any_of(I.operand_values(), HasBF16);
}

bool usesBF16(const Function &F) {
  return !F.isIntrinsic() && (containsBF16(F.getFunctionType()) ||
                              any_of(instructions(F), hasBF16Value));
}

Type *bitsType(Type *T) {
  return replaceBF16(T, Type::getInt16Ty(T->getContext()));
}

/// The last place at which the value of \p Operand can be computed.
Instruction *placeOfUse(const Use &Operand) {
  if (auto *Phi = dyn_cast<PHINode>(Operand.getUser()))
    return Phi->getIncomingBlock(Operand)->getTerminator();
  return cast<Instruction>(Operand.getUser());
}

/// Makes room for a cast between an `invoke` or `callbr` and the phis that use
/// its result.
void splitResultEdges(Instruction &Terminator) {
  for (unsigned Index : seq(Terminator.getNumSuccessors())) {
    BasicBlock *Next = Terminator.getSuccessor(Index);
    bool UsesResult = any_of(Next->phis(), [&](PHINode &Phi) {
      return Phi.getIncomingValueForBlock(Terminator.getParent()) ==
             &Terminator;
    });
    if (UsesResult && !SplitCriticalEdge(&Terminator, Index))
      FoldSingleEntryPHINodes(Next);
  }
}

/// Changes the types of one function's values in place, and then casts each
/// operand whose type is not the one that its user now takes.
class CopyRewriter {
public:
  CopyRewriter(BF16Carrier Kind, LLVMContext &Context)
      : Kind(Kind), B(Context) {}

  /// \returns \p Old, or the function that has replaced it.
  Function &run(Function &Old) {
    for (BasicBlock &Block : Old)
      if (containsBF16(Block.getTerminator()->getType()))
        splitResultEdges(*Block.getTerminator());

    // Operands are noted first: changing a type changes it for every user.
    auto *Signature = cast<FunctionType>(
        passedType(Old.getFunctionType(), Old.getCallingConv()));
    SmallVector<Operand> Operands;
    SmallVector<Instruction *> Users;
    for (Instruction &I : instructions(Old)) {
      if (hasBF16Value(I))
        Users.push_back(&I);
      for (Use &U : I.operands())
        if (containsBF16(U->getType()))
          Operands.push_back({&U, bitsType(U->getType()), wantedType(U)});
    }

    for (Instruction *I : Users)
      retype(*I);
    Function &F = Signature == Old.getFunctionType()
                      ? Old
                      : retypeFunction(Old, Signature);
    for (const Operand &Op : Operands)
      Op.Where->set(valueFor(Op));

    for (Instruction *I : Users) {
      if (isa<BitCastInst>(I) && I->getType() == I->getOperand(0)->getType()) {
        I->replaceAllUsesWith(I->getOperand(0));
        I->eraseFromParent();
      }
    }
    return F;
  }

private:
  struct Operand {
    Use *Where;
    Type *Bits, *Wanted;
  };

  /// \p T as an argument, a result or a signature.
  Type *passedType(Type *T, CallingConv::ID Convention) {
    switch (Kind) {
    case BF16Carrier::None:
      return T;
    case BF16Carrier::Half:
      return replaceBF16(T, B.getHalfTy());
    case BF16Carrier::UpperHalfOfWord:
      // A kernel's arguments arrive in memory.
      return Convention == CallingConv::AMDGPU_KERNEL
                 ? bitsType(T)
                 : replaceBF16(T, B.getInt32Ty());
    }
    llvm_unreachable("unknown carrier");
  }

  /// The type that \p I is to take or give in the place of \p T.
  Type *typeAt(const Instruction &I, Type *T) {
    if (isMove(I))
      return bitsType(T);
    if (isa<ReturnInst>(I))
      return passedType(T, I.getFunction()->getCallingConv());
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<IntrinsicInst>(Call))
      return T;
    if (!Call->isInlineAsm())
      return passedType(T, Call->getCallingConv());
    // On a target with a carrier, a register that takes bf16 takes i16 too.
    return Kind == BF16Carrier::None ? T : bitsType(T);
  }

  Type *wantedType(const Use &U) {
    auto &User = *cast<Instruction>(U.getUser());
    // On AMD GPUs, variadic arguments are stored as they lie in memory.
    auto *Call = dyn_cast<CallBase>(&User);
    if (Call && Kind == BF16Carrier::UpperHalfOfWord &&
        U.getOperandNo() >= Call->getFunctionType()->getNumParams())
      return bitsType(U->getType());
    return typeAt(User, U->getType());
  }

  void retype(Instruction &I) {
    Type *Result = typeAt(I, I.getType());
    if (Result != I.getType() && isa<FPMathOperator>(I)) {
      I.copyFastMathFlags(FastMathFlags());
      I.setMetadata(LLVMContext::MD_fpmath, nullptr);
    }
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      return I.mutateType(Result);
    if (containsBF16(Call->getFunctionType()) &&
        (!isa<IntrinsicInst>(Call) || isMove(I)))
      retypeCall(*Call, cast<FunctionType>(typeAt(I, Call->getFunctionType())));
  }

  Value *valueFor(const Operand &Op) {
    Value *V = Op.Where->get();
    Instruction *Place = placeOfUse(*Op.Where);
    if (isa<Constant>(V))
      return castBefore(Place, V, Op.Wanted);

    auto *Definition = dyn_cast<Instruction>(V);
    BasicBlock &Home = Definition ? *Definition->getParent()
                                  : Place->getFunction()->getEntryBlock();
    if (V->getType() == Op.Wanted &&
        (!containsBF16(Op.Wanted) || &Home == Place->getParent()))
      return V;

    // The value travels as integers, from its definition to its use.
    if (Definition && Definition->isTerminator())
      return castBefore(Place, castBefore(Place, V, Op.Bits), Op.Wanted);
    Value *&Bits = BitsOf[V];
    if (!Bits)
      Bits = castBefore(Definition ? &**Definition->getInsertionPointAfterDef()
                                   : &*Home.getFirstNonPHIOrDbgOrAlloca(),
                        V, Op.Bits);
    return castBefore(Place, Bits, Op.Wanted);
  }

  /// A phi that names a block twice must get the same value twice.
  Value *castBefore(Instruction *Place, Value *V, Type *To) {
    Value *&Cast = Casts[{Place, V, To}];
    if (!Cast) {
      B.SetInsertPoint(Place);
      Cast = carry(B, V, To);
    }
    return Cast;
  }

  BF16Carrier Kind;
  IRBuilder<> B;
  DenseMap<Value *, Value *> BitsOf;
  DenseMap<std::tuple<Instruction *, Value *, Type *>, Value *> Casts;
};

/// CodeGenPrepare gives a scalar phi the type that it is cast from or to. A
/// `freeze` between the two stops that, and costs nothing.
void separateCastsFromPhis(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isa<BitCastInst>(I))
      continue;
    Value *From = I.getOperand(0);
    if (I.getType()->isBFloatTy() && isa<PHINode>(From))
      I.setOperand(0, IRBuilder<>(&I).CreateFreeze(From));
    if (From->getType()->isBFloatTy() && any_of(I.users(), IsaPred<PHINode>)) {
      Value *Frozen = IRBuilder<>(I.getNextNode()).CreateFreeze(&I);
      I.replaceUsesWithIf(Frozen,
                          [&](Use &U) { return U.getUser() != Frozen; });
    }
  }
}

/// Inlining makes a variable of each `byval` argument.
bool retypeVariables(Function &F) {
  bool Changed = false;
  auto RetypeArguments = [&](auto &Holder) {
    for (unsigned Index : seq<unsigned>(Holder.arg_size())) {
      AttributeList Attributes = Holder.getAttributes();
      Type *T = Attributes.getParamByValType(Index);
      if (!T || !containsBF16(T))
        continue;
      Holder.setAttributes(Attributes.replaceAttributeTypeAtIndex(
          F.getContext(), AttributeList::FirstArgIndex + Index,
          Attribute::ByVal, bitsType(T)));
      Changed = true;
    }
  };
  RetypeArguments(F);
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallBase>(&I))
      RetypeArguments(*Call);
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (Local && containsBF16(Local->getAllocatedType())) {
      Local->setAllocatedType(bitsType(Local->getAllocatedType()));
      Changed = true;
    }
  }
  return Changed;
}

/// GlobalOpt can make a local variable of a scalar or vector one.
bool retypeVariable(GlobalVariable &Global) {
  if (!Global.hasInitializer() || !isBF16(Global.getValueType()))
    return false;
  compat::replaceInitializer(
      Global, ConstantFoldCastOperand(
                  Instruction::BitCast, Global.getInitializer(),
                  bitsType(Global.getValueType()), Global.getDataLayout()));
  return true;
}

/// How values are copied is the same in all functions that name a processor.
BF16Target targetOf(const Module &M) {
  auto Named = find_if(
      M, [](const Function &F) { return F.hasFnAttribute("target-cpu"); });
  return BF16Target::of(Named == M.end() ? *M.begin() : *Named);
}

} // namespace

bool protectBF16Copies(Module &M) {
  const BF16Target Target = M.empty() ? BF16Target() : targetOf(M);
  bool Changed = false;
  if (Target.Moves == BF16Moves::Exact) {
    // In streaming mode, the back end cannot take apart a vector of bf16.
    for (Function &F : M) {
      if (mayStream(F) && usesBF16(F)) {
        CopyRewriter(BF16Carrier::None, M.getContext()).run(F);
        Changed = true;
      }
    }
    return Changed;
  }

  for (GlobalVariable &Global : M.globals())
    Changed |= retypeVariable(Global);
  for (Function &F : make_early_inc_range(M)) {
    Changed |= retypeVariables(F);
    if (usesBF16(F)) {
      separateCastsFromPhis(
          CopyRewriter(Target.Carrier, M.getContext()).run(F));
      Changed = true;
    }
  }
  return Changed;
}

} // namespace tessera
