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
  return A && A->getParent()->hasKernelCallingConv();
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

unsigned spaceOfObject(const Value *Object) {
  if (unsigned Space = Object->getType()->getPointerAddressSpace())
    return Space;
  // The host can pass only global memory, in an argument or in a field of one.
  if (isKernelArgument(Object))
    return cast<Argument>(Object)->hasByValAttr() ? GenericSpace : GlobalSpace;
  if (const auto *Load = dyn_cast<LoadInst>(Object)) {
    const Value *Holder = getUnderlyingObject(Load->getPointerOperand());
    if (isKernelArgument(Holder) && cast<Argument>(Holder)->hasByValAttr() &&
        cast<Argument>(Holder)->onlyReadsMemory())
      return GlobalSpace;
  }
  return GenericSpace;
}

/// Lowers an alignment for each constant that an address is built from.
class AlignmentWalk {
public:
  explicit AlignmentWalk(const DataLayout &DL) : DL(DL) {}

  Align Result = WidestAccess;

  void visitPointer(Value *V) {
    V = V->stripPointerCasts();
    if (!Seen.insert({V, 0}).second ||
        visitChoices(V, [&](Value *Choice) { visitPointer(Choice); }))
      return;
    if (auto *GEP = dyn_cast<GEPOperator>(V)) {
      unsigned Bits = DL.getIndexTypeSizeInBits(GEP->getType());
      SmallMapVector<Value *, APInt, 4> Scaled;
      APInt Offset(Bits, 0);
      GEP->collectOffset(DL, Bits, Scaled, Offset);
      lowerFor(Offset.getZExtValue());
      for (auto &[Index, Scale] : Scaled)
        visitInteger(Index, Scale.getZExtValue());
      visitPointer(GEP->getPointerOperand());
    } else if (auto *Variable = dyn_cast<GlobalVariable>(V)) {
      Variable->setAlignment(
          std::max(Variable->getPointerAlignment(DL), TileAlignment));
    } else if (auto *Slot = dyn_cast<AllocaInst>(V)) {
      Slot->setAlignment(std::max(Slot->getAlign(), TileAlignment));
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
      KnownBits Known = computeKnownBits(V, DL);
      if (Known.One.countr_zero() < Log2(WidestAccess) &&
          Scale << Known.One.countr_zero() < WidestAccess.value())
        lowerFor(Scale << Known.countMinTrailingZeros());
    }
  }

private:
  void lowerFor(uint64_t Bytes) { Result = commonAlignment(Result, Bytes); }

  static bool visitChoices(Value *V, function_ref<void(Value *)> Visit) {
    if (!isa<PHINode, SelectInst>(V))
      return false;
    for (Value *Choice :
         drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)))
      Visit(Choice);
    return true;
  }

  const DataLayout &DL;
  DenseSet<std::pair<Value *, uint64_t>> Seen;
};

} // namespace

unsigned originOf(const Value *Pointer) {
  std::optional<unsigned> Origin;
  SmallVector<const Value *> Pending{Pointer};
  SmallPtrSet<const Value *, 8> Seen;
  while (!Pending.empty()) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Pending.pop_back_val(), Objects, /*LI=*/nullptr,
                         /*MaxLookup=*/0);
    for (const Value *Object : Objects) {
      const auto *A = dyn_cast<Argument>(Object);
      if (!Seen.insert(Object).second ||
          (A && !isKernelArgument(A) && findPassedValues(*A, Pending)))
        continue;
      unsigned Space = spaceOfObject(Object);
      if (Origin.value_or(Space) != Space)
        return GenericSpace;
      Origin = Space;
    }
  }
  return Origin.value_or(GenericSpace);
}

Align promisedAlignment(Value *Pointer, Value *Stride, unsigned ElementBytes,
                        const DataLayout &DL) {
  AlignmentWalk Walk(DL);
  Walk.visitPointer(Pointer);
  Walk.visitInteger(Stride, ElementBytes);
  return std::max(Walk.Result, Align(ElementBytes));
}

} // namespace tessera
