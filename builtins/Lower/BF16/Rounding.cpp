//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The arithmetic of bf16 conversions.
///
/// Where a value must be shortened before its last rounding, it is rounded to
/// odd: truncated, with the lowest bit set if anything was lost. With two or
/// more bits to spare, that bit tells a true tie from a near one, so the last
/// rounding gives what rounding the exact value would.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Rounding.h"
#include "compat/IR.h"

using namespace llvm;

namespace tessera {
namespace {

constexpr unsigned FractionBits = 7, Bias = 127, FloatPrecision = 24;
constexpr unsigned SignBit = 0x8000, Infinity = 0x7f80, QuietBit = 0x40;

Constant *like(Value *Integer, uint64_t N) {
  return ConstantInt::get(Integer->getType(), N);
}

Type *shaped(Value *Shape, Type *Element) {
  return Shape->getType()->getWithNewType(Element);
}

} // namespace

Value *Rounder::bitsOf(Value *X) {
  unsigned Width = X->getType()->getScalarSizeInBits();
  return B.CreateBitCast(X, shaped(X, B.getIntNTy(Width)));
}

Value *Rounder::fromBits(Value *Bits) {
  return B.CreateBitCast(resize(Bits, 16), shaped(Bits, B.getBFloatTy()));
}

Value *Rounder::resize(Value *Integer, unsigned Width) {
  return B.CreateZExtOrTrunc(Integer, shaped(Integer, B.getIntNTy(Width)));
}

Value *Rounder::widen(Value *X, Type *To) {
  if (FloatFlushes && !To->isFloatTy())
    return B.CreateFPExt(widenBypassingFloat(X), shaped(X, To));
  Value *Float = B.CreateBitCast(B.CreateShl(resize(bitsOf(X), 32), 16),
                                 shaped(X, B.getFloatTy()));
  return To->isFloatTy() ? Float : B.CreateFPExt(Float, shaped(X, To));
}

/// Copies the fields into a `double`, and corrects the bias by a product, which
/// also normalises a subnormal.
Value *Rounder::widenBypassingFloat(Value *X) {
  Value *Bits = resize(bitsOf(X), 32);
  Value *Magnitude = B.CreateAnd(Bits, SignBit - 1);
  Value *High = B.CreateShl(Magnitude, 20 - FractionBits);
  High = B.CreateSelect(B.CreateICmpUGE(Magnitude, like(Bits, Infinity)),
                        B.CreateOr(High, 0x7ff00000), High);
  High = B.CreateOr(High, B.CreateShl(B.CreateAnd(Bits, SignBit), 16));
  Type *Double = shaped(X, B.getDoubleTy());
  return B.CreateFMul(
      B.CreateBitCast(B.CreateShl(resize(High, 64), 32), Double),
      ConstantFP::get(Double, 0x1p896));
}

Value *Rounder::narrow(Value *X) {
  Type *From = X->getType()->getScalarType();
  if ((From->isFloatTy() && any(Hardware & BF16Ops::FromFloat)) ||
      (From->isDoubleTy() && any(Hardware & BF16Ops::FromDouble)))
    return compat::withFlags(B.CreateFPTrunc(X, shaped(X, B.getBFloatTy())),
                             Flags);
  return fromBits(From->isFloatTy() ? narrowFloat(X) : narrowWide(X));
}

Value *Rounder::isMode(RoundingMode Wanted) {
  return B.CreateICmpEQ(Mode, like(Mode, static_cast<unsigned>(Wanted)));
}

/// What to add to the magnitude of the number \p Word before the bits of the
/// mask \p Lost are cut off, when following a mode.
Value *Rounder::increment(Value *Word, Value *Lost, Value *ToNearest) {
  Value *Zero = like(Word, 0);
  Value *Down =
      B.CreateSelect(isMode(RoundingMode::TowardNegative), Lost, Zero);
  Value *Up = B.CreateSelect(isMode(RoundingMode::TowardPositive), Lost, Zero);
  return B.CreateSelect(isMode(RoundingMode::NearestTiesToEven), ToNearest,
                        B.CreateSelect(B.CreateIsNeg(Word), Down, Up));
}

/// bf16 is the upper half of `float`, so a carry out of the lower half rounds
/// normals and subnormals alike, and overflows to infinity.
Value *Rounder::narrowFloat(Value *X) {
  Value *Bits = bitsOf(X);
  Value *IsOdd = B.CreateAnd(B.CreateLShr(Bits, 16), 1);
  Value *Rounded = B.CreateAdd(B.CreateAdd(Bits, like(Bits, 0x7fff)), IsOdd);
  if (Mode)
    Rounded = B.CreateAdd(
        Bits, increment(Bits, like(Bits, 0xffff), B.CreateSub(Rounded, Bits)));
  if (!Flags.noNaNs())
    Rounded = B.CreateSelect(B.CreateFCmpUNO(X, X),
                             B.CreateOr(Bits, QuietBit << 16), Rounded);
  return B.CreateLShr(Rounded, 16);
}

/// The sign, exponent and leading fraction bits of \p X, rounded to odd in 32.
Value *Rounder::leadingWord(Value *X) {
  Value *Bits = bitsOf(X);
  unsigned Width = Bits->getType()->getScalarSizeInBits();
  if (X->getType()->getScalarType()->isX86_FP80Ty()) {
    // Drop the explicit integer bit.
    Value *Fraction = resize(B.CreateShl(resize(Bits, 64), 1), Width);
    Bits = B.CreateOr(B.CreateAnd(Bits, APInt::getHighBitsSet(Width, 16)),
                      Fraction);
  }
  Value *IsInexact = B.CreateIsNotNull(resize(Bits, Width - 32));
  return B.CreateOr(resize(B.CreateLShr(Bits, Width - 32), 32),
                    resize(IsInexact, 32));
}

Value *Rounder::narrowWide(Value *X) {
  const unsigned WideBias = APFloat::semanticsMaxExponent(
      X->getType()->getScalarType()->getFltSemantics());
  const unsigned Kept = 31 - Log2_32(2 * (WideBias + 1)); // Fraction bits.
  const unsigned MinExponent = WideBias - Bias + 1, Overflow = WideBias + 128;

  Value *Word = leadingWord(X);
  auto N = [&](uint64_t V) { return like(Word, V); };
  auto Min = [&](Value *V, unsigned Limit) {
    return B.CreateBinaryIntrinsic(Intrinsic::umin, V, N(Limit));
  };
  Value *Magnitude = B.CreateAnd(Word, 0x7fffffff);
  const unsigned WideInfinity = (2 * WideBias + 1) << Kept;
  Value *Clamped = Min(Magnitude, Overflow << Kept);
  // Towards zero, a finite number that is too large gives the largest.
  if (Mode)
    Clamped = B.CreateSelect(B.CreateICmpULT(Magnitude, N(WideInfinity)),
                             Min(Magnitude, (Overflow << Kept) - 1), Clamped);
  Value *Exponent = B.CreateLShr(Clamped, Kept);
  Value *Significand =
      B.CreateOr(B.CreateAnd(Clamped, (1 << Kept) - 1), 1 << Kept);

  // A subnormal result keeps fewer bits.
  Value *Normal =
      B.CreateBinaryIntrinsic(Intrinsic::umax, Exponent, N(MinExponent));
  Value *Shift = Min(
      B.CreateAdd(B.CreateSub(Normal, Exponent), N(Kept - FractionBits)), 31);
  Value *IsOdd = B.CreateAnd(B.CreateLShr(Significand, Shift), 1);
  Value *UnderHalf = B.CreateLShr(N(0x7fffffff), B.CreateSub(N(32), Shift));
  Value *Sum = B.CreateAdd(B.CreateAdd(Significand, UnderHalf), IsOdd);
  if (Mode) {
    // Zero was given a leading bit too, which must not be rounded up.
    Value *Lost = B.CreateSelect(B.CreateIsNull(Magnitude), N(0),
                                 B.CreateOr(B.CreateShl(UnderHalf, 1), 1));
    Sum = B.CreateAdd(Significand,
                      increment(Word, Lost, B.CreateSub(Sum, Significand)));
  }
  Value *Rounded = B.CreateLShr(Sum, Shift);

  // The leading bit of the significand carries into the exponent field.
  Value *Result = B.CreateAdd(
      B.CreateShl(B.CreateSub(Normal, N(MinExponent)), FractionBits), Rounded);
  Value *IsNaN = B.CreateICmpUGT(Magnitude, N(WideInfinity));
  Result = B.CreateSelect(IsNaN, N(Infinity | QuietBit), Result);
  return B.CreateOr(Result, B.CreateAnd(B.CreateLShr(Word, 16), SignBit));
}

/// Rounds the integer \p X to odd at the bit above the mask \p Lost. Two's
/// complement needs no special case: rounding to odd is symmetric.
Value *Rounder::roundToOdd(Value *X, Value *Lost) {
  Value *Sticky = B.CreateAdd(B.CreateAnd(X, Lost), Lost);
  return B.CreateAnd(B.CreateOr(X, Sticky), B.CreateNot(Lost));
}

Value *Rounder::fromInteger(Value *X, bool IsSigned) {
  const unsigned Width = X->getType()->getScalarSizeInBits();
  Type *Float = shaped(X, B.getFloatTy());
  auto ToFloat = [&](Value *V) {
    return IsSigned ? B.CreateSIToFP(V, Float) : B.CreateUIToFP(V, Float);
  };
  if (Width <= FloatPrecision)
    return narrow(ToFloat(X));

  Value *Magnitude = IsSigned ? B.CreateXor(X, B.CreateAShr(X, Width - 1)) : X;
  Value *Excess = B.CreateLShr(Magnitude, FloatPrecision);
  if (Width <= 32) {
    // Without its low byte, such a number has 17 bits or more left.
    Value *Lost =
        B.CreateSelect(B.CreateIsNull(Excess), like(X, 0), like(X, 0xff));
    return narrow(ToFloat(roundToOdd(X, Lost)));
  }

  // Convert the leading bits and scale them: NVPTX cannot convert 128 bits.
  Value *Shift = B.CreateSub(
      like(X, Width),
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, Excess, B.getFalse()));
  Value *Odd =
      roundToOdd(X, B.CreateSub(B.CreateShl(like(X, 1), Shift), like(X, 1)));
  Value *Leading =
      IsSigned ? B.CreateAShr(Odd, Shift) : B.CreateLShr(Odd, Shift);
  Shift = resize(Shift, 32);
  Value *Exponent = B.CreateAdd(
      B.CreateBinaryIntrinsic(Intrinsic::umin, Shift, like(Shift, Bias)),
      like(Shift, Bias));
  Value *Scale =
      B.CreateBitCast(B.CreateShl(Exponent, FloatPrecision - 1), Float);
  return narrow(B.CreateFMul(ToFloat(resize(Leading, 32)), Scale));
}

Value *Rounder::toInteger(Value *X, Type *To, bool IsSigned) {
  if (To->getScalarSizeInBits() <= 64) {
    Value *Float = widen(X, B.getFloatTy());
    return IsSigned ? B.CreateFPToSI(Float, To) : B.CreateFPToUI(Float, To);
  }
  // Move what is too much for 32 bits from the exponent to a shift.
  Value *Bits = bitsOf(X);
  Value *Exponent = B.CreateAnd(B.CreateLShr(Bits, FractionBits), 0xff);
  Value *Shift = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Exponent,
                                         like(Bits, Bias + FractionBits));
  Value *Scaled = fromBits(B.CreateSub(Bits, B.CreateShl(Shift, FractionBits)));
  Value *Leading =
      toInteger(Scaled, shaped(X, B.getInt32Ty()), /*IsSigned=*/true);
  return B.CreateShl(B.CreateSExt(Leading, To), B.CreateZExt(Shift, To));
}

/// The product is exact in `double`. The sum is not, but Knuth's two-sum gives
/// its error, which is enough to round it to odd.
Value *Rounder::fusedMultiplyAdd(Value *X, Value *Y, Value *Z) {
  X = widen(X, B.getDoubleTy());
  Y = widen(Y, B.getDoubleTy());
  Z = widen(Z, B.getDoubleTy());
  Value *Product = B.CreateFMul(X, Y);
  Value *Sum = B.CreateFAdd(Product, Z);
  Value *SeenZ = B.CreateFSub(Sum, Product);
  Value *ProductError = B.CreateFSub(Product, B.CreateFSub(Sum, SeenZ));
  Value *Error = B.CreateFAdd(ProductError, B.CreateFSub(Z, SeenZ));

  Value *Bits = bitsOf(Sum);
  Value *IsTooLarge = B.CreateLShr(B.CreateXor(Bits, bitsOf(Error)), 63);
  Value *Odd = B.CreateOr(B.CreateSub(Bits, IsTooLarge), 1);
  Value *IsInexact = B.CreateFCmpONE(Error, ConstantFP::getZero(X->getType()));
  // Two roundings in one direction are as good as one.
  if (Mode)
    IsInexact = B.CreateSelect(isMode(RoundingMode::NearestTiesToEven),
                               IsInexact, like(IsInexact, 0));
  return narrow(
      B.CreateBitCast(B.CreateSelect(IsInexact, Odd, Bits), X->getType()));
}

} // namespace tessera
