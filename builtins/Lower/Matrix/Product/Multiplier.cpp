//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Selects a row of the target's table of dot products, and calls it.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Multiplier.h"
#include "IR/Options.h"
#include "compat/Intrinsics.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

Type *sumTypeOf(const Product &P, const VectorUnit &Unit) {
  Type *Result = P.resultType();
  // A sum in bf16 stops growing after 256 equal terms.
  bool IsPortableBF16 =
      Result->isBFloatTy() &&
      Options::of(*P.Result->getFunction()).BF16 == BF16Mode::Portable;
  if (IsPortableBF16 || (Result->is16bitFPTy() && P.MayFuse && P.MayReorder))
    return Type::getFloatTy(Result->getContext());
  if (Result->isIntegerTy(8) && !Unit.Dots.empty())
    return Type::getInt32Ty(Result->getContext());
  return Result;
}

/// The work that fitting the operands to \p M adds, in no particular unit.
unsigned penalty(const Multiplier &M, const Product &P) {
  return M.IsBBiased + 2 * M.IsABiased + 4 * (M.Operand != P.operandType());
}

std::optional<Multiplier> withDot(Multiplier M, const DotInstruction &Dot,
                                  bool IsSwapped, const Product &P,
                                  const VectorUnit &Unit) {
  Type *Given = P.operandType();
  M.use(Dot, IsSwapped, Unit);
  bool Widens = Given->isIntegerTy(8) && Dot.A == Element::S16;
  if (M.Operand != Given && !Widens)
    return std::nullopt;
  // A result as narrow as the operands is the same for either sign.
  if (!Widens && Given != P.resultType() && Given->isIntegerTy()) {
    M.IsABiased = P.IsASigned == isUnsigned(IsSwapped ? Dot.B : Dot.A);
    M.IsBBiased = P.IsBSigned == isUnsigned(IsSwapped ? Dot.A : Dot.B);
  }
  if (Unit.IsGPU && (M.IsABiased || M.IsBBiased))
    return std::nullopt;
  return M;
}

Value *callOnScalars(Builder &B, const DotInstruction &Dot, Value *Sum,
                     Value *X, Value *Y) {
  Vectors Arguments{X, Y, Sum};
  if (Dot.Arguments == DotInstruction::SignClamp)
    Arguments = {B.getInt1(!isUnsigned(Dot.A)), X,
                 B.getInt1(!isUnsigned(Dot.B)), Y, Sum};
  if (Dot.Arguments != DotInstruction::SumLast)
    Arguments.push_back(B.getFalse());
  FunctionType *T = Intrinsic::getType(B.getContext(), Dot.Intrinsics[0]);
  for (auto [Argument, Parameter] : zip_equal(Arguments, T->params()))
    Argument = B.CreateBitCast(Argument, Parameter);
  return B.CreateBitCast(B.CreateIntrinsic(Dot.Intrinsics[0], {}, Arguments),
                         Sum->getType());
}

} // namespace

Multiplier Multiplier::choose(const Product &P, const VectorUnit &Unit) {
  Multiplier Best;
  Best.Operand = Best.Sum = sumTypeOf(P, Unit);
  Best.Width = Unit.width(Best.Sum);
  Best.IsFused = P.MayFuse && Unit.HasFMA && Best.Sum->isFloatingPointTy();
  if (Best.Sum->getScalarSizeInBits() != 32 || P.Size.K == 1 || !P.MayFuse ||
      !P.MayReorder)
    return Best;

  const Multiplier Plain = Best;
  for (const DotInstruction *Dot : Unit.Dots)
    for (bool IsSwapped : {false, true})
      if (std::optional<Multiplier> M =
              withDot(Plain, *Dot, IsSwapped, P, Unit))
        if (!Best.Dot || penalty(*M, P) < penalty(Best, P))
          Best = *M;
  if (Best.Dot || !Unit.HasWideningMultiply)
    return Best;

  // Bytes of either sign fit in signed 16-bit integers.
  Type *Given = P.operandType();
  if (Given->isIntegerTy(8) ||
      (Given->isIntegerTy(16) && P.IsASigned == P.IsBSigned)) {
    Best.Operand = Type::getInt16Ty(Given->getContext());
    Best.IsUnsigned = Given == Best.Operand && !P.IsASigned;
  }
  return Best;
}

void Multiplier::use(const DotInstruction &Instruction, bool Swaps,
                     const VectorUnit &Unit) {
  Dot = &Instruction;
  IsSwapped = Swaps;
  Operand = typeOf(Dot->A, Sum->getContext());
  unsigned Widths = Dot->Intrinsics.size();
  while (!Dot->Intrinsics[Widths - 1])
    --Widths;
  MinWidth = std::max(Unit.MinBits / 32, 1U);
  Width = std::min(Width, MinWidth << (Widths - 1));
}

StringRef Multiplier::name() const {
  if (Dot)
    return Dot->Name;
  if (isWidening())
    return "widening multiply-add";
  return IsFused ? "fused multiply-add" : "multiply and add";
}

Constant *Multiplier::bias(ElementCount Length) const {
  return ConstantInt::get(VectorType::get(Operand, Length),
                          APInt::getSignMask(Operand->getIntegerBitWidth()));
}

Value *Multiplier::zero(Builder &B, ElementCount Length) const {
  Type *T = VectorType::get(Sum, Length);
  Constant *Zero = Constant::getNullValue(T);
  if (Sum->isIntegerTy())
    return Zero;
  // Rounding downwards, 0 - 0 is -0, and it is +0 that changes nothing.
  // LLVM would fold the difference as if rounding to nearest.
  return B.CreateFNeg(B.getIsFPConstrained()
                          ? B.CreateFSub(B.CreateArithmeticFence(Zero, T), Zero)
                          : Zero);
}

Value *Multiplier::multiplyAdd(Builder &B, Value *Sums, Value *X,
                               Value *Y) const {
  Type *T = Sums->getType();
  if (IsSwapped)
    std::swap(X, Y);
  if (!Dot && IsFused && B.getIsFPConstrained())
    return B.CreateConstrainedFPCall(
        Intrinsic::getOrInsertDeclaration(
            B.GetInsertBlock()->getModule(),
            Intrinsic::experimental_constrained_fmuladd, T),
        {X, Y, Sums});
  if (!Dot && IsFused)
    return B.CreateIntrinsic(T, Intrinsic::fmuladd, {X, Y, Sums});
  if (isWidening()) {
    X = convert(B, X, Sum, !IsUnsigned);
    Y = convert(B, Y, Sum, !IsUnsigned);
  }
  if (!Dot)
    return add(B, Sums,
               Sum->isIntegerTy() ? B.CreateMul(X, Y) : B.CreateFMul(X, Y));

  unsigned Length = cast<VectorType>(T)->getElementCount().getKnownMinValue();
  Intrinsic::ID ID = Dot->Intrinsics[Log2_32(Length / MinWidth)];
  // Where the instruction has only wider forms, their other positions idle.
  if (!ID) {
    for (Value **V : {&Sums, &X, &Y})
      *V = B.CreateShuffleVector(
          *V, createSequentialMask(0, widthOf(*V), widthOf(*V)));
    if (IsSwapped)
      std::swap(X, Y);
    return B.CreateShuffleVector(multiplyAdd(B, Sums, X, Y),
                                 createSequentialMask(0, Length, 0));
  }
  // Before LLVM 22, those of x86 take their factors as words.
  if (!Intrinsic::isOverloaded(ID) &&
      Dot->Arguments == DotInstruction::SumFirst)
    for (Value **V : {&X, &Y})
      *V = B.CreateBitCast(
          *V, Intrinsic::getType(B.getContext(), ID)->getParamType(1));
  if (Dot->Arguments == DotInstruction::SumFirst)
    return B.CreateIntrinsic(T, ID, {Sums, X, Y});
  if (Dot->Arguments == DotInstruction::NoSum)
    return add(B, Sums, B.CreateIntrinsic(T, ID, {X, Y}));
  return callOnScalars(B, *Dot, Sums, X, Y);
}

Value *convert(Builder &B, Value *V, Type *Element, bool IsSigned) {
  Type *From = V->getType(), *To = From->getWithNewType(Element);
  if (Element->isIntegerTy())
    return B.CreateIntCast(V, To, IsSigned);
  if (From == To)
    return V;
  if (To->getScalarSizeInBits() < From->getScalarSizeInBits())
    return B.CreateFPTrunc(V, To);
  if (!From->getScalarType()->isBFloatTy() || !Element->isFloatTy())
    return B.CreateFPExt(V, To);
  Value *Bits = B.CreateBitCast(V, From->getWithNewType(B.getInt16Ty()));
  Bits = B.CreateZExt(Bits, From->getWithNewType(B.getInt32Ty()));
  return B.CreateBitCast(B.CreateShl(Bits, 16), To);
}

Value *widenHalves(Builder &B, Value *Halves) {
  Type *T = Halves->getType(), *Words = T->getWithNewType(B.getInt32Ty()),
       *Floats = T->getWithNewType(B.getFloatTy());
  auto Word = [&](unsigned Bits) { return ConstantInt::get(Words, Bits); };
  Value *Bits = B.CreateZExt(
      B.CreateBitCast(Halves, T->getWithNewType(B.getInt16Ty())), Words);
  Value *Magnitude = B.CreateAnd(Bits, 0x7fff);
  // The exponent's bias grows by 112; infinity and NaN keep the top exponent.
  Value *Rebias = B.CreateSelect(B.CreateICmpSLT(Magnitude, Word(0x7c00)),
                                 Word(112 << 23), Word(224 << 23));
  Value *Normal = B.CreateAdd(B.CreateShl(Magnitude, 13), Rebias);
  Value *Subnormal = B.CreateFMul(B.CreateSIToFP(Magnitude, Floats),
                                  ConstantFP::get(Floats, 0x1p-24));
  Value *Result = B.CreateSelect(B.CreateICmpSLT(Magnitude, Word(0x400)),
                                 B.CreateBitCast(Subnormal, Words), Normal);
  return B.CreateBitCast(
      B.CreateOr(Result, B.CreateShl(B.CreateAnd(Bits, 0x8000), 16)), Floats);
}

Value *add(Builder &B, Value *X, Value *Y) {
  if (auto *C = dyn_cast<Constant>(X);
      C && C->isNegativeZeroValue() && !B.getIsFPConstrained())
    return Y;
  return X->getType()->isIntOrIntVectorTy() ? B.CreateAdd(X, Y)
                                            : B.CreateFAdd(X, Y);
}

} // namespace tessera::matrix
