//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Widens integer weights, with a scale and a zero point for each group.
///
/// Interleaved weights take the method of Marlin (Frantar et al., 2024). The
/// two halves of a word hold neighbouring weights, so one mask leaves each in
/// the mantissa of a 16-bit float whose last bit is worth 1. A subtraction of
/// pairs then takes away both that float's leading one and the zero point.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Narrow.h"
#include "Lower/Wmma/Rearrange.h"
#include "compat/IR.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tessera {

/// \p Zeros as floats, clamped to the range of the weights.
static Value *zeroPoints(Builder &B, const WmmaOp &Op, Value *Zeros) {
  Element Weights = Op.Fragments[1].Type;
  auto Limit = [&](Intrinsic::ID How, int Bound) {
    Zeros = B.CreateBinaryIntrinsic(
        How, Zeros, ConstantInt::getSigned(Zeros->getType(), Bound));
  };
  if (Weights == Element::U4)
    Limit(Intrinsic::umin, 15);
  if (Weights == Element::S4) {
    Limit(Intrinsic::smin, 7);
    Limit(Intrinsic::smax, -8);
  }
  return castElements(B, Zeros, Op.Fragments[3].Type, Element::F32);
}

// The difference and the product are exact, so this rounds once.
Value *dequantize(Builder &B, const WmmaOp &Op, Value *Weight, Value *Scale,
                  Value *Zero) {
  Element To = Op.Fragments[0].Type;
  Value *Whole = castElements(B, Weight, Op.Fragments[1].Type, Element::F32);
  Whole = B.CreateFSub(Whole, zeroPoints(B, Op, Zero));
  return castElements(
      B, B.CreateFMul(Whole, castElements(B, Scale, To, Element::F32)),
      Element::F32, To);
}

/// `Word & Mask | Bits`. An instruction has room for one constant, so ptxas
/// would make two of it.
static Value *replaceOutside(Wave &W, Value *Word, Value *Mask, Value *Bits) {
  Builder &B = W.B;
  if (!W.Target.has(Capability::Shuffle))
    return B.CreateOr(B.CreateAnd(Word, Mask), Bits);
  return callAssembly(B, "lop3.b32 $0, $1, $2, $3, 0xea;", "=r,r,r,r",
                      {Word, Mask, Bits});
}

/// \p Where is the layout of the result, and \p Groups gives the index of each
/// of its elements' scales.
static Value *dequantizePairs(Wave &W, const WmmaOp &Op, CallInst &Call,
                              const Layout &Where, ArrayRef<int> Groups) {
  Builder &B = W.B;
  const Fragment &Weights = Op.Fragments[1];
  Element To = Op.Fragments[0].Type;
  unsigned Bits = bitsOf(Weights.Type),
           Precision = APFloat::semanticsPrecision(semanticsOf(To));
  // A signed weight is an unsigned one, less this.
  unsigned Bias = isUnsigned(Weights.Type) ? 0 : 1U << (Bits - 1),
           Lead = 1U << (Precision - 1);
  auto InBoth = [&](uint64_t Half) { return B.getInt32(Half * 0x10001); };
  Type *Pair = FixedVectorType::get(typeOf(To, B.getContext()), 2);
  Value *LeadBits =
      B.CreateBitCast(ConstantFP::get(Pair, Lead), B.getInt32Ty());

  Layout Held = W.Target.layoutOf(Weights);
  SmallVector<Value *> Words =
      toRegisters(B, Call.getArgOperand(0), B.getInt32Ty());
  if (Bias)
    for (Value *&Word : Words)
      Word =
          B.CreateXor(Word, B.getInt(APInt::getSplat(32, APInt(Bits, Bias))));
  Value *Zeros = zeroPoints(B, Op, Call.getArgOperand(2));
  // Where the mantissa has room, a weight in the upper half of a byte stays.
  unsigned Reach = Precision > 8 ? 8 : Bits;
  auto OffsetsFor = [&](unsigned Shift) {
    Value *Offsets = B.CreateFSub(
        ConstantFP::get(Zeros->getType(), -double((Lead >> Shift) + Bias)),
        Zeros);
    return castElements(B, Offsets, Element::F32, To);
  };
  Value *Offsets[] = {OffsetsFor(0), OffsetsFor(4)};

  SmallVector<Value *> Pairs;
  for (unsigned I = 0; I != Where.size(); I += 2) {
    unsigned Place = Held.indexOf(Where.Elements[I]) * Bits,
             Shift = Place % Reach;
    Value *Word = B.CreateLShr(Words[Place / 32], Place % 32 - Shift);
    Value *Mask = InBoth(maskTrailingOnes<unsigned>(Bits) << Shift);
    Value *Raised =
        B.CreateBitCast(replaceOutside(W, Word, Mask, LeadBits), Pair);
    ArrayRef<int> Own = Groups.slice(I, 2);
    Value *Offset = pick(B, Offsets[Shift != 0], Own);
    Value *Whole =
        Shift ? compat::createFMA(B, Raised,
                                  ConstantFP::get(Pair, 1.0 / (1U << Shift)),
                                  Offset)
              : B.CreateFAdd(Raised, Offset);
    Pairs.push_back(B.CreateFMul(Whole, pick(B, Call.getArgOperand(1), Own)));
  }
  return fromRegisters(B, Pairs, Pair->getScalarType());
}

Value *lowerDequantize(Wave &W, const WmmaOp &Op, CallInst &Call) {
  Builder &B = W.B;
  const Fragment &To = Op.Fragments[0], &Weights = Op.Fragments[1],
                 &Scales = Op.Fragments[2];
  Layout Where = W.Target.layoutOf(To), OfScales = W.Target.layoutOf(Scales);
  // No lane bit reaches beyond 16 along K, so none selects a group.
  auto Groups = map_to_vector(Where.Elements, [&](Coord E) {
    (To.isRight() ? E.Row : E.Col) /= Scales.Block;
    return OfScales.indexOf(E);
  });
  if (Weights.IsInterleaved &&
      (To.Type == Element::F16 ||
       (bitsOf(Weights.Type) == 4 && W.Target.has(Capability::PairsBFloats))))
    return dequantizePairs(W, Op, Call, Where, Groups);
  Value *Moved = relayout(W,
                          {W.Target.layoutOf(Weights),
                           spread(B, Call.getArgOperand(0), Weights.Type)},
                          Where);
  Value *Scale = pick(B, Call.getArgOperand(1), Groups);
  return dequantize(B, Op, Moved, Scale,
                    pick(B, Call.getArgOperand(2), Groups));
}

} // namespace tessera
