//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Passes operands in the form that each family of intrinsics wants.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Instructions.h"
#include "Lower/Wmma/Convergence.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace tessera {

static Value *issueMMA(Builder &B, const MatrixInstruction &I,
                       const InstructionOperands &O) {
  std::string Name(I.Intrinsic);
  if (O.Saturate)
    Name += ".satfinite";
  if (isInteger(I.Input))
    Name += ("." + nameOf(O.TypeA)).str();
  if (O.TypeB != O.TypeA)
    Name += ("." + nameOf(O.TypeB)).str();
  return callOnRegisters(B, intrinsic(B, Name), {O.A, O.B, O.C},
                         O.C->getType()->getScalarType());
}

static Value *issueMFMA(Builder &B, const MatrixInstruction &I,
                        const InstructionOperands &O) {
  Function *Callee = intrinsic(B, I.Intrinsic);
  Type *Input = Callee->getArg(0)->getType();
  Value *NoModifier = B.getInt32(0);
  return callWaveWide(B, Callee,
                      {B.CreateBitCast(O.A, Input), B.CreateBitCast(O.B, Input),
                       O.C, NoModifier, NoModifier, NoModifier});
}

/// The WMMA intrinsics take bfloat as i16, and bytes as words.
static Value *asWMMAOperand(Builder &B, Value *Vector) {
  Type *T = Vector->getType();
  if (T->getScalarType()->isBFloatTy())
    T = T->getWithNewType(B.getInt16Ty());
  else if (T->isIntOrIntVectorTy(8))
    T = lengthOf(Vector) == 4
            ? static_cast<Type *>(B.getInt32Ty())
            : FixedVectorType::get(B.getInt32Ty(), lengthOf(Vector) / 4);
  return B.CreateBitCast(Vector, T);
}

static Value *issueWMMA(Builder &B, const MatrixInstruction &I,
                        const InstructionOperands &O) {
  Value *Left = asWMMAOperand(B, O.A), *Right = asWMMAOperand(B, O.B),
        *Sum = asWMMAOperand(B, O.C);
  unsigned Length = lengthOf(Sum);
  bool IsNarrow = bitsOf(I.Sum) == 16;
  bool IsSpread = IsNarrow && I.Style == Encoding::WMMAHalfRegisters;
  // packHalfAccumulators looks for this shuffle, so it must not be folded.
  if (IsSpread)
    Sum = B.Insert(new ShuffleVectorInst(Sum, createInterleaveMask(Length, 2)));

  SmallVector<Value *> Arguments{Left, Right, Sum};
  if (isInteger(I.Input))
    Arguments = {B.getInt1(!isUnsigned(O.TypeA)),
                 Left,
                 B.getInt1(!isUnsigned(O.TypeB)),
                 Right,
                 Sum,
                 B.getInt1(O.Saturate)};
  else if (IsNarrow)
    Arguments.push_back(/*High=*/B.getFalse());
  requestHolds(*B.GetInsertBlock()->getParent());
  Sum = callWaveWide(
      B, intrinsic(B, I.Intrinsic, {Sum->getType(), Left->getType()}),
      Arguments);

  if (IsSpread)
    Sum = B.CreateShuffleVector(Sum, createStrideMask(0, 2, Length));
  return B.CreateBitCast(Sum, O.C->getType());
}

Value *issue(Builder &B, const MatrixInstruction &I,
             const InstructionOperands &Operands) {
  if (I.Style == Encoding::MMA)
    return issueMMA(B, I, Operands);
  return I.Style == Encoding::MFMA ? issueMFMA(B, I, Operands)
                                   : issueWMMA(B, I, Operands);
}

} // namespace tessera
