//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lowers the bf16 operations of code that uses the floating-point environment.
///
/// An operation that may round in another mode than to nearest stays a
/// constrained one, in `float`, and its result is narrowed in the mode of the
/// moment. The second rounding is harmless: it goes in the same direction.
///
//===----------------------------------------------------------------------===//

#include "Lower/BF16/Rounding.h"
#include "Lower/BF16/Steps.h"
#include "compat/Intrinsics.h"
#include "compat/Target.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera {
namespace {

Value *createInstruction(IRBuilderBase &B, unsigned Opcode,
                         ConstrainedFPIntrinsic &Call, ArrayRef<Value *> Args) {
  if (auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    return B.CreateFCmp(Compare->getPredicate(), Args[0], Args[1]);
  if (Instruction::isCast(Opcode))
    return B.CreateCast(Instruction::CastOps(Opcode), Args[0], Call.getType());
  return B.CreateNAryOp(Opcode, Args);
}

Value *createUnconstrained(ConstrainedFPIntrinsic &Call) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args(Call.arg_begin(),
                            Call.arg_begin() + Call.getNonMetadataArgCount());
  switch (Call.getIntrinsicID()) {
#define INSTRUCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                        \
  case Intrinsic::INTRINSIC:                                                   \
    return createInstruction(B, Instruction::NAME, Call, Args);
#define FUNCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                           \
  case Intrinsic::INTRINSIC:                                                   \
    return B.CreateIntrinsic(Call.getType(), Intrinsic::NAME, Args);
#include "llvm/IR/ConstrainedOps.def"
  default:
    llvm_unreachable("not a constrained intrinsic");
  }
}

bool dependsOnMode(const ConstrainedFPIntrinsic &Call) {
  return Call.getRoundingMode().value_or(RoundingMode::NearestTiesToEven) !=
         RoundingMode::NearestTiesToEven;
}

Value *createInCurrentMode(ConstrainedFPIntrinsic &Call) {
  IRBuilder<> B(&Call);
  B.setIsFPConstrained(true);
  B.setDefaultConstrainedExcept(fp::ebIgnore);
  Rounder Round(B, BF16Ops::None, /*FloatFlushes=*/false);
  Round.follow(compat::callIntrinsic(B, Intrinsic::get_rounding));
  auto Widen = [&](Value *X) {
    return isBF16(X->getType()) ? Round.widen(X, B.getFloatTy()) : X;
  };

  SmallVector<Value *> Args(Call.args());
  switch (Call.getIntrinsicID()) {
  case Intrinsic::experimental_constrained_fptrunc:
    return Round.narrow(Args[0]);
  case Intrinsic::experimental_constrained_sitofp:
    return Round.fromInteger(Args[0], /*IsSigned=*/true);
  case Intrinsic::experimental_constrained_uitofp:
    return Round.fromInteger(Args[0], /*IsSigned=*/false);
  case Intrinsic::experimental_constrained_fma:
    return Round.fusedMultiplyAdd(Args[0], Args[1], Args[2]);
  case Intrinsic::experimental_constrained_fmuladd: {
    transform(Args, Args.begin(), Widen);
    Value *Product = Widen(Round.narrow(B.CreateFMul(Args[0], Args[1])));
    return Round.narrow(B.CreateFAdd(Product, Args[2]));
  }
  default:
    transform(Args, Args.begin(), Widen);
    Type *Result = Call.getType();
    if (!isBF16(Result))
      return B.CreateIntrinsic(Result, Call.getIntrinsicID(), Args);
    return Round.narrow(B.CreateIntrinsic(
        Result->getWithNewType(B.getFloatTy()), Call.getIntrinsicID(), Args));
  }
}

/// x86's back end crashes where it must split the operand of such a call. A
/// conversion from bf16 to half ends in one.
bool isLongNarrowingToHalf(const ConstrainedFPIntrinsic &Call) {
  auto *To = dyn_cast<FixedVectorType>(Call.getType());
  return Call.getIntrinsicID() == Intrinsic::experimental_constrained_fptrunc &&
         To && To->getElementType()->isHalfTy() && To->getNumElements() > 8 &&
         compat::tripleOf(*Call.getModule()).isX86();
}

Value *createOneByOne(ConstrainedFPIntrinsic &Call) {
  IRBuilder<> B(&Call);
  B.setIsFPConstrained(true);
  Value *Result = PoisonValue::get(Call.getType());
  for (unsigned Index :
       seq(cast<FixedVectorType>(Call.getType())->getNumElements())) {
    Value *From = B.CreateExtractElement(Call.getArgOperand(0), Index);
    Result = B.CreateInsertElement(Result, B.CreateFPTrunc(From, B.getHalfTy()),
                                   Index);
  }
  return Result;
}

/// Older versions of Clang do not constrain `__builtin_elementwise_fma` and its
/// kind. \returns the call that stands for \p I, or null if it is constrained
/// in neither way.
ConstrainedFPIntrinsic *asConstrained(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || !Call->isStrictFP() || !isBF16(Call->getType()) ||
      !is_contained({Intrinsic::fma, Intrinsic::nearbyint, Intrinsic::rint,
                     Intrinsic::sqrt},
                    Call->getIntrinsicID()))
    return dyn_cast<ConstrainedFPIntrinsic>(&I);
  CallInst *Constrained = IRBuilder<>(Call).CreateConstrainedFPCall(
      Intrinsic::getOrInsertDeclaration(
          I.getModule(), getConstrainedIntrinsicID(I), {I.getType()}),
      SmallVector<Value *>(Call->args()));
  Call->replaceAllUsesWith(Constrained);
  Call->eraseFromParent();
  return cast<ConstrainedFPIntrinsic>(Constrained);
}

} // namespace

bool expandConstrained(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    ConstrainedFPIntrinsic *Call = asConstrained(I);
    if (!Call || !(touchesBF16(*Call) || isLongNarrowingToHalf(*Call)))
      continue;
    Call->replaceAllUsesWith(!touchesBF16(*Call) ? createOneByOne(*Call)
                             : dependsOnMode(*Call)
                                 ? createInCurrentMode(*Call)
                                 : createUnconstrained(*Call));
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace tessera
