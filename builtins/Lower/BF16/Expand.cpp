//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites bf16 operations in terms of instructions that give the portable
/// result.
///
/// Most are done in `float` and rounded. That is a second rounding, but `float`
/// has more than twice the precision of bf16, which makes it harmless for
/// addition, multiplication, division and square root. It does harm a fused
/// multiply-add and conversions from wider types: Rounding.cpp has those.
///
//===----------------------------------------------------------------------===//

#include "IR/Options.h"
#include "Lower/BF16/Rounding.h"
#include "Lower/BF16/Steps.h"
#include "compat/IR.h"
#include "compat/Intrinsics.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessera {
namespace {

/// Intrinsics whose `float` result is exact or correctly rounded.
constexpr Intrinsic::ID ExactFunctions[] = {Intrinsic::canonicalize,
                                            Intrinsic::ceil,
                                            Intrinsic::floor,
                                            Intrinsic::fmuladd,
                                            Intrinsic::fptosi_sat,
                                            Intrinsic::fptoui_sat,
                                            Intrinsic::frexp,
                                            Intrinsic::ldexp,
                                            Intrinsic::llrint,
                                            Intrinsic::llround,
                                            Intrinsic::lrint,
                                            Intrinsic::lround,
                                            Intrinsic::maximum,
                                            Intrinsic::maximumnum,
                                            Intrinsic::maxnum,
                                            Intrinsic::minimum,
                                            Intrinsic::minimumnum,
                                            Intrinsic::minnum,
                                            Intrinsic::modf,
                                            Intrinsic::nearbyint,
                                            Intrinsic::rint,
                                            Intrinsic::round,
                                            Intrinsic::roundeven,
                                            Intrinsic::sqrt,
                                            Intrinsic::trunc,
                                            Intrinsic::vector_reduce_fmax,
                                            Intrinsic::vector_reduce_fmaximum,
                                            Intrinsic::vector_reduce_fmin,
                                            Intrinsic::vector_reduce_fminimum};

/// Intrinsics that GPUs have only for `float`, or that only read bits.
constexpr Intrinsic::ID FloatFunctions[] = {
    Intrinsic::acos,   Intrinsic::asin,       Intrinsic::atan, Intrinsic::atan2,
    Intrinsic::cos,    Intrinsic::cosh,       Intrinsic::exp,  Intrinsic::exp10,
    Intrinsic::exp2,   Intrinsic::is_fpclass, Intrinsic::log,  Intrinsic::log10,
    Intrinsic::log2,   Intrinsic::pow,        Intrinsic::powi, Intrinsic::sin,
    Intrinsic::sincos, Intrinsic::sincospi,   Intrinsic::sinh, Intrinsic::tan,
    Intrinsic::tanh};

/// The kind of instruction that would do \p I directly.
BF16Ops kindOf(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
    return BF16Ops::Add;
  case Instruction::FMul:
    return BF16Ops::Multiply;
  case Instruction::FCmp:
    return BF16Ops::Compare;
  case Instruction::FPTrunc: {
    Type *From = I.getOperand(0)->getType()->getScalarType();
    return From->isFloatTy()    ? BF16Ops::FromFloat
           : From->isDoubleTy() ? BF16Ops::FromDouble
                                : BF16Ops::None;
  }
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return I.getOperand(0)->getType()->getScalarSizeInBits() <= 64
               ? BF16Ops::FromInteger
               : BF16Ops::None;
  case Instruction::Call:
    switch (cast<CallInst>(I).getIntrinsicID()) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd:
      return BF16Ops::FMA;
    case Intrinsic::minnum:
    case Intrinsic::maxnum:
    case Intrinsic::minimumnum:
    case Intrinsic::maximumnum:
      return BF16Ops::MinMax;
    default:
      return BF16Ops::None;
    }
  default:
    return BF16Ops::None;
  }
}

/// Builds the replacement of one instruction.
class Expander {
public:
  Expander(Instruction &I, const BF16Target &Target, bool IsFinal)
      : I(I), B(&I), IsFinal(IsFinal),
        Flags(isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags()),
        Hardware(mayApproximate(I) ? Target.Exact | Target.Inexact
                                   : Target.Exact),
        Working(Target.FloatFlushes && !mayApproximate(I) ? B.getDoubleTy()
                                                          : B.getFloatTy()),
        Round(B, Hardware, Working->isDoubleTy(), Flags) {}

  /// \returns null if the instruction may stay.
  Value *expand() {
    if (any(Hardware & kindOf(I)))
      return nullptr;
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      return expandIntrinsic(*Call);
    if (auto *Cast = dyn_cast<CastInst>(&I))
      return expandCast(*Cast);
    if (auto *Binary = dyn_cast<BinaryOperator>(&I))
      return expandBinary(*Binary);
    if (auto *Compare = dyn_cast<FCmpInst>(&I)) {
      Value *X = widened(0), *Y = widened(1);
      return compat::withFlags(B.CreateFCmp(Compare->getPredicate(), X, Y),
                               Flags);
    }
    if (I.getOpcode() == Instruction::FNeg)
      return Round.fromBits(B.CreateXor(bits(0), 0x8000));
    return nullptr;
  }

private:
  Value *bits(unsigned Operand) { return Round.bitsOf(I.getOperand(Operand)); }
  Value *widened(unsigned Operand) {
    return Round.widen(I.getOperand(Operand), Working);
  }

  Value *expandCast(CastInst &Cast) {
    Value *X = Cast.getOperand(0);
    switch (Cast.getOpcode()) {
    case Instruction::FPExt:
      return Round.widen(X, Cast.getType()->getScalarType());
    case Instruction::FPTrunc:
      return Round.narrow(X);
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      return Round.fromInteger(X, isa<SIToFPInst>(Cast));
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return Round.toInteger(X, Cast.getType(), isa<FPToSIInst>(Cast));
    default:
      return nullptr;
    }
  }

  Value *expandBinary(BinaryOperator &Binary) {
    if (any(Hardware & BF16Ops::FMA) && any(kindOf(Binary)))
      return IsFinal ? asFusedMultiplyAdd(Binary) : nullptr;
    Value *X = widened(0), *Y = widened(1);
    return Round.narrow(
        compat::withFlags(B.CreateBinOp(Binary.getOpcode(), X, Y), Flags));
  }

  /// Nothing fuses a fused multiply-add any further. The fence keeps LLVM from
  /// simplifying it back.
  Value *asFusedMultiplyAdd(BinaryOperator &Binary) {
    auto Opaque = [&](double N) -> Value * {
      Type *BF16 = B.getBFloatTy();
      Value *Scalar = B.CreateArithmeticFence(ConstantFP::get(BF16, N), BF16);
      auto *Vector = dyn_cast<VectorType>(Binary.getType());
      return Vector ? B.CreateVectorSplat(Vector->getElementCount(), Scalar)
                    : Scalar;
    };
    Value *X = Binary.getOperand(0), *Y = Binary.getOperand(1);
    if (Binary.getOpcode() == Instruction::FMul)
      return compat::withFlags(compat::createFMA(B, X, Y, Opaque(-0.0)), Flags);
    double Sign = Binary.getOpcode() == Instruction::FAdd ? 1 : -1;
    return compat::withFlags(compat::createFMA(B, Y, Opaque(Sign), X), Flags);
  }

  Value *expandIntrinsic(IntrinsicInst &Call) {
    switch (Call.getIntrinsicID()) {
    case Intrinsic::fabs:
      return Round.fromBits(B.CreateAnd(bits(0), 0x7fff));
    case Intrinsic::copysign: {
      Value *Magnitude = B.CreateAnd(bits(0), 0x7fff);
      return Round.fromBits(
          B.CreateOr(Magnitude, B.CreateAnd(bits(1), 0x8000)));
    }
    case Intrinsic::fma:
      return Round.fusedMultiplyAdd(Call.getOperand(0), Call.getOperand(1),
                                    Call.getOperand(2));
    case Intrinsic::vector_reduce_fadd:
      return expandReduction(Call, Instruction::FAdd);
    case Intrinsic::vector_reduce_fmul:
      return expandReduction(Call, Instruction::FMul);
    case Intrinsic::arithmetic_fence:
      // Other targets cannot select it, and round with integers, which fences.
      return any(Hardware & BF16Ops::FMA) ? nullptr
                                          : callWidened(Call, B.getFloatTy());
    default:
      if (is_contained(ExactFunctions, Call.getIntrinsicID()))
        return callWidened(Call, Working);
      if (is_contained(FloatFunctions, Call.getIntrinsicID()))
        return callWidened(Call, B.getFloatTy());
      return nullptr;
    }
  }

  Value *expandReduction(IntrinsicInst &Call, Instruction::BinaryOps Step) {
    auto *Vector = dyn_cast<FixedVectorType>(Call.getOperand(1)->getType());
    if (Flags.allowReassoc() || !Vector)
      return callWidened(Call, Working);
    Value *Result = Call.getOperand(0), *Elements = widened(1);
    for (unsigned Index : seq(Vector->getNumElements())) {
      Value *Sum = Round.widen(Result, Working);
      Result = Round.narrow(compat::withFlags(
          B.CreateBinOp(Step, Sum, B.CreateExtractElement(Elements, Index)),
          Flags));
    }
    return Result;
  }

  /// Calls the same intrinsic with \p Wide in the place of bf16.
  Value *callWidened(IntrinsicInst &Call, Type *Wide) {
    auto Widen = [&](Type *T) {
      return isBF16(T) ? T->getWithNewType(Wide) : T;
    };
    auto Narrow = [&](Value *X) {
      return X->getType()->isFPOrFPVectorTy() ? Round.narrow(X) : X;
    };
    SmallVector<Value *> Arguments;
    for (Value *X : Call.args())
      Arguments.push_back(isBF16(X->getType()) ? Round.widen(X, Wide) : X);

    auto *Pair = dyn_cast<StructType>(Call.getType());
    Type *WideType = Pair ? StructType::get(Widen(Pair->getElementType(0)),
                                            Widen(Pair->getElementType(1)))
                          : Widen(Call.getType());
    Value *WideResult = compat::withFlags(
        B.CreateIntrinsic(WideType, Call.getIntrinsicID(), Arguments), Flags);
    if (!Pair)
      return Narrow(WideResult);
    Value *Result = PoisonValue::get(Pair);
    for (unsigned Index : {0, 1})
      Result = B.CreateInsertValue(
          Result, Narrow(B.CreateExtractValue(WideResult, Index)), Index);
    return Result;
  }

  Instruction &I;
  IRBuilder<> B;
  bool IsFinal;
  FastMathFlags Flags;
  BF16Ops Hardware;
  /// The type to compute in: one that keeps bf16's subnormals.
  Type *Working;
  Rounder Round;
};

/// The back ends abort on these, or call routines that libgcc 12 lacks, so even
/// `bf16=native` expands them.
bool isWideConversion(const Instruction &I) {
  return isa<CastInst>(I) && !isa<BitCastInst>(I) &&
         (I.getType()->getScalarSizeInBits() > 64 ||
          I.getOperand(0)->getType()->getScalarSizeInBits() > 64);
}

} // namespace

bool expandOperations(Function &F, bool IsFinal) {
  const BF16Target Target = BF16Target::of(F);
  const bool IsNative = Options::of(F).BF16 == BF16Mode::Native;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!touchesBF16(I) || (IsNative && !isWideConversion(I)))
      continue;
    if (Value *Replacement = Expander(I, Target, IsFinal).expand()) {
      I.replaceAllUsesWith(Replacement);
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace tessera
