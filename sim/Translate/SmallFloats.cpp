//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Removes half and bfloat from a module.
///
/// First each operation on them widens its operands to double, which is exact,
/// and rounds its result once. A double has more than twice their precision, so
/// the basic operations round as if directly. What is left only moves bits, and
/// is then given the type i16.
///
//===----------------------------------------------------------------------===//

#include "Translate/Steps.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::sim {

static bool isSmall(const Type *T) { return T->getScalarType()->is16bitFPTy(); }

/// \p T, with i16 for every half and bfloat in it.
static Type *bitsType(Type *T) {
  if (isSmall(T))
    return T->getWithNewType(Type::getInt16Ty(T->getContext()));
  SmallVector<Type *> Parts(map_range(T->subtypes(), bitsType));
  if (equal(Parts, T->subtypes()))
    return T;
  if (T->isArrayTy())
    return ArrayType::get(Parts.front(), T->getArrayNumElements());
  if (auto *Struct = dyn_cast<StructType>(T))
    return StructType::get(T->getContext(), Parts, Struct->isPacked());
  return FunctionType::get(Parts.front(), ArrayRef(Parts).drop_front(),
                           T->isFunctionVarArg());
}

namespace {

/// Computes what one instruction computes, with no small-float arithmetic.
class Expander {
public:
  explicit Expander(Instruction &I) : I(I), B(&I) {}

  /// The replacement, or null if the instruction is not modelled.
  Value *expand();

private:
  Value *expandIntrinsic(IntrinsicInst &Call);
  /// Calls an operation of Instructions/SmallFloats.cpp, on elements of \p
  /// Small.
  Value *call(StringRef Name, Type *Small, Type *Result,
              SmallVector<Value *> Operands);
  Type *wideType(Type *T) { return T->getWithNewType(B.getDoubleTy()); }
  Value *bits(Value *V) { return B.CreateBitCast(V, bitsType(V->getType())); }
  Value *fromBits(Value *V) { return B.CreateBitCast(V, I.getType()); }
  Value *widen(Value *V);
  Value *narrow(Value *V, RoundingMode Mode = RoundingMode::NearestTiesToEven);
  Value *fromInteger(Value *V, bool Signed);
  Value *classify(Value *V, unsigned Classes);

  Instruction &I;
  IRBuilder<> B;
};

} // namespace

Value *Expander::call(StringRef Name, Type *Small, Type *Result,
                      SmallVector<Value *> Operands) {
  auto *Vector = dyn_cast<FixedVectorType>(Result);
  Operands.push_back(B.getInt32(Vector ? Vector->getNumElements() : 1));
  return callOperation(
      B,
      "small." + Name + (Small->getScalarType()->isHalfTy() ? ".f16" : ".bf16"),
      Result, Operands);
}

Value *Expander::widen(Value *V) {
  Type *T = V->getType();
  return isSmall(T) ? call("widen", T, wideType(T), {V}) : V;
}

Value *Expander::narrow(Value *V, RoundingMode Mode) {
  if (!isSmall(I.getType()))
    return V;
  return call(
      "narrow", I.getType(), I.getType(),
      {B.CreateFPExt(V, wideType(V->getType())), B.getInt8(uint8_t(Mode))});
}

Value *Expander::fromInteger(Value *V, bool Signed) {
  unsigned Bits = alignTo(V->getType()->getScalarSizeInBits(), 64);
  V = B.CreateIntCast(V, V->getType()->getWithNewBitWidth(Bits), Signed);
  return call("integer", I.getType(), I.getType(), {V, B.getInt1(Signed)});
}

Value *Expander::classify(Value *V, unsigned Classes) {
  Type *T = V->getType();
  return B.CreateIsNotNull(
      B.CreateAnd(call("class", T, bitsType(T), {V}), Classes));
}

Value *Expander::expandIntrinsic(IntrinsicInst &Call) {
  SmallVector<Value *> Operands(Call.args());
  switch (Call.getIntrinsicID()) {
  case Intrinsic::arithmetic_fence:
    return Operands[0];
  case Intrinsic::fabs:
    return fromBits(B.CreateAnd(bits(Operands[0]), 0x7fff));
  case Intrinsic::copysign:
    return fromBits(B.CreateOr(B.CreateAnd(bits(Operands[0]), 0x7fff),
                               B.CreateAnd(bits(Operands[1]), 0x8000)));
  case Intrinsic::is_fpclass:
    return classify(Operands[0],
                    cast<ConstantInt>(Operands[1])->getZExtValue());
  case Intrinsic::fptrunc_round: {
    Metadata *Mode = cast<MetadataAsValue>(Operands[1])->getMetadata();
    return narrow(Operands[0],
                  convertStrToRoundingMode(cast<MDString>(Mode)->getString())
                      .value_or(RoundingMode::NearestTiesToEven));
  }
  case Intrinsic::fma:
    return call("fma", I.getType(), I.getType(), Operands);
  default:
    break;
  }
  if (I.getType()->isStructTy() || !Call.doesNotAccessMemory())
    return nullptr;
  for (Value *&Operand : Operands)
    Operand = widen(Operand);
  Type *Result = isSmall(I.getType()) ? wideType(I.getType()) : I.getType();
  return narrow(B.CreateIntrinsic(Result, Call.getIntrinsicID(), Operands));
}

Value *Expander::expand() {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return expandIntrinsic(*Call);
  Value *X = I.getOperand(0);
  switch (I.getOpcode()) {
  case Instruction::FNeg:
    return fromBits(B.CreateXor(bits(X), 0x8000));
  case Instruction::FPTrunc:
    return narrow(X);
  case Instruction::FPExt:
    return B.CreateFPCast(widen(X), I.getType());
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return fromInteger(X, isa<SIToFPInst>(I));
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return B.CreateCast(cast<CastInst>(I).getOpcode(), widen(X), I.getType());
  case Instruction::FCmp:
    return B.CreateFCmp(cast<FCmpInst>(I).getPredicate(), widen(X),
                        widen(I.getOperand(1)));
  default:
    return narrow(B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), widen(X),
                                widen(I.getOperand(1))));
  }
}

static bool computesWithSmallFloats(const Instruction &I) {
  return isa<UnaryOperator, BinaryOperator, CastInst, FCmpInst, IntrinsicInst>(
             I) &&
         !isa<BitCastInst>(I) &&
         !(isa<IntrinsicInst>(I) &&
           cast<IntrinsicInst>(I).getCalledFunction()->isTargetIntrinsic()) &&
         (isSmall(I.getType()) || any_of(I.operands(), [](const Value *V) {
            return isSmall(V->getType());
          }));
}

static Constant *bitsOf(Constant *C) {
  Type *T = bitsType(C->getType());
  if (T == C->getType())
    return C;
  if (isa<UndefValue>(C))
    return UndefValue::get(T);
  if (!T->isAggregateType())
    return ConstantExpr::getBitCast(C, T);
  SmallVector<Constant *> Parts;
  while (Constant *Part = C->getAggregateElement(Parts.size()))
    Parts.push_back(bitsOf(Part));
  if (auto *Array = dyn_cast<ArrayType>(T))
    return ConstantArray::get(Array, Parts);
  return ConstantStruct::get(cast<StructType>(T), Parts);
}

template <typename Holder> static void dropFloatClasses(Holder &H) {
  H.removeRetAttr(Attribute::NoFPClass);
  for (unsigned I = 0; I < H.arg_size(); ++I)
    H.removeParamAttr(I, Attribute::NoFPClass);
}

static void retype(Instruction &I) {
  for (Use &Operand : I.operands())
    if (auto *C = dyn_cast<Constant>(Operand))
      Operand = bitsOf(C);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    dropFloatClasses(*Call);
    Call->mutateFunctionType(
        cast<FunctionType>(bitsType(Call->getFunctionType())));
  }
  I.mutateType(bitsType(I.getType()));
}

/// Replaces \p F by a function whose signature has no small floats.
static void retypeSignature(Function &F) {
  auto *T = cast<FunctionType>(bitsType(F.getFunctionType()));
  if (T == F.getFunctionType())
    return;
  Function *New = Function::Create(T, F.getLinkage(), "", F.getParent());
  New->copyAttributesFrom(&F);
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  dropFloatClasses(*New);
  New->splice(New->end(), &F);
  for (auto [From, To] : zip(F.args(), New->args())) {
    From.mutateType(To.getType());
    From.replaceAllUsesWith(&To);
  }
  F.replaceAllUsesWith(New);
  F.eraseFromParent();
}

void expandSmallFloats(Translation &T) {
  for (Function &F : T.M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!computesWithSmallFloats(I))
        continue;
      if (Value *Result = Expander(I).expand()) {
        I.replaceAllUsesWith(Result);
        I.eraseFromParent();
      } else {
        T.refuse(I, calleeName(cast<CallInst>(I)));
      }
    }
}

void retypeSmallFloats(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : instructions(F))
      retype(I);
    if (!F.isDeclaration())
      retypeSignature(F);
  }
}

} // namespace tessera::sim
