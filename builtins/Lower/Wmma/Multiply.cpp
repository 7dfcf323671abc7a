//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses how to multiply fragments, and makes up for what the instruction
/// lacks: unsigned operands, saturation, or a known accumulator layout.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Multiply.h"
#include "Lower/Wmma/Formats.h"
#include "Lower/Wmma/Narrow.h"
#include "Lower/Wmma/Opaque.h"
#include "Lower/Wmma/Rearrange.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera {

Product Product::fromZero(Builder &IRB, Element Sum) const {
  Type *Zeros =
      C.Vector->getType()->getWithNewType(typeOf(Sum, IRB.getContext()));
  return {A,
          B,
          {{FragmentUse::Accumulator, C.Kind.Size, Sum},
           Constant::getNullValue(Zeros)},
          Sum};
}

Product productOf(const WmmaOp &Op, CallInst &Call) {
  auto At = [&](unsigned I) {
    return Operand{Op.Fragments[I + 1], Call.getArgOperand(I)};
  };
  return {At(0), At(1), At(2), Op.Fragments[0].Type};
}

Value *multiplySaturating(Builder &B, const Product &P,
                          function_ref<Value *(const Product &)> Multiply) {
  // 128 products of bytes cannot overflow, so only the last sum can.
  if (isInteger(P.Result))
    return B.CreateBinaryIntrinsic(Intrinsic::sadd_sat, P.C.Vector,
                                   Multiply(P.fromZero(B, P.Result)));
  // As nvcuda::wmma has it: infinity becomes the largest number, and NaN zero.
  Value *Sum = Multiply(P);
  Type *T = Sum->getType();
  for (bool Negative : {false, true}) {
    Constant *Limit = ConstantFP::get(
        T,
        APFloat::getLargest(T->getScalarType()->getFltSemantics(), Negative));
    Sum = B.CreateSelect(Negative ? B.CreateFCmpOLT(Sum, Limit)
                                  : B.CreateFCmpOGT(Sum, Limit),
                         Limit, Sum);
  }
  return B.CreateSelect(B.CreateFCmpUNO(Sum, Sum), Constant::getNullValue(T),
                        Sum);
}

namespace {

class Multiplier {
public:
  Multiplier(Wave &W, const CallInst &Call, StringSet<> &Warned)
      : W(W), B(W.B), Call(Call), Warned(Warned) {}

  /// \p Scales are A's and B's, if there are any.
  Value *multiplyNarrow(Product P, ArrayRef<Operand> Scales = {}) {
    NarrowPlan Plan(W.Target, P.A.Kind, P.B.Kind,
                    Scales.empty() ? 0 : Scales[0].Kind.Block);
    auto Move = [&](const Operand &O, const Layout &To) {
      return relayoutPacked(W, {W.Target.layoutOf(O.Kind), O.Vector},
                            O.Kind.isRight() ? To.transposed() : To,
                            O.Kind.Type);
    };
    P.A.Vector = Move(P.A, Plan.Left.Factor);
    P.B.Vector = Move(P.B, Plan.Right.Factor);
    Value *Left = Scales.empty() ? nullptr : Move(Scales[0], Plan.Left.Scales);
    Value *Right =
        Scales.empty() ? nullptr : Move(Scales[1], Plan.Right.Scales);
    return Plan.build(W, P, Left, Right, [&](const Product &Plain) {
      return multiplyKnown(Plain);
    });
  }

  Value *multiply(const Product &P) {
    if (P.isNarrow())
      return multiplyNarrow(P);
    if (W.Target.opaqueTile(P.A.Kind))
      return P.A.Kind.Type == P.B.Kind.Type ? multiplyOpaque(W, P)
                                            : multiplyAsSigned(P);
    if (!W.Target.opaqueTile(P.C.Kind))
      return multiplyKnown(P);
    // wmma.* holds this accumulator, but has no instruction for the operands.
    Product Alone = P.fromZero(B, Element::F32);
    Value *Terms = toOpaque(W, Alone.C.Kind, multiplyKnown(Alone));
    Value *Sum = B.CreateFAdd(
        castElements(B, P.C.Vector, P.C.Kind.Type, Element::F32), Terms);
    return castElements(B, Sum, Element::F32, P.Result);
  }

  Value *saturate(const Product &P) {
    if (isInteger(P.Result) && !P.isNarrow() &&
        !W.Target.opaqueTile(P.C.Kind)) {
      // Over several steps, the instruction would clamp partial sums too.
      std::optional<UnitPlan> Plan = planOnUnit(W.Target, P);
      if (Plan && Plan->Way.steps() == 1 && Plan->Instruction->canSaturate())
        return multiplyOnUnit(W, *Plan, P, /*Saturate=*/true);
    }
    return multiplySaturating(B, P, [&](Product Part) {
      // Keep partial sums from overflowing in half, where layouts allow a cast.
      if (W.Target.opaqueTile(P.C.Kind))
        return multiply(Part);
      Part.Result = sumTypeOf(P.Result);
      return castElements(B, multiply(Part), Part.Result, P.Result);
    });
  }

  Value *multiplyKnown(const Product &P) {
    if (std::optional<UnitPlan> Plan = planOnUnit(W.Target, P))
      return multiplyOnUnit(W, *Plan, P, /*Saturate=*/false);
    Product Signed = P;
    Signed.A.Kind.Type = Signed.B.Kind.Type = Element::S8;
    if (isInteger(P.Result) && planOnUnit(W.Target, Signed))
      return multiplyAsSigned(P);
    warnOfFallback(P.A.Kind.Type);
    return multiplyByLane(W, P);
  }

private:
  /// An unsigned byte u is (u - 128) - (-128), and both of those are signed.
  Value *multiplyAsSigned(Product Shifted) {
    Operand Product::*Side =
        isUnsigned(Shifted.A.Kind.Type) ? &Product::A : &Product::B;
    Operand &Bytes = Shifted.*Side;
    Constant *Bias = ConstantInt::getSigned(Bytes.Vector->getType(), -128);
    Bytes.Kind.Type = Element::S8;
    Bytes.Vector = B.CreateXor(Bytes.Vector, Bias);
    Product Correction = Shifted.fromZero(B, Element::I32);
    (Correction.*Side).Vector = Bias;
    Value *Sum = multiply(Shifted);
    return B.CreateSub(Sum, multiply(Correction));
  }

  void warnOfFallback(Element Input) {
    std::string Message = formatv(
        "{0} has no matrix instruction for {1}; mma_sync falls back to "
        "shuffles and FMA or dot-product instructions, which are much slower",
        W.Target.name(), isInteger(Input) ? "8-bit integers" : nameOf(Input));
    if (Warned.insert(Message).second)
      B.getContext().diagnose(DiagnosticInfoOptimizationFailure(
                                  "tessera", "NoMatrixInstruction",
                                  Call.getDebugLoc(), Call.getParent())
                              << Message);
  }

  Wave &W;
  Builder &B;
  const CallInst &Call;
  StringSet<> &Warned;
};

} // namespace

Value *multiply(Wave &W, const Product &P, const CallInst &Call,
                StringSet<> &Warned) {
  return Multiplier(W, Call, Warned).multiplyKnown(P);
}

Value *lowerMultiplyAdd(Wave &W, const WmmaOp &Op, CallInst &Call,
                        StringSet<> &Warned) {
  Multiplier M(W, Call, Warned);
  if (Op.What == WmmaOp::MultiplyScaled)
    return M.multiplyNarrow(productOf(Op, Call),
                            {{Op.Fragments[4], Call.getArgOperand(3)},
                             {Op.Fragments[5], Call.getArgOperand(4)}});
  return Op.Saturate ? M.saturate(productOf(Op, Call))
                     : M.multiply(productOf(Op, Call));
}

} // namespace tessera
