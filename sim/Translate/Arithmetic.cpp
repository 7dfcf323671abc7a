//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes arithmetic give what the GPU's back end and instructions do where IR
/// leaves it open, and adds the checks for division by zero and for NaN.
///
//===----------------------------------------------------------------------===//

#include "Program/Opcode.h"
#include "Translate/Steps.h"
#include "compat/BackEnd.h"
#include "compat/IR.h"
#include "compat/Target.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tessera::sim {

static void replace(Instruction &I, Value *New) {
  I.replaceAllUsesWith(New);
  I.eraseFromParent();
}

namespace {

/// Fuses multiplications and additions as LLVM's instruction selection does.
class Contraction {
public:
  explicit Contraction(const Translation &T)
      : Everywhere(T.Options.FusesEverywhere) {
    std::string Unused;
    const Triple &GPU = compat::tripleOf(T.M);
    if (const auto *Target = compat::backEndFor(GPU, Unused);
        Target && GPU.isAMDGCN()) {
      AMD = compat::createMachine(*Target, GPU, "", "", {}, std::nullopt,
                                  CodeGenOptLevel::Default);
      Functions = std::make_unique<MachineModuleInfo>(
          compat::asCodeGenerator(AMD.get()));
    }
  }

  void fuse(Instruction &I) const;

private:
  /// NVIDIA's back end always prefers to fuse, and AMD's where that is fast.
  bool prefersToFuse(Instruction &I) const {
    if (!AMD)
      return true;
    MachineFunction &F =
        Functions->getOrCreateMachineFunction(*I.getFunction());
    return F.getSubtarget().getTargetLowering()->isFMAFasterThanFMulAndFAdd(
        F, EVT::getEVT(I.getType()->getScalarType()));
  }
  bool mayFuse(const Instruction &I) const {
    return Everywhere || I.hasAllowContract();
  }
  /// The multiplication that \p V is, or is the negation of.
  Instruction *productOf(Value *V, const Instruction &Sum) const {
    match(V, m_FNeg(m_Value(V)));
    auto *I = dyn_cast<Instruction>(V);
    return I && I->getOpcode() == Instruction::FMul && mayFuse(*I) &&
                   I->getParent() == Sum.getParent()
               ? I
               : nullptr;
  }

  bool Everywhere;
  std::unique_ptr<TargetMachine> AMD;
  std::unique_ptr<MachineModuleInfo> Functions;
};

} // namespace

void Contraction::fuse(Instruction &I) const {
  IRBuilder<> B(&I);
  Value *X = nullptr, *Y = nullptr, *Z = nullptr;
  if (match(&I, m_Intrinsic<Intrinsic::fmuladd>(m_Value(X), m_Value(Y),
                                                m_Value(Z))))
    return replace(I, prefersToFuse(I) ? compat::createFMA(B, X, Y, Z)
                                       : B.CreateFAdd(B.CreateFMul(X, Y), Z));
  bool Subtracts = I.getOpcode() == Instruction::FSub;
  if ((!Subtracts && I.getOpcode() != Instruction::FAdd) || !mayFuse(I))
    return;
  std::array Products = {productOf(I.getOperand(0), I),
                         productOf(I.getOperand(1), I)};
  // Of two products, that with fewer other uses is fused.
  unsigned Side =
      !Products[0] ||
      (Products[1] && Products[1]->getNumUses() < Products[0]->getNumUses());
  Instruction *Product = Products[Side];
  if (!Product || !prefersToFuse(I))
    return;
  X = Product->getOperand(0);
  Z = I.getOperand(1 - Side);
  if ((Product != I.getOperand(Side)) != (Subtracts && Side == 1))
    X = B.CreateFNeg(X);
  if (Subtracts && Side == 0)
    Z = B.CreateFNeg(Z);
  replace(I, compat::createFMA(B, X, Product->getOperand(1), Z));
}

static Value *allOf(IRBuilderBase &B, Value *Bits) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Bits->getType()))
    return B.CreateIsNull(B.CreateNot(
        B.CreateBitCast(Bits, B.getIntNTy(Vector->getNumElements()))));
  return Bits;
}

static void checkDivision(Instruction &I, Translation &T) {
  if (!I.isIntDivRem() || match(I.getOperand(1), m_StrictlyPositive()))
    return;
  IRBuilder<> B(&I);
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  Value *IsDefined = B.CreateIsNotNull(Y);
  if (is_contained({Instruction::SDiv, Instruction::SRem}, I.getOpcode())) {
    Type *Int = I.getType();
    Constant *Least = ConstantInt::get(
        Int, APInt::getSignedMinValue(Int->getScalarSizeInBits()));
    IsDefined = B.CreateAnd(
        IsDefined,
        B.CreateOr(B.CreateICmpNE(X, Least),
                   B.CreateICmpNE(Y, Constant::getAllOnesValue(Int))));
  }
  T.require(B, I, allOf(B, IsDefined),
            "integer division by zero or with overflow");
}

/// PTX's instructions and AMD's matrix instructions check themselves.
static void checkForNaN(Instruction &I, Translation &T) {
  auto *Call = dyn_cast<CallInst>(&I);
  bool Computes =
      Call ? Call->getCalledFunction() &&
                 Call->getCalledFunction()->isDeclaration() &&
                 (!Call->isConvergent() || !isa<IntrinsicInst>(Call)) &&
                 !calleeName(*Call).starts_with(PTXPrefix) &&
                 !calleeName(*Call).contains("mma") &&
                 !calleeName(*Call).contains("image")
           : isa<BinaryOperator>(I);
  auto IsFloat = [](Value *V) { return V->getType()->isFPOrFPVectorTy(); };
  if (!Computes || !IsFloat(&I) || none_of(I.operands(), IsFloat))
    return;
  IRBuilder<> B(I.getNextNode());
  B.SetCurrentDebugLocation(I.getDebugLoc());
  Value *IsFine = B.CreateFCmpORD(&I, &I), *HadNaN = B.getFalse();
  for (Value *Operand : make_filter_range(I.operands(), IsFloat)) {
    Value *IsNumber = B.CreateFCmpORD(Operand, Operand);
    if (IsNumber->getType() == IsFine->getType())
      IsFine = B.CreateOr(IsFine, B.CreateNot(IsNumber));
    else
      HadNaN = B.CreateOr(HadNaN, B.CreateNot(allOf(B, IsNumber)));
  }
  StringRef Name = !Call ? I.getOpcodeName()
                   : Call->getIntrinsicID()
                       ? Intrinsic::getBaseName(Call->getIntrinsicID())
                       : calleeName(*Call);
  T.require(B, I, B.CreateOr(HadNaN, allOf(B, IsFine)),
            "NaN: " + Name + " makes one from operands that are none");
}

/// Both vendors' conversions to integers clamp, and make zero of NaN.
static void saturateConversion(Instruction &I) {
  unsigned Bits = I.getType()->getScalarSizeInBits();
  if (!isa<FPToSIInst, FPToUIInst>(I) || Bits > 64)
    return;
  IRBuilder<> B(&I);
  bool IsSigned = isa<FPToSIInst>(I);
  Bits = Bits > 32 ? 64 : 32;
  Value *X = I.getOperand(0);
  if (X->getType()->getScalarSizeInBits() < 32)
    X = B.CreateFPExt(X, X->getType()->getWithNewType(B.getFloatTy()));
  Type *Int = I.getType()->getWithNewBitWidth(Bits);
  Value *Result = B.CreateCast(cast<CastInst>(I).getOpcode(), X, Int);
  auto Limit = [&](CmpInst::Predicate Beyond, double Edge, const APInt &Value) {
    Result = B.CreateSelect(
        B.CreateFCmp(Beyond, X, ConstantFP::get(X->getType(), Edge)),
        ConstantInt::get(Int, Value), Result);
  };
  double End = std::ldexp(1.0, Bits - IsSigned);
  Limit(CmpInst::FCMP_OGE, End,
        IsSigned ? APInt::getSignedMaxValue(Bits) : APInt::getMaxValue(Bits));
  Limit(CmpInst::FCMP_OLE, IsSigned ? -End : 0,
        IsSigned ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits));
  Limit(CmpInst::FCMP_UNO, 0, APInt::getZero(Bits));
  replace(I, B.CreateTrunc(Result, I.getType()));
}

/// Flushes the subnormal floats that enter and leave \p I, if it computes.
static void flushSubnormals(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call ? !is_contained({Intrinsic::fma, Intrinsic::sqrt},
                           Call->getIntrinsicID())
           : !isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(I))
    return;
  IRBuilder<> B(&I);
  auto IsFloat = [](Value *V) {
    return V->getType()->getScalarType()->isFloatTy();
  };
  auto Flush = [&](Value *V) {
    Value *Bits =
        B.CreateBitCast(V, V->getType()->getWithNewType(B.getInt32Ty()));
    Value *Zero = B.CreateBitCast(B.CreateAnd(Bits, 1U << 31), V->getType());
    return B.CreateSelect(B.CreateIsNull(B.CreateAnd(Bits, 0xff << 23)), Zero,
                          V);
  };
  for (Use &Operand : I.operands())
    if (IsFloat(Operand))
      Operand = Flush(Operand);
  if (IsFloat(&I))
    replace(I, Flush(B.Insert(I.clone())));
}

void adaptArithmetic(Translation &T) {
  Contraction Fusion(T);
  for (Function &F : T.M) {
    auto ForEach = [&](auto Step) {
      for_each(make_early_inc_range(instructions(F)), Step);
    };
    ForEach([&](Instruction &I) { Fusion.fuse(I); });
    ForEach([](Instruction &I) {
      if (I.getOpcode() == Instruction::FMul && I.use_empty())
        I.eraseFromParent();
    });
    ForEach([&](Instruction &I) { checkDivision(I, T); });
    if (T.Info.Options.StopsAtNaN)
      ForEach([&](Instruction &I) { checkForNaN(I, T); });
    ForEach(saturateConversion);
    if (F.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero())
      ForEach(flushSubnormals);
  }
}

} // namespace tessera::sim
