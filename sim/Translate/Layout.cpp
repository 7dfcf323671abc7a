//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the GPU's sizes, offsets and pointers where the host's would differ.
///
/// In a register every pointer is the host's. As an integer, a shared or
/// private pointer is an offset in its aperture, which fits the 32 bits that
/// GPU code keeps of it.
///
//===----------------------------------------------------------------------===//

#include "Translate/Steps.h"
#include "compat/IR.h"
#include "compat/Transforms.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/NoFolder.h"

using namespace llvm;

namespace tessera::sim {

/// A function gets a pointer to the caller's value, and makes the copy itself,
/// where it is a local variable like any other.
static void copyArgument(Argument &A) {
  Function &F = *A.getParent();
  bool StaysInPlace =
      compat::isKernel(F) &&
      ((A.onlyReadsMemory() && !compat::mayBeCaptured(A)) ||
       F.getAttributes().hasParamAttr(A.getArgNo(), "nvvm.grid_constant"));
  if (!A.hasByValAttr() || StaysInPlace)
    return;
  IRBuilder<> B(&F.getEntryBlock().front());
  B.SetCurrentDebugLocation({});
  AllocaInst *Copy = B.CreateAlloca(A.getParamByValType(),
                                    A.getType()->getPointerAddressSpace());
  Copy->setAlignment(
      std::max(Copy->getAlign(), A.getParamAlign().valueOrOne()));
  A.replaceAllUsesWith(Copy);
  B.CreateMemCpy(Copy, Align(), &A, Align(),
                 *Copy->getAllocationSize(F.getDataLayout()));
}

void adaptArguments(Translation &T) {
  for (Function &F : T.M)
    if (!F.isDeclaration())
      for_each(F.args(), copyArgument);
}

namespace {

struct Aperture {
  uintptr_t Size;
  /// Where its base lies in CurrentLane.
  size_t Base;
};

} // namespace

static std::optional<Aperture> apertureOf(Type *T) {
  auto Where =
      T->isPointerTy() ? Space(T->getPointerAddressSpace()) : Space::Generic;
  if (Where == Space::Shared || Where == Space::Cluster)
    return Aperture{SharedAperture, offsetof(CurrentLane, SharedBase)};
  if (Where == Space::Private)
    return Aperture{PrivateAperture, offsetof(CurrentLane, PrivateBase)};
  return std::nullopt;
}

void adaptPointers(Function &F, Translation &T) {
  const DataLayout &DL = F.getDataLayout();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    // No constant may hold the address of a shared variable.
    IRBuilder<NoFolder> B(&I);
    Type *Wide = B.getInt64Ty();
    auto ToInteger = [&](Value *Pointer, Type *Integer) {
      Value *Address = B.CreatePtrToInt(Pointer, Wide);
      return B.CreateZExtOrTrunc(
          B.CreateAnd(Address, apertureOf(Pointer->getType())->Size - 1),
          Integer);
    };
    auto ToPointer = [&](Value *Integer) {
      Aperture In = *apertureOf(I.getType());
      Value *Offset =
          B.CreateAnd(B.CreateZExtOrTrunc(Integer, Wide), In.Size - 1);
      Value *Address = B.CreateOr(T.loadCurrent(B, Wide, In.Base), Offset);
      return B.CreateIntToPtr(
          B.CreateSelect(B.CreateIsNull(Offset), Offset, Address), I.getType());
    };
    Value *New = nullptr;
    if (isa<StoreInst>(I) && apertureOf(I.getOperand(0)->getType()))
      I.setOperand(0, ToInteger(I.getOperand(0),
                                DL.getIntPtrType(I.getOperand(0)->getType())));
    else if (isa<CastInst>(I) && I.getType()->isIntOrIntVectorTy() &&
             I.getOperand(0)->getType()->isPtrOrPtrVectorTy() &&
             apertureOf(I.getOperand(0)->getType()))
      New = ToInteger(I.getOperand(0), I.getType());
    else if (isa<IntToPtrInst>(I) && apertureOf(I.getType()))
      New = ToPointer(I.getOperand(0));
    else if (auto *Load = dyn_cast<LoadInst>(&I);
             Load && apertureOf(I.getType()))
      New = ToPointer(B.CreateAlignedLoad(
          DL.getIntPtrType(I.getType()), Load->getPointerOperand(),
          Load->getAlign(), Load->isVolatile()));
    if (New) {
      I.replaceAllUsesWith(New);
      I.eraseFromParent();
    }
  }
}

/// Whether \p Pointer reaches anything that checkAccesses() has not traced.
static bool escapes(const Value *Pointer) {
  return any_of(Pointer->uses(), [](const Use &U) {
    const auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(I))
      return escapes(I);
    if (isa<StoreInst>(I))
      return U.getOperandNo() != StoreInst::getPointerOperandIndex();
    const auto *Call = dyn_cast<CallInst>(I);
    return !isa<LoadInst, LifetimeIntrinsic>(I) &&
           !(Call && Translation::isHook(*Call));
  });
}

/// One whose address escapes gets a gap after it, in which an overrun lands.
static void fixVariable(AllocaInst &Variable, Translation &T) {
  constexpr unsigned Gap = 64;
  IRBuilder<> B(&Variable);
  B.SetCurrentDebugLocation({});
  Value *Size =
      B.CreateMul(B.CreateZExt(Variable.getArraySize(), B.getInt64Ty()),
                  B.getInt64(Variable.getDataLayout().getTypeAllocSize(
                      Variable.getAllocatedType())));
  bool Escapes = escapes(&Variable);
  // Libraries read their arrays in chunks of 16 bytes, and trust that the
  // optimiser keeps them in registers.
  if (Escapes)
    Variable.setAlignment(std::max(Variable.getAlign(), Align(16)));
  Value *Padded = B.CreateAdd(Size, B.getInt64(Escapes ? Gap : 0));
  if (auto *Known = dyn_cast<ConstantInt>(Padded)) {
    Variable.setAllocatedType(
        ArrayType::get(B.getInt8Ty(), Known->getZExtValue()));
    Variable.setOperand(0, B.getInt32(1));
  } else {
    Variable.setAllocatedType(B.getInt8Ty());
    Variable.setOperand(0, Padded);
  }
  if (!Escapes)
    return;
  B.SetInsertPoint(Variable.getParent(), std::next(Variable.getIterator()));
  B.SetCurrentDebugLocation({});
  exempt(T.hook(B, "variable", {&Variable, Size}));
}

void fixLayout(Function &F, Translation &T) {
  // A later step may split the first block, which must keep the variables.
  BasicBlock &Entry = F.getEntryBlock();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && !isExempt(I))
      fixVariable(*Variable, T);
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (!GEP || GEP->getSourceElementType()->isIntegerTy(8))
      continue;
    IRBuilder<> B(GEP);
    GEP->replaceAllUsesWith(B.CreatePtrAdd(
        GEP->getPointerOperand(),
        emitGEPOffset(&B, F.getDataLayout(), GEP, /*NoAssumptions=*/true)));
    GEP->eraseFromParent();
  }
  for (Instruction &I : make_early_inc_range(Entry))
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca() && Variable != &Entry.front())
      Variable->moveBefore(Entry, Entry.begin());
}

} // namespace tessera::sim
