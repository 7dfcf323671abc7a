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

#include "Instructions/Number.h"
#include "Translate/Steps.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::sim {

static bool isSmall(const Type *T) { return T->getScalarType()->is16bitFPTy(); }

static Format formatOf(const Type *T) {
  return T->getScalarType()->isHalfTy() ? Format::F16 : Format::BF16;
}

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
  Expander(Instruction &I, SiteBuilder &Sites) : I(I), B(&I), Sites(Sites) {}

  /// The replacement, or null if the instruction is not modelled.
  Value *expand();

private:
  Value *expandIntrinsic(IntrinsicInst &Call);
  /// Runs \p Element(Lane, Index) for each element of the result.
  template <typename Function>
  Value *forEach(ArrayRef<Value *> Operands, Type *Result, Function Element);
  Type *wideType(Type *T) { return T->getWithNewType(B.getDoubleTy()); }
  Value *bits(Value *V) { return B.CreateBitCast(V, bitsType(V->getType())); }
  Value *fromBits(Value *V) { return B.CreateBitCast(V, I.getType()); }
  Value *widen(Value *V);
  Value *narrow(Value *V, RoundingMode Mode = RoundingMode::NearestTiesToEven);
  Value *fromInteger(Value *V, bool Signed);
  Value *classify(Value *V, unsigned Classes);

  Instruction &I;
  IRBuilder<> B;
  SiteBuilder &Sites;
};

} // namespace

template <typename Function>
Value *Expander::forEach(ArrayRef<Value *> Operands, Type *Result,
                         Function Element) {
  auto *Vector = dyn_cast<FixedVectorType>(Result);
  unsigned Count = Vector ? Vector->getNumElements() : 1;
  Operation Op{Scope::Thread, [=](Lane &L) {
                 for (unsigned E = 0; E < Count; ++E)
                   Element(L, E);
               }};
  return Sites.execute(B, Sites.create(I, "", Op), Operands, Result);
}

Value *Expander::widen(Value *V) {
  if (!isSmall(V->getType()))
    return V;
  return forEach(V, wideType(V->getType()),
                 [From = formatOf(V->getType())](Lane &L, unsigned E) {
                   L.set(decode(From, L.operand(0), E), E);
                 });
}

Value *Expander::narrow(Value *V, RoundingMode Mode) {
  if (!isSmall(I.getType()))
    return V;
  return forEach(B.CreateFPExt(V, wideType(V->getType())), I.getType(),
                 [To = formatOf(I.getType()), Mode](Lane &L, unsigned E) {
                   encode(To, L.get<double>(0, E), L.result(), E, Mode);
                 });
}

/// A wide integer is not exact in a double, so it rounds directly.
Value *Expander::fromInteger(Value *V, bool Signed) {
  unsigned Words = divideCeil(V->getType()->getScalarSizeInBits(), 64);
  V = B.CreateIntCast(V, V->getType()->getWithNewBitWidth(64 * Words), Signed);
  const fltSemantics *To = &I.getType()->getScalarType()->getFltSemantics();
  return forEach(V, I.getType(), [=](Lane &L, unsigned E) {
    SmallVector<uint64_t, 2> Integer;
    for (unsigned W = 0; W < Words; ++W)
      Integer.push_back(L.get<uint64_t>(0, E * Words + W));
    APFloat Result(*To);
    Result.convertFromAPInt(APInt(64 * Words, Integer), Signed,
                            RoundingMode::NearestTiesToEven);
    L.set<uint16_t>(Result.bitcastToAPInt().getZExtValue(), E);
  });
}

Value *Expander::classify(Value *V, unsigned Classes) {
  const fltSemantics *From = &V->getType()->getScalarType()->getFltSemantics();
  return B.CreateIsNotNull(
      forEach(V, bitsType(V->getType()), [=](Lane &L, unsigned E) {
        APFloat X(*From, APInt(16, L.get<uint16_t>(0, E)));
        L.set<uint16_t>(X.classify() & Classes, E);
      }));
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
  case Intrinsic::fmuladd:
    return forEach(
        Operands, I.getType(),
        [T = formatOf(I.getType())](Lane &L, unsigned E) {
          auto X = [&](unsigned N) { return decode(T, L.operand(N), E); };
          encode(T, fusedMultiplyAdd(X(0), X(1), X(2)), L.result(), E);
        });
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

void eraseSmallFloats(Module &M, SiteBuilder &Sites) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!computesWithSmallFloats(I))
        continue;
      if (Value *Result = Expander(I, Sites).expand()) {
        I.replaceAllUsesWith(Result);
        I.eraseFromParent();
      } else {
        refuse(I, cast<CallInst>(I).getCalledFunction()->getName(), Sites);
      }
    }
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : instructions(F))
      retype(I);
    if (!F.isDeclaration())
      retypeSignature(F);
  }
}

} // namespace tessera::sim
