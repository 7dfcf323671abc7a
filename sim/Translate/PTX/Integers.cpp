//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// PTX's integer arithmetic and logic, as IR.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Emitter.h"

using namespace llvm;

namespace tessera::sim::ptx {

constexpr PTXType Count32{"u32", 32};
/// No name in PTX can be this one.
constexpr StringLiteral Carry = "carry flag";

/// Shifts by any amount: beyond the width, all bits have gone.
static Value *shiftBy(IRBuilderBase &B, Instruction::BinaryOps How, Value *X,
                      Value *Amount) {
  Type *T = X->getType();
  Value *Last =
      ConstantInt::get(Amount->getType(), T->getIntegerBitWidth() - 1);
  Value *IsBeyond = B.CreateICmpUGT(Amount, Last);
  Value *Shifted = B.CreateBinOp(
      How, X, B.CreateZExtOrTrunc(B.CreateSelect(IsBeyond, Last, Amount), T));
  return How == Instruction::AShr
             ? Shifted
             : B.CreateSelect(IsBeyond, Constant::getNullValue(T), Shifted);
}

static Value *lowBits(IRBuilderBase &B, Type *T, Value *Count) {
  return B.CreateNot(
      shiftBy(B, Instruction::Shl, Constant::getAllOnesValue(T), Count));
}

/// Clamps \p X, which is signed and wide enough, to the values of \p To.
static Value *clampTo(IRBuilderBase &B, Value *X, PTXType To) {
  unsigned Bits = X->getType()->getIntegerBitWidth();
  APInt Most = APInt::getLowBitsSet(Bits, To.Bits - To.isSigned());
  X = B.CreateBinaryIntrinsic(Intrinsic::smin, X, B.getInt(Most));
  X = B.CreateBinaryIntrinsic(Intrinsic::smax, X,
                              B.getInt(To.isSigned() ? ~Most : APInt(Bits, 0)));
  return B.CreateTrunc(X, B.getIntNTy(To.Bits));
}

Value *Emitter::sum(Value *X, Value *Y, bool Subtracts) {
  if (has("sat"))
    return B.CreateBinaryIntrinsic(
        Subtracts ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, X, Y);
  auto How = Subtracts ? Instruction::Sub : Instruction::Add;
  bool TakesCarry = kind().ends_with("c"), GivesCarry = has("cc");
  if ((!TakesCarry && !GivesCarry) || X->getType()->isVectorTy())
    return B.CreateBinOp(How, X, Y);

  if (!R.find(Carry))
    R.declareForGood(Carry, B.getInt1Ty());
  Operand Flag{Operand::Name, Carry};
  unsigned Bits = X->getType()->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Bits);
  Value *All = B.CreateBinOp(How, B.CreateZExt(X, Wide), B.CreateZExt(Y, Wide));
  if (TakesCarry)
    All = B.CreateBinOp(How, All, R.read(Flag, {"u", 2 * Bits}));
  if (GivesCarry)
    R.write(Flag, B.CreateLShr(All, Bits));
  return B.CreateTrunc(All, X->getType());
}

Value *Emitter::product() {
  PTXType T = Types.back();
  bool Is24 = kind().ends_with("24");
  auto Factor = [&](unsigned I) {
    return B.CreateIntCast(
        B.CreateZExtOrTrunc(in(I), B.getIntNTy(Is24 ? 24 : T.Bits)),
        B.getIntNTy(2 * T.Bits), T.isSigned());
  };
  StringRef Part = oneOf({"lo", "hi", "wide"});
  Value *Result = B.CreateMul(Factor(1), Factor(2));
  if (Part == "hi")
    Result = B.CreateLShr(Result, Is24 ? 16 : T.Bits);
  if (Part == "wide")
    T.Bits *= 2;
  Result = B.CreateTrunc(Result, B.getIntNTy(T.Bits));
  return kind().starts_with("mad") ? sum(Result, in(3, T), false) : Result;
}

Value *Emitter::arithmetic() {
  PTXType T = Types.back();
  bool IsSigned = T.isSigned();
  auto In = [&](unsigned I) {
    return T.Count > 1
               ? B.CreateBitCast(in(I),
                                 FixedVectorType::get(B.getIntNTy(T.Bits), 2))
               : in(I);
  };
  auto Extreme = [&](bool IsMax, Value *X, Value *Y) {
    return B.CreateBinaryIntrinsic(IsSigned ? IsMax ? Intrinsic::smax
                                                    : Intrinsic::smin
                                   : IsMax  ? Intrinsic::umax
                                            : Intrinsic::umin,
                                   X, Y);
  };
  if (is({"add", "addc", "sub", "subc"}))
    return sum(In(1), In(2), kind().starts_with("sub"));
  if (is({"min", "max"})) {
    Value *X = Extreme(kind() == "max", In(1), In(2));
    return has("relu") ? Extreme(true, X, Constant::getNullValue(X->getType()))
                       : X;
  }
  if (T.Count > 1)
    return nullptr;
  if (is({"mul", "mad", "madc", "mul24", "mad24"}))
    return product();
  if (is({"div"}))
    return IsSigned ? B.CreateSDiv(in(1), in(2)) : B.CreateUDiv(in(1), in(2));
  if (is({"rem"}))
    return IsSigned ? B.CreateSRem(in(1), in(2)) : B.CreateURem(in(1), in(2));
  if (is({"neg"}))
    return B.CreateNeg(in(1));
  if (is({"abs"}))
    return B.CreateBinaryIntrinsic(Intrinsic::abs, in(1), B.getFalse());
  if (is({"sad"}))
    return B.CreateAdd(
        B.CreateSub(Extreme(true, in(1), in(2)), Extreme(false, in(1), in(2))),
        in(3));
  return nullptr;
}

/// The function of \p Inputs whose truth table is \p Table, with the first
/// input as the highest bit of the index. An input that makes no difference is
/// left out, since it may be unwritten.
static Value *lookUp(IRBuilderBase &B, unsigned Table, ArrayRef<Value *> Inputs,
                     Type *T) {
  if (Inputs.empty())
    return ConstantInt::getSigned(T, -int(Table & 1));
  unsigned Half = 1 << (Inputs.size() - 1), Mask = (1 << Half) - 1;
  Value *Clear = lookUp(B, Table, Inputs.drop_front(), T);
  if ((Table & Mask) == (Table >> Half & Mask))
    return Clear;
  Value *Set = lookUp(B, Table >> Half, Inputs.drop_front(), T);
  return B.CreateOr(B.CreateAnd(Inputs[0], Set),
                    B.CreateAnd(B.CreateNot(Inputs[0]), Clear));
}

Value *Emitter::logic() {
  Type *T = B.getIntNTy(Types.back().totalBits());
  if (is({"and"}))
    return B.CreateAnd(in(1), in(2));
  if (is({"or"}))
    return B.CreateOr(in(1), in(2));
  if (is({"xor"}))
    return B.CreateXor(in(1), in(2));
  if (is({"not"}))
    return B.CreateNot(in(1));
  if (is({"cnot"}))
    return B.CreateZExt(B.CreateIsNull(in(1)), T);
  if (!is({"lop3"}))
    return nullptr;
  if (operand(4).Is != Operand::Integer)
    R.fail("the table of lop3 must be a number");
  return lookUp(B, operand(4).Bits, {in(1), in(2), in(3)}, T);
}

Value *Emitter::shift() {
  if (is({"shl", "shr"}))
    return shiftBy(B,
                   is({"shl"})               ? Instruction::Shl
                   : Types.back().isSigned() ? Instruction::AShr
                                             : Instruction::LShr,
                   in(1), in(2, Count32));
  if (!is({"shf"}))
    return nullptr;
  auto Wide = [&](unsigned I) {
    return B.CreateZExt(in(I, Count32), B.getInt64Ty());
  };
  Value *Both = B.CreateOr(B.CreateShl(Wide(2), 32), Wide(1));
  Value *Amount =
      oneOf({"clamp", "wrap"}) == "clamp"
          ? B.CreateBinaryIntrinsic(Intrinsic::umin, Wide(3), B.getInt64(32))
          : B.CreateAnd(Wide(3), 31);
  return B.CreateTrunc(oneOf({"l", "r"}) == "l"
                           ? B.CreateLShr(B.CreateShl(Both, Amount), 32)
                           : B.CreateLShr(Both, Amount),
                       B.getInt32Ty());
}

Value *Emitter::bitField() {
  unsigned Bits = Types.back().totalBits();
  bool IsSigned = Types.back().isSigned();
  Type *T = B.getIntNTy(Bits), *Int = B.getInt32Ty();
  auto LeadingZeros = [&](Value *X) {
    return B.CreateZExtOrTrunc(
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, X, B.getFalse()), Int);
  };
  auto Byte = [&](unsigned I) { return B.CreateAnd(in(I, Count32), 0xff); };
  auto Amount = [&](unsigned I) {
    return oneOf({"clamp", "wrap"}) == "wrap" ? B.CreateAnd(in(I, Count32), 31)
                                              : in(I, Count32);
  };
  auto Extend = [&](Value *X, Value *Length) {
    Value *Mask = lowBits(B, T, Length);
    if (!IsSigned)
      return B.CreateAnd(X, Mask);
    Value *Sign = B.CreateXor(Mask, B.CreateLShr(Mask, 1));
    return B.CreateSub(B.CreateXor(B.CreateAnd(X, Mask), Sign), Sign);
  };

  if (is({"popc"}))
    return B.CreateUnaryIntrinsic(Intrinsic::ctpop, in(1));
  if (is({"clz"}))
    return LeadingZeros(in(1));
  if (is({"brev"}))
    return B.CreateUnaryIntrinsic(Intrinsic::bitreverse, in(1));
  if (is({"bfind"})) {
    Value *X = in(1);
    X = IsSigned ? B.CreateXor(X, B.CreateAShr(X, Bits - 1)) : X;
    Value *Zeros = LeadingZeros(X);
    return B.CreateSelect(
        B.CreateIsNull(X), B.getInt32(~0U),
        has("shiftamt") ? Zeros : B.CreateSub(B.getInt32(Bits - 1), Zeros));
  }
  if (is({"bfe"}))
    return Extend(shiftBy(B, IsSigned ? Instruction::AShr : Instruction::LShr,
                          in(1), Byte(2)),
                  Byte(3));
  if (is({"szext"}))
    return Extend(in(1), Amount(2));
  if (is({"bmsk"}))
    return shiftBy(B, Instruction::Shl, lowBits(B, T, Amount(2)), Amount(1));
  if (!is({"bfi"}))
    return nullptr;
  Value *Mask = shiftBy(B, Instruction::Shl, lowBits(B, T, Byte(4)), Byte(3));
  return B.CreateOr(
      B.CreateAnd(shiftBy(B, Instruction::Shl, in(1), Byte(3)), Mask),
      B.CreateAnd(in(2), B.CreateNot(Mask)));
}

Value *Emitter::integerConversion() {
  if (!is({"cvt"}) || Types.size() < 2 || Types[0].Count > 1 ||
      Types[0].Bits > 64 || Types[1].totalBits() > 64)
    return nullptr;
  PTXType To = Types[0], From = Types[1];
  auto Convert = [&](unsigned I) {
    return has("sat") ? clampTo(B,
                                B.CreateIntCast(in(I, From), B.getInt128Ty(),
                                                From.isSigned()),
                                To)
                      : B.CreateIntCast(in(I, From), B.getIntNTy(To.Bits),
                                        From.isSigned());
  };
  if (To.Bits > 16 || !has("pack"))
    return Convert(1);
  Value *Packed = To.Bits == 16 ? B.getInt32(0) : in(3, Count32);
  for (unsigned I : {1, 2})
    Packed = B.CreateOr(B.CreateShl(Packed, To.Bits),
                        B.CreateZExt(Convert(I), B.getInt32Ty()));
  return Packed;
}

bool Emitter::emitInteger() {
  Value *Result = nullptr;
  if (is({"mov"}))
    Result = in(1);
  else if (is({"selp"}))
    Result = B.CreateSelect(predicate(3), in(1), in(2));
  else if (any_of(Types, std::mem_fn(&PTXType::isFloat)))
    return false;
  for (auto Kind : {&Emitter::arithmetic, &Emitter::logic, &Emitter::shift,
                    &Emitter::bitField, &Emitter::integerConversion})
    Result = Result ? Result : (this->*Kind)();
  if (Result)
    R.write(operand(0), Result, Types.front().isSigned());
  return Result;
}

} // namespace tessera::sim::ptx
