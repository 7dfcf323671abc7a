//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Follows pointers and strides back to their origins.
///
//===----------------------------------------------------------------------===//

#include "Lower/Wmma/Pointers.h"
#include "compat/IR.h"
#include "compat/Transforms.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tessera {
namespace {

bool isKernelArgument(const Value *V) {
  const auto *A = dyn_cast<Argument>(V);
  return A && compat::isKernel(*A->getParent());
}

/// Adds to \p Passed what the callers pass for \p A, if all of them are known.
bool findPassedValues(const Argument &A,
                      SmallVectorImpl<const Value *> &Passed) {
  const Function &F = *A.getParent();
  if (!F.hasLocalLinkage() || F.hasAddressTaken() || A.hasByValAttr())
    return false;
  for (const User *U : F.users())
    if (const auto *Call = dyn_cast<CallBase>(U))
      Passed.push_back(Call->getArgOperand(A.getArgNo()));
  return true;
}

/// Adds to \p Pointers those from which the integer \p Address is computed, as
/// code does that rounds a pointer up to an alignment.
bool findRoundedPointers(const Value *Address,
                         SmallVectorImpl<const Value *> &Pointers) {
  const Value *Next = nullptr;
  while (match(Address, m_BinOp(m_Value(Next), m_ConstantInt())) &&
         is_contained({Instruction::Add, Instruction::Sub, Instruction::And,
                       Instruction::Or},
                      cast<Operator>(Address)->getOpcode()))
    Address = Next;
  if (!match(Address, m_PtrToInt(m_Value(Next))))
    return false;
  Pointers.push_back(Next);
  return true;
}

/// Adds to \p Sources the pointers that \p Object stands for, if it is no
/// object of its own.
bool findSources(const Value *Object, SmallVectorImpl<const Value *> &Sources) {
  if (const auto *A = dyn_cast<Argument>(Object))
    return !isKernelArgument(A) && findPassedValues(*A, Sources);
  const Value *Address = nullptr;
  return match(Object, m_IntToPtr(m_Value(Address))) &&
         findRoundedPointers(Address, Sources);
}

unsigned spaceOfObject(const Value *Object) {
  if (unsigned Space = Object->getType()->getPointerAddressSpace())
    return Space;
  if (isa<AllocaInst>(Object))
    return PrivateSpace;
  if (const auto *A = dyn_cast<Argument>(Object); A && A->hasByValAttr())
    return A->getParent()->getAttributes().hasParamAttr(A->getArgNo(),
                                                        "nvvm.grid_constant")
               ? GenericSpace
               : PrivateSpace;
  // The host can pass only global memory, in an argument or in a field of one.
  if (isKernelArgument(Object))
    return GlobalSpace;
  if (const auto *Load = dyn_cast<LoadInst>(Object)) {
    const Value *Holder = getUnderlyingObject(Load->getPointerOperand());
    const auto *Passed = dyn_cast<Argument>(Holder);
    if (isKernelArgument(Holder) &&
        (Passed->hasByRefAttr() ||
         (Passed->hasByValAttr() && Passed->onlyReadsMemory())))
      return GlobalSpace;
  }
  return GenericSpace;
}

/// Lowers an alignment for each constant that an address is built from.
class AlignmentWalk {
public:
  AlignmentWalk(Align Needed, const DataLayout &DL) : Needed(Needed), DL(DL) {}

  LineAlignment Result;

  void visitPointer(Value *V) {
    V = V->stripPointerCasts();
    if (!Seen.insert({V, 0}).second ||
        visitChoices(V, [&](Value *Choice) { visitPointer(Choice); }))
      return;
    if (auto *GEP = dyn_cast<GEPOperator>(V)) {
      unsigned Bits = DL.getIndexTypeSizeInBits(GEP->getType());
      compat::ScaledIndices Scaled;
      APInt Offset(Bits, 0);
      GEP->collectOffset(DL, Bits, Scaled, Offset);
      lowerFor(Offset.getZExtValue());
      for (auto &[Index, Scale] : Scaled)
        visitInteger(Index, Scale.getZExtValue());
      visitPointer(GEP->getPointerOperand());
    } else if (auto *Variable = dyn_cast<GlobalVariable>(V)) {
      visitVariable(*Variable);
    } else {
      Result.IsDoubtful |= isPassedByDeviceCode(V);
    }
  }

  /// \p V counts units of \p Scale bytes.
  void visitInteger(Value *V, uint64_t Scale) {
    Scale %= WidestAccess.value();
    if (Scale == 0 || !Seen.insert({V, Scale}).second)
      return;
    const APInt *Factor = nullptr;
    Value *L = nullptr, *R = nullptr;
    if (match(V, m_ZExtOrSExt(m_Value(L))) || match(V, m_Trunc(m_Value(L)))) {
      visitInteger(L, Scale);
    } else if (match(V, m_Mul(m_Value(L), m_APInt(Factor)))) {
      // A row times an odd stride is misaligned in most rows.
      unsigned Zeros = computeKnownBits(L, DL).countMinTrailingZeros();
      lowerFor(Factor->getZExtValue() * Scale
               << std::min(Zeros, Log2(WidestAccess)));
    } else if (match(V, m_AddLike(m_Value(L), m_Value(R))) ||
               match(V, m_Sub(m_Value(L), m_Value(R)))) {
      visitInteger(L, Scale);
      visitInteger(R, Scale);
    } else if (!visitChoices(
                   V, [&](Value *Choice) { visitInteger(Choice, Scale); })) {
      Result.IsDoubtful |= isPassedByDeviceCode(V);
      KnownBits Known = computeKnownBits(V, DL);
      if (Known.One.countr_zero() < Log2(WidestAccess) &&
          Scale << Known.One.countr_zero() < WidestAccess.value())
        lowerFor(Scale << Known.countMinTrailingZeros());
    }
  }

private:
  void lowerFor(uint64_t Bytes) {
    Result.Expected = commonAlignment(Result.Expected, Bytes);
  }

  /// A function that was not inlined does not see its callers' constants.
  static bool isPassedByDeviceCode(const Value *V) {
    return isa<Argument>(V) && !isKernelArgument(V);
  }

  void visitVariable(GlobalVariable &Variable) {
    if (Variable.getPointerAlignment(DL) >= TileAlignment)
      return;
    if (Variable.canIncreaseAlignment())
      Variable.setAlignment(TileAlignment);
    else
      Result.IsDoubtful |= Variable.getPointerAlignment(DL) < Needed;
  }

  static bool visitChoices(Value *V, function_ref<void(Value *)> Visit) {
    if (!isa<PHINode, SelectInst>(V))
      return false;
    for (Value *Choice :
         drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)))
      Visit(Choice);
    return true;
  }

  Align Needed;
  const DataLayout &DL;
  DenseSet<std::pair<Value *, uint64_t>> Seen;
};

} // namespace

SmallSet<unsigned, 4> originsOf(const Value *Pointer) {
  SmallSet<unsigned, 4> Origins;
  SmallVector<const Value *> Pending{Pointer};
  SmallPtrSet<const Value *, 8> Seen;
  while (!Pending.empty()) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Pending.pop_back_val(), Objects, /*LI=*/nullptr,
                         /*MaxLookup=*/0);
    for (const Value *Object : Objects)
      if (Seen.insert(Object).second && !findSources(Object, Pending))
        Origins.insert(spaceOfObject(Object));
  }
  return Origins;
}

unsigned originOf(const Value *Pointer) {
  SmallSet<unsigned, 4> Origins = originsOf(Pointer);
  return Origins.size() == 1 ? *Origins.begin() : GenericSpace;
}

LineAlignment examineAlignment(Value *Pointer, Value *Stride,
                               unsigned ElementBytes, Align Needed,
                               const DataLayout &DL) {
  AlignmentWalk Walk(Needed, DL);
  Walk.visitPointer(Pointer);
  Walk.visitInteger(Stride, ElementBytes);
  Walk.Result.Expected = std::max(Walk.Result.Expected, Align(ElementBytes));
  return Walk.Result;
}

} // namespace tessera
