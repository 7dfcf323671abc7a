//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses the instruction for a word, and splits words for it.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Product/Panels/Words.h"
#include "Lower/Matrix/Emit/Shuffles.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// \p Words as a vector of \p Element, in as many bits.
Value *reinterpret(Builder &B, Value *Words, Type *Element) {
  auto *T = cast<VectorType>(Words->getType());
  ElementCount Count = T->getElementCount()
                           .multiplyCoefficientBy(T->getScalarSizeInBits())
                           .divideCoefficientBy(Element->getScalarSizeInBits());
  return B.CreateBitCast(Words, VectorType::get(Element, Count));
}

/// Widens to \p To one of the elements of type \p From that each position of
/// that size holds.
Value *extract(Builder &B, const WordMultiplier &W, Value *Words, Element From,
               Type *To, unsigned Part) {
  unsigned Bits = bitsOf(carrierOf(From)), Room = To->getScalarSizeInBits();
  Value *V = reinterpret(B, Words, B.getIntNTy(Room));
  Type *T = V->getType();
  unsigned Low = B.GetInsertBlock()->getDataLayout().isLittleEndian()
                     ? Part * Bits
                     : Room - (Part + 1) * Bits;
  if (From == Element::F16) {
    V = W.widen(
        B, B.CreateTrunc(B.CreateLShr(V, Low), T->getWithNewBitWidth(Bits)));
  } else if (From == Element::BF16) {
    V = B.CreateShl(B.CreateLShr(V, Low), Bits);
  } else {
    V = B.CreateShl(V, Room - Bits - Low);
    V = isUnsigned(From) ? B.CreateLShr(V, Room - Bits)
                         : B.CreateAShr(V, Room - Bits);
    if (To->isFloatTy())
      V = B.CreateSIToFP(V, T->getWithNewType(To));
  }
  return B.CreateBitCast(V, Words->getType());
}

/// Takes an integer of type \p From out of each word, by way of 16 bits.
Value *extractNarrow(Builder &B, const WordMultiplier &W, Value *Words,
                     unsigned Part) {
  Element From = W.Op.A;
  Value *Halves = reinterpret(B, Words, B.getInt16Ty());
  Halves = B.CreateIntrinsic(Intrinsic::vector_deinterleave2,
                             {Halves->getType()}, {Halves});
  if (bitsOf(From) == 16)
    return B.CreateIntCast(B.CreateExtractValue(Halves, Part), Words->getType(),
                           !isUnsigned(From));
  return B.CreateSExt(extract(B, W, B.CreateExtractValue(Halves, Part / 2),
                              From, B.getInt16Ty(), Part % 2),
                      Words->getType());
}

/// The work that fitting the operands to \p W adds, in no particular unit.
unsigned penalty(const WordMultiplier &W) {
  return W.Mul.IsABiased + 2 * W.Parts;
}

std::optional<WordMultiplier> withDot(WordMultiplier W,
                                      const DotInstruction &Dot, bool IsSwapped,
                                      const VectorUnit &Unit) {
  Element A = IsSwapped ? Dot.B : Dot.A, B = IsSwapped ? Dot.A : Dot.B;
  bool Widens = bitsOf(W.Op.B) == 8 && A == Element::S16 && B == A;
  if (B != W.Op.B && !Widens)
    return std::nullopt;
  W.Mul.use(Dot, IsSwapped, Unit);
  W.Parts = Widens ? 2 : 1;
  // Four bits are the same number in a byte of either sign.
  W.Mul.IsABiased = !Widens && A != W.Op.A && W.Op.A != Element::U4;
  return W;
}

} // namespace

WordMultiplier WordMultiplier::choose(PanelOp Op, const VectorUnit &Unit,
                                      LLVMContext &Context) {
  WordMultiplier Best{Op, {}, Op.depth()};
  Multiplier &Mul = Best.Mul;
  Mul.Operand = Mul.Sum = typeOf(Op.isScaled() ? Element::I32 : Op.C, Context);
  Mul.Width = std::min(Unit.width(Mul.Sum), Op.panelRows());
  Mul.IsFused = Unit.HasFMA && Mul.Sum->isFloatingPointTy();

  const WordMultiplier Plain = Best;
  for (const DotInstruction *Dot : Unit.Dots)
    for (bool IsSwapped : {false, true})
      if (auto W = withDot(Plain, *Dot, IsSwapped, Unit))
        if (!Mul.Dot || penalty(*W) < penalty(Best))
          Best = *W;
  if (Op.A == Element::U4 && Best.Parts == 2 && Unit.BytePairs) {
    Best.Pairs = Unit.BytePairs;
    Best.Parts = 1;
  }
  Best.IsWidening =
      Unit.HasWideningMultiply && !Mul.Dot && Best.splitsB() && isInteger(Op.B);
  if (Unit.IndexesElements)
    Best.Broadcast = ElementOfRegister;
  else if (Unit.IsScalable && !Unit.TakesScalars)
    Best.Broadcast = SplatOfInteger;
  Best.ConvertsHalves = Unit.ConvertsHalves;
  return Best;
}

int WordMultiplier::excessOfA() const {
  int Half = isInteger(Op.A) && Op.depth() > 1 ? 1 << (bitsOf(Op.A) - 1) : 0;
  int Flipped = !Mul.IsABiased ? 0 : isUnsigned(Op.A) ? -Half : Half;
  return Flipped + (Op.isScaled() ? Half : 0);
}

Value *WordMultiplier::partOfA(Builder &B, Value *Words, unsigned Part) const {
  if (IsWidening)
    return extractNarrow(B, *this, Words, Part);
  if (Parts > 1)
    return extract(B, *this, Words, Op.A, Mul.Operand, Part);
  if (!Mul.IsABiased)
    return Words;
  return B.CreateXor(Words,
                     APInt::getSplat(32, APInt::getSignMask(bitsOf(Op.A))));
}

Value *WordMultiplier::partOfB(Builder &B, Value *Words, unsigned Part) const {
  return splitsB() ? extract(B, *this, Words, Op.B, Mul.Operand, Part) : Words;
}

Value *WordMultiplier::broadcast(Builder &B, Value *Address,
                                 VectorType *T) const {
  ElementCount Count = T->getElementCount();
  auto Load = [&](Type *Part) {
    return B.CreateAlignedLoad(Part, Address, Align(bitsOf(Op.B) / 8));
  };
  if (IsWidening)
    return B.CreateIntCast(B.CreateVectorSplat(Count, Load(B.getInt16Ty())), T,
                           Op.B != Element::U16);
  if (Broadcast == Splat)
    return B.CreateVectorSplat(Count, Load(T->getElementType()));
  if (Broadcast == SplatOfInteger)
    return B.CreateBitCast(
        B.CreateVectorSplat(Count, Load(B.getIntNTy(8 * Op.wordBytes()))), T);
  Type *Float = Op.wordBytes() == 4 ? B.getFloatTy() : B.getDoubleTy();
  Value *First =
      B.CreateInsertElement(T->getWithNewType(Float), Load(Float), uint64_t(0));
  return B.CreateShuffleVector(B.CreateBitCast(fence(B, First), T),
                               SmallVector<int>(Count.getFixedValue(), 0));
}

Value *WordMultiplier::widen(Builder &B, Value *Bits) const {
  Value *Halves = reinterpret(B, Bits, B.getHalfTy());
  return ConvertsHalves ? convert(B, Halves, B.getFloatTy())
                        : widenHalves(B, Halves);
}

Value *WordMultiplier::multiplyAdd(Builder &B, Value *Sums, Value *X,
                                   Value *Y) const {
  Type *Operand = Pairs ? B.getInt8Ty() : Mul.Operand;
  X = reinterpret(B, X, Operand);
  Y = reinterpret(B, Y, Operand);
  if (!Pairs)
    return Mul.multiplyAdd(B, Sums, X, Y);
  return B.CreateAdd(
      Sums, B.CreateIntrinsic(
                Sums->getType(),
                Pairs->Intrinsics[Log2_32(Mul.Width / Mul.MinWidth)], {X, Y}));
}

Value *WordMultiplier::begin(Value *Initial) const {
  return Pairs ? Constant::getNullValue(
                     FixedVectorType::get(Mul.Operand, 2 * Mul.Width))
               : Initial;
}

Value *WordMultiplier::end(Builder &B, Value *Sums, Value *Initial) const {
  return Pairs ? Mul.multiplyAdd(B, Initial, Sums,
                                 ConstantInt::get(Sums->getType(), 1))
               : Sums;
}

} // namespace tessera::matrix
