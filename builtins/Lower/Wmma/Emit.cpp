//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds shuffles, casts, loops and branches for the wmma lowerings.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Emit.h"
#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Pointers.h"
#include "compat/Intrinsics.h"
#include "compat/Transforms.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace tessera {

bool stepToSource(Value *&Vector, Indices &Picked) {
  if (auto *Cast = dyn_cast<BitCastInst>(Vector)) {
    if (!Cast->getSrcTy()->isVectorTy() ||
        lengthOf(Cast->getOperand(0)) != lengthOf(Cast))
      return false;
    Vector = Cast->getOperand(0);
    return true;
  }
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(Vector);
  if (!Shuffle)
    return false;
  int Length = lengthOf(Shuffle->getOperand(0));
  int Side = Shuffle->getMaskValue(Picked.front()) / Length;
  if (any_of(Picked, [&](int I) {
        return Shuffle->getMaskValue(I) < 0 ||
               Shuffle->getMaskValue(I) / Length != Side;
      }))
    return false;
  for (int &I : Picked)
    I = Shuffle->getMaskValue(I) % Length;
  Vector = Shuffle->getOperand(Side);
  return true;
}

Value *pick(Builder &B, Value *Vector, ArrayRef<int> Picked) {
  if (*max_element(Picked) >= static_cast<int>(lengthOf(Vector)))
    return B.CreateShuffleVector(
        Vector, Constant::getNullValue(Vector->getType()), Picked);
  // Take the elements from the earliest vector that has them all, so that the
  // shuffles which joined it to others become unused.
  Indices Mask(Picked), SourceMask(Picked);
  Value *Source = Vector;
  while (!ShuffleVectorInst::isIdentityMask(Mask, lengthOf(Vector))) {
    if (!stepToSource(Source, SourceMask))
      return B.CreateShuffleVector(Vector, Mask);
    if (Source->getType()->getScalarType() ==
        Vector->getType()->getScalarType())
      std::tie(Vector, Mask) = std::tie(Source, SourceMask);
  }
  return Vector;
}

Value *part(Builder &B, Value *Vector, unsigned Index, unsigned Length) {
  return pick(B, Vector, createSequentialMask(Index * Length, Length, 0));
}

Value *join(Builder &B, ArrayRef<Value *> Vectors) {
  return Vectors.size() == 1 ? Vectors.front() : concatenateVectors(B, Vectors);
}

SmallVector<Value *> toRegisters(Builder &B, Value *Vector, Type *Register) {
  unsigned Bits = Register->getPrimitiveSizeInBits();
  unsigned PerRegister =
      std::max(1U, Bits / Vector->getType()->getScalarSizeInBits());
  if (unsigned Excess = lengthOf(Vector) % PerRegister)
    Vector = B.CreateShuffleVector(
        Vector,
        createSequentialMask(0, lengthOf(Vector), PerRegister - Excess));
  unsigned Count = Vector->getType()->getPrimitiveSizeInBits() / Bits;
  Value *Words =
      B.CreateBitCast(Vector, FixedVectorType::get(B.getIntNTy(Bits), Count));
  SmallVector<Value *> Registers;
  for (unsigned I = 0; I != Count; ++I)
    Registers.push_back(
        B.CreateBitCast(B.CreateExtractElement(Words, I), Register));
  return Registers;
}

Value *fromRegisters(Builder &B, ArrayRef<Value *> Registers,
                     Type *ElementType) {
  Type *Word = Registers.front()->getType();
  if (Word->isVectorTy())
    Word = B.getIntNTy(Word->getPrimitiveSizeInBits());
  Value *Words = PoisonValue::get(FixedVectorType::get(Word, Registers.size()));
  for (auto [Index, Register] : enumerate(Registers))
    Words =
        B.CreateInsertElement(Words, B.CreateBitCast(Register, Word), Index);
  unsigned Length = Words->getType()->getPrimitiveSizeInBits() /
                    ElementType->getScalarSizeInBits();
  return B.CreateBitCast(Words, FixedVectorType::get(ElementType, Length));
}

SmallVector<Value *> resultRegisters(Builder &B, Value *Result) {
  if (!Result->getType()->isStructTy())
    return {Result};
  SmallVector<Value *> Registers;
  for (unsigned I = 0; I != Result->getType()->getStructNumElements(); ++I)
    Registers.push_back(B.CreateExtractValue(Result, I));
  return Registers;
}

Value *castElements(Builder &B, Value *V, Element From, Element To) {
  if (isFormat(From) || isFormat(To))
    return convertFormat(B, V, From, To);
  Type *Result = V->getType()->getWithNewType(typeOf(To, B.getContext()));
  if (V->getType() == Result)
    return V;
  // No instruction goes between half and bfloat; float holds both exactly.
  if (bitsOf(From) == 16 && bitsOf(To) == 16)
    return castElements(B, castElements(B, V, From, Element::F32), Element::F32,
                        To);
  return B.CreateCast(
      CastInst::getCastOpcode(V, !isUnsigned(From), Result, !isUnsigned(To)), V,
      Result);
}

Value *combine(Builder &B, Reduction How, Value *L, Value *R) {
  bool IsFloat = L->getType()->isFPOrFPVectorTy();
  if (How == Reduction::Sum)
    return IsFloat ? B.CreateFAdd(L, R) : B.CreateAdd(L, R);
  if (How == Reduction::Max)
    return B.CreateBinaryIntrinsic(
        IsFloat ? Intrinsic::maxnum : Intrinsic::smax, L, R);
  return B.CreateBinaryIntrinsic(IsFloat ? Intrinsic::minnum : Intrinsic::smin,
                                 L, R);
}

Function *intrinsic(Builder &B, const Twine &Name, ArrayRef<Type *> Overloads) {
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(("llvm." + Name).str());
  assert(ID != Intrinsic::not_intrinsic && "a table names no intrinsic");
  return Intrinsic::getOrInsertDeclaration(B.GetInsertBlock()->getModule(), ID,
                                           Overloads);
}

Value *callWaveWide(Builder &B, Function *Callee, ArrayRef<Value *> Arguments) {
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setConvergent();
  return Call;
}

Value *callOnRegisters(Builder &B, Function *Callee, ArrayRef<Value *> Vectors,
                       Type *ResultElement) {
  SmallVector<Value *> Arguments;
  for (Value *Vector : Vectors)
    append_range(
        Arguments,
        toRegisters(B, Vector, Callee->getArg(Arguments.size())->getType()));
  return fromRegisters(
      B, resultRegisters(B, callWaveWide(B, Callee, Arguments)), ResultElement);
}

Value *callAssembly(Builder &B, StringRef Text, StringRef Constraints,
                    ArrayRef<Value *> Operands, bool KeepsOrder) {
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  auto *Signature = FunctionType::get(Types.front(), Types, /*isVarArg=*/false);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Signature, Text, Constraints, KeepsOrder), Operands);
  if (!KeepsOrder)
    Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

Value *constantTable(Builder &B, Constant *Entries) {
  Module &M = *B.GetInsertBlock()->getModule();
  constexpr StringLiteral Name = "tessera_table";
  for (GlobalVariable &Known : M.globals())
    if (Known.getName().starts_with(Name) && Known.isConstant() &&
        Known.hasInitializer() && Known.getInitializer() == Entries)
      return &Known;
  auto *Table = new GlobalVariable(
      M, Entries->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
      Entries, Name, nullptr, GlobalValue::NotThreadLocal, GlobalSpace);
  Table->setAlignment(TileAlignment);
  return Table;
}

Value *temporary(Builder &B, Type *T) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *Slot =
      Builder(&Entry, Entry.begin())
          .CreateAlloca(ArrayType::get(
              T->getScalarType(), cast<FixedVectorType>(T)->getNumElements()));
  Slot->setAlignment(TemporaryAlignment);
  return Slot;
}

void emitLoop(Builder &B, Value *Count, function_ref<void(Value *)> Body) {
  Instruction *After = &*B.GetInsertPoint();
  auto [Inside, Index] = compat::insertLoop(Count, *After);
  Inside->setDebugLoc(B.getCurrentDebugLocation());
  B.SetInsertPoint(Inside);
  Body(Index);
  B.SetInsertPoint(After);
}

void emitRolledLoop(Builder &B, unsigned Count,
                    function_ref<void(Value *)> Body) {
  LLVMContext &Context = B.getContext();
  MDNode *Rolled =
      MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.disable"));
  emitLoop(B, B.getInt32(Count), [&](Value *Index) {
    B.GetInsertBlock()->getTerminator()->setMetadata(
        LLVMContext::MD_loop,
        makePostTransformationMetadata(Context, nullptr, {}, Rolled));
    Body(Index);
  });
}

Value *emitBranch(Builder &B, Value *Condition, function_ref<Value *()> Then,
                  function_ref<Value *()> Else) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? Then() : Else();
  Instruction *After = &*B.GetInsertPoint(), *ThenEnd = nullptr,
              *ElseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, After, &ThenEnd, &ElseEnd);
  B.SetInsertPoint(ThenEnd);
  Value *IfTrue = Then();
  B.SetInsertPoint(ElseEnd);
  Value *IfFalse = Else();
  B.SetInsertPoint(After);
  if (!IfTrue)
    return nullptr;
  PHINode *Result = B.CreatePHI(IfTrue->getType(), 2);
  Result->addIncoming(IfTrue, ThenEnd->getParent());
  Result->addIncoming(IfFalse, ElseEnd->getParent());
  return Result;
}

} // namespace tessera
