//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Converts formats by arithmetic on their bits. The results are the same
/// whether or not the function flushes subnormal numbers.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Rearrange.h"
#include "compat/IR.h"
#include "compat/Intrinsics.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include <cmath>

using namespace llvm;

namespace tessera {
namespace {

/// The fields of a floating-point type.
struct Fields {
  explicit Fields(Element E)
      : Values(semanticsOf(E)), Bits(bitsOf(E)),
        Mantissa(APFloat::semanticsPrecision(Values) - 1),
        Bias(1 - APFloat::semanticsMinExponent(Values)),
        Sign(uint64_t(1) << (Bits - 1)),
        IsFNUZ(E == Element::E4M3FNUZ || E == Element::E5M2FNUZ) {}

  uint64_t largest() const {
    return APFloat::getLargest(Values).bitcastToAPInt().getZExtValue();
  }

  const fltSemantics &Values;
  unsigned Bits, Mantissa;
  int Bias;
  uint64_t Sign;
  /// NaN takes the place of minus zero.
  bool IsFNUZ;
};

Type *like(Value *V, Element E) {
  return V->getType()->getWithNewType(typeOf(E, V->getContext()));
}

Constant *powerOfTwo(Type *T, int Exponent) {
  return ConstantFP::get(T, std::ldexp(1.0, Exponent));
}

bool has(Builder &B, Capability C) {
  return Processor::of(*B.GetInsertBlock()->getParent()).has(C);
}

/// Whether \p V is a GPU's vector of whole pairs.
bool isInPairs(Builder &B, Value *V) {
  return V->getType()->isVectorTy() && lengthOf(V) % 2 == 0 &&
         has(B, Capability::Waves);
}

bool isOCP(Element E) { return E == Element::E4M3 || E == Element::E5M2; }

/// Whether AMD's v_cvt_pk converts \p V, of which it takes whole words of
/// codes.
bool isForPacking(Builder &B, Value *V, Element Format) {
  return bitsOf(Format) == 8 && isInPairs(B, V) && lengthOf(V) % 4 == 0 &&
         has(B, isOCP(Format) ? Capability::PacksOCP : Capability::PacksFNUZ);
}

/// Bytes as words, where they make whole ones, so that the back end does not
/// handle them one by one.
Value *asWords(Builder &B, Value *Vector) {
  unsigned Bits = Vector->getType()->getPrimitiveSizeInBits();
  return Bits % 32
             ? Vector
             : B.CreateBitCast(Vector,
                               FixedVectorType::get(B.getInt32Ty(), Bits / 32));
}

/// \p Pattern in each \p Width bits of the type of \p Words.
Constant *inEach(Value *Words, unsigned Width, uint64_t Pattern) {
  return ConstantInt::get(
      Words->getType(), APInt::getSplat(Words->getType()->getScalarSizeInBits(),
                                        APInt(Width, Pattern)));
}

Value *decodeToFloat(Builder &B, Value *Codes, Element From) {
  Fields F(From), Wide(Element::F32);
  if (isForPacking(B, Codes, From)) {
    Intrinsic::ID ID = F.Mantissa == 3 ? Intrinsic::amdgcn_cvt_pk_f32_fp8
                                       : Intrinsic::amdgcn_cvt_pk_f32_bf8;
    SmallVector<Value *> Pairs;
    for (Value *Word : toRegisters(B, Codes, B.getInt32Ty()))
      for (bool IsUpper : {false, true})
        Pairs.push_back(
            compat::callIntrinsic(B, ID, {Word, B.getInt1(IsUpper)}));
    return join(B, Pairs);
  }
  Type *Float = like(Codes, Element::F32), *Int = like(Codes, Element::I32);
  auto Number = [&](uint64_t N) { return ConstantInt::get(Int, N); };
  Value *Code = B.CreateZExt(Codes, Int);
  Value *Magnitude = B.CreateAnd(Code, F.Sign - 1);
  // A subnormal number that is read as a normal one has a one too many.
  Value *Normal = B.CreateBitCast(
      B.CreateAdd(B.CreateShl(Magnitude, Wide.Mantissa - F.Mantissa),
                  Number(uint64_t(Wide.Bias - F.Bias) << Wide.Mantissa)),
      Float);
  Value *Bits = B.CreateBitCast(
      B.CreateMinNum(Normal, B.CreateFSub(B.CreateFAdd(Normal, Normal),
                                          powerOfTwo(Float, 1 - F.Bias))),
      Int);
  Constant *NaN = ConstantFP::getQNaN(Float);
  if (F.IsFNUZ)
    Bits = B.CreateSelect(B.CreateICmpEQ(Code, Number(F.Sign)),
                          B.CreateBitCast(NaN, Int), Bits);
  else if (F.largest() != F.Sign - 1)
    Bits = B.CreateSelect(B.CreateICmpUGT(Magnitude, Number(F.largest())),
                          B.CreateBitCast(NaN, Int), Bits);
  if (From == Element::E5M2)
    Bits = B.CreateSelect(B.CreateICmpEQ(Magnitude, Number(F.largest() + 1)),
                          B.CreateBitCast(ConstantFP::getInfinity(Float), Int),
                          Bits);
  return B.CreateBitCast(B.CreateOr(Bits, B.CreateShl(B.CreateAnd(Code, F.Sign),
                                                      Wide.Bits - F.Bits)),
                         Float);
}

/// The bytes \p First and the next of \p Word as two i16, each with its sign,
/// and then moved up by \p Shift bits. The bits below them are not zeros.
Value *widenTwoBytes(Builder &B, Value *Word, unsigned First, unsigned Shift) {
  // In a selector of prmt, 8 asks for a byte's sign. In one of v_perm, 12 is
  // zero.
  if (has(B, Capability::Shuffle))
    return B.CreateShl(compat::callIntrinsic(
                           B, Intrinsic::nvvm_prmt,
                           {Word, Word, B.getInt32(0x9180 + First * 0x1111)}),
                       Shift);
  Value *High = compat::callIntrinsic(
      B, Intrinsic::amdgcn_perm,
      {Word, Word, B.getInt32(0x010c000c + First * 0x01000100)});
  High = B.CreateBitCast(High, FixedVectorType::get(B.getInt16Ty(), 2));
  return B.CreateBitCast(B.CreateAShr(High, 8 - Shift), B.getInt32Ty());
}

/// Two at a time; null if that cannot be done. With its bits in the places of
/// an f16's, a number differs from that by a power of two.
Value *decodeToHalves(Builder &B, Value *Codes, Element From) {
  Fields F(From), Half(Element::F16);
  if (F.IsFNUZ || !isInPairs(B, Codes) || lengthOf(Codes) % 4 ||
      !(has(B, Capability::Shuffle) || has(B, Capability::ExchangeInQuads)))
    return nullptr;
  Type *Halves = like(Codes, Element::F16);
  if (From == Element::E5M2)
    return B.CreateBitCast(
        B.CreateShuffleVector(Constant::getNullValue(Codes->getType()), Codes,
                              createInterleaveMask(lengthOf(Codes), 2)),
        Halves);
  if (From == Element::E4M3 && has(B, Capability::ConvertsBytes)) {
    SmallVector<Value *> Pairs = toRegisters(B, Codes, B.getInt16Ty());
    for (Value *&Pair : Pairs)
      Pair =
          compat::callIntrinsic(B, Intrinsic::nvvm_e4m3x2_to_f16x2_rn, {Pair});
    return fromRegisters(B, Pairs, B.getHalfTy());
  }
  if (has(B, Capability::FlushesHalvesWithFloats) &&
      B.GetInsertBlock()->getParent()->getDenormalMode(APFloat::IEEEsingle()) !=
          DenormalMode::getIEEE())
    return nullptr;

  unsigned Low = Half.Mantissa - F.Mantissa, Spare = 8 - F.Bits;
  SmallVector<Value *> Pairs;
  for (Value *Word : toRegisters(B, Codes, B.getInt32Ty())) {
    Word = B.CreateShl(Word, Spare);
    for (unsigned First : {0, 2})
      Pairs.push_back(
          B.CreateAnd(widenTwoBytes(B, Word, First, Low - Spare),
                      inEach(Word, 16, Half.Sign | (F.Sign - 1) << Low)));
  }
  Value *Small = fromRegisters(B, Pairs, B.getHalfTy());
  double Factor = std::ldexp(1.0, Half.Bias - F.Bias);
  Value *Exact = B.CreateFMul(Small, ConstantFP::get(Halves, Factor));
  if (From != Element::E4M3)
    return Exact;
  // NaN has become 480, which alone overflows when it is multiplied by 140.
  Value *Large = B.CreateFMul(Small, ConstantFP::get(Halves, 140 * Factor));
  return compat::createFMA(B, Large, Constant::getNullValue(Halves), Exact);
}

Value *decode(Builder &B, Value *Codes, Element From, Element To) {
  if (From == Element::S4) {
    Value *Words = Codes->getType()->isVectorTy() ? asWords(B, Codes) : Codes;
    Value *Signs = B.CreateMul(B.CreateAnd(Words, inEach(Words, 8, 0x08)),
                               ConstantInt::get(Words->getType(), 0xf0 / 0x08));
    Codes = B.CreateBitCast(B.CreateOr(Words, Signs), Codes->getType());
  }
  if (isInteger(From))
    return castElements(B, Codes, Element::S8, To);
  if (To == Element::F16)
    if (Value *Halves = decodeToHalves(B, Codes, From))
      return Halves;
  Value *Floats = decodeToFloat(B, Codes, From);
  if (To != Element::BF16)
    return castElements(B, Floats, Element::F32, To);
  // Nothing needs rounding.
  Value *Upper =
      B.CreateLShr(B.CreateBitCast(Floats, like(Codes, Element::I32)), 16);
  return B.CreateBitCast(B.CreateTrunc(Upper, like(Codes, Element::U16)),
                         like(Codes, To));
}

Value *encodeInteger(Builder &B, Value *Reals, Element To) {
  Type *Real = Reals->getType();
  double Least = isUnsigned(To) ? 0 : -8;
  Value *Clamped =
      B.CreateMinNum(B.CreateMaxNum(Reals, ConstantFP::get(Real, Least)),
                     ConstantFP::get(Real, Least + 15));
  Clamped = B.CreateSelect(B.CreateFCmpUNO(Reals, Reals),
                           Constant::getNullValue(Real), Clamped);
  Value *Whole =
      B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::roundeven, Clamped),
                     like(Reals, Element::I32));
  return B.CreateTrunc(B.CreateAnd(Whole, 0xf), like(Reals, To));
}

Value *encodeInPairs(Builder &B, Value *Floats, Element To) {
  SmallVector<Value *> Pairs;
  for (unsigned I = 0; I != lengthOf(Floats); I += 2)
    Pairs.push_back(compat::callIntrinsic(
        B,
        To == Element::E4M3 ? Intrinsic::nvvm_ff_to_e4m3x2_rn
                            : Intrinsic::nvvm_ff_to_e5m2x2_rn,
        {B.CreateExtractElement(Floats, I + 1),
         B.CreateExtractElement(Floats, I)}));
  return fromRegisters(B, Pairs, B.getInt8Ty());
}

/// The instruction does not saturate by itself.
Value *encodeInWords(Builder &B, Value *Floats, Element To) {
  Constant *Most =
      ConstantFP::get(Floats->getType(),
                      APFloat::getLargest(semanticsOf(To)).convertToDouble());
  Value *IsBeyond =
      B.CreateFCmpOGT(B.CreateUnaryIntrinsic(Intrinsic::fabs, Floats), Most);
  Floats = B.CreateSelect(IsBeyond, B.CreateCopySign(Most, Floats), Floats);
  Intrinsic::ID ID = Fields(To).Mantissa == 3
                         ? Intrinsic::amdgcn_cvt_pk_fp8_f32
                         : Intrinsic::amdgcn_cvt_pk_bf8_f32;
  SmallVector<Value *> Words(lengthOf(Floats) / 4, B.getInt32(0));
  for (unsigned I = 0; I != lengthOf(Floats); I += 2)
    Words[I / 4] = compat::callIntrinsic(B, ID,
                                         {B.CreateExtractElement(Floats, I),
                                          B.CreateExtractElement(Floats, I + 1),
                                          Words[I / 4], B.getInt1(I % 4)});
  return fromRegisters(B, Words, B.getInt8Ty());
}

/// \p Reals has the type \p From, which is f32 or f64.
Value *encode(Builder &B, Value *Reals, Element From, Element To) {
  if (isInteger(To))
    return encodeInteger(B, Reals, To);
  if (From == Element::F32 && isOCP(To) && isInPairs(B, Reals) &&
      has(B, Capability::ConvertsBytes))
    return encodeInPairs(B, Reals, To);
  if (From == Element::F32 && isForPacking(B, Reals, To))
    return encodeInWords(B, Reals, To);

  Fields F(To), Wide(From);
  Type *Real = Reals->getType(),
       *Int = Real->getWithNewType(B.getIntNTy(Wide.Bits));
  auto Number = [&](uint64_t N) { return ConstantInt::get(Int, N); };
  unsigned Dropped = Wide.Mantissa - F.Mantissa;
  uint64_t Rebias = uint64_t(Wide.Bias - F.Bias) << Wide.Mantissa;
  Value *Bits = B.CreateBitCast(Reals, Int);
  Value *Given = B.CreateAnd(Bits, Wide.Sign - 1);
  Value *Magnitude = B.CreateBinaryIntrinsic(
      Intrinsic::umin, Given, Number((F.largest() << Dropped) + Rebias));

  Value *IsOdd = B.CreateAnd(B.CreateLShr(Magnitude, Dropped), 1);
  Value *Normal =
      B.CreateLShr(B.CreateAdd(B.CreateAdd(Magnitude, IsOdd),
                               Number((uint64_t(1) << (Dropped - 1)) - 1)),
                   Dropped);
  Normal = B.CreateSub(Normal, Number(Rebias >> Dropped));
  // The last bit of this number is the least subnormal one, so a sum rounds.
  Constant *Anchor = powerOfTwo(Real, 1 - F.Bias + static_cast<int>(Dropped));
  Value *Subnormal = B.CreateSub(
      B.CreateBitCast(B.CreateFAdd(B.CreateBitCast(Magnitude, Real), Anchor),
                      Int),
      B.CreateBitCast(Anchor, Int));
  Value *Code = B.CreateSelect(
      B.CreateICmpULT(Magnitude,
                      B.CreateBitCast(powerOfTwo(Real, 1 - F.Bias), Int)),
      Subnormal, Normal);

  Value *Signed = B.CreateOr(
      Code, B.CreateAnd(B.CreateLShr(Bits, Wide.Bits - F.Bits), F.Sign));
  if (F.IsFNUZ)
    Signed = B.CreateSelect(B.CreateIsNull(Code), Code, Signed);
  return B.CreateTrunc(
      B.CreateSelect(B.CreateICmpUGT(Given, Number(Wide.largest() + 1)),
                     Number(F.IsFNUZ ? F.Sign : F.Sign - 1), Signed),
      like(Reals, To));
}

} // namespace

Value *convertFormat(Builder &B, Value *V, Element From, Element To) {
  if (From == To)
    return V;
  if (!isFormat(To))
    return decode(B, V, From, To);
  // An int that a float rounds is far beyond every format.
  Element Through = From == Element::F64 ? From : Element::F32;
  return encode(B, castElements(B, V, From, Through), Through, To);
}

Value *spread(Builder &B, Value *Packed, Element Type) {
  if (bitsOf(Type) != 4)
    return Packed;
  Value *Words = asWords(B, Packed);
  auto LowHalves = [&](Value *Of) {
    return B.CreateBitCast(B.CreateAnd(Of, inEach(Words, 8, 0xf)),
                           Packed->getType());
  };
  Value *Even = LowHalves(Words);
  return B.CreateShuffleVector(Even, LowHalves(B.CreateLShr(Words, 4)),
                               createInterleaveMask(lengthOf(Packed), 2));
}

Value *pack(Builder &B, Value *Spread, Element Type) {
  if (bitsOf(Type) != 4)
    return Spread;
  unsigned Length = lengthOf(Spread) / 2;
  Value *Even = pick(B, Spread, createStrideMask(0, 2, Length)),
        *Odd = pick(B, Spread, createStrideMask(1, 2, Length));
  Value *High = B.CreateShl(asWords(B, Odd), 4);
  return B.CreateBitCast(B.CreateOr(asWords(B, Even), High), Even->getType());
}

Value *relayoutPacked(Wave &W, const Distributed &From, const Layout &To,
                      Element Type) {
  if (From.Where.Elements == To.Elements && From.Where.LaneBits == To.LaneBits)
    return From.Vector;
  if (bitsOf(Type) == 4 && From.Where.hasPairs() && To.hasPairs())
    return relayout(W, {From.Where.ofPairs(), From.Vector}, To.ofPairs());
  return pack(
      W.B, relayout(W, {From.Where, spread(W.B, From.Vector, Type)}, To), Type);
}

} // namespace tessera
