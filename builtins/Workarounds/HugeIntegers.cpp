//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// When one matrix is loaded from within another, GVN takes it from the other's
/// value: it casts that to one integer, shifts it and truncates it. The back
/// end takes minutes over an integer of 200,000 bits. This takes the part from
/// memory again.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace tessera::matrix;

namespace tessera {

/// The vector of bytes that is as large as the integer \p T.
static Type *asBytes(Type *T) {
  return FixedVectorType::get(Type::getInt8Ty(T->getContext()),
                              T->getIntegerBitWidth() / 8);
}

/// The long vector whose bits the integer \p Whole is, or null. InstCombine may
/// have merged the cast into a load.
static Value *vectorBehind(Value *Whole, const TruncInst &Part) {
  if (auto *Cast = dyn_cast<BitCastInst>(Whole))
    return isTooLong(Cast->getSrcTy()) ? Cast->getOperand(0) : nullptr;
  auto *Load = dyn_cast<LoadInst>(Whole);
  if (!Load || !Load->isSimple() || none_of(Part.users(), [](const User *U) {
        return isTooLong(U->getType());
      }))
    return nullptr;
  return Builder(Load).CreateAlignedLoad(
      asBytes(Load->getType()), Load->getPointerOperand(), Load->getAlign());
}

/// \returns whether \p Part has lost its users to loads.
static bool takeFromMemory(TruncInst &Part) {
  Value *Whole = Part.getOperand(0), *Shifted = nullptr;
  uint64_t Shift = 0, Bits = Part.getType()->getIntegerBitWidth(),
           AllBits = Whole->getType()->getIntegerBitWidth();
  if (const APInt *Amount = nullptr;
      match(Whole, m_LShr(m_Value(Shifted), m_APInt(Amount)))) {
    Whole = Shifted;
    Shift = Amount->getLimitedValue(AllBits);
  }
  if ((Shift | Bits | AllBits) % 8 || Shift + Bits > AllBits)
    return false;
  Value *Vector = vectorBehind(Whole, Part);
  if (!Vector)
    return false;

  Builder B(&Part);
  Value *Memory = createTemporary(B, AllBits / 8, CacheLine);
  B.CreateAlignedStore(Vector, Memory, CacheLine);
  uint64_t Offset =
      (Part.getDataLayout().isBigEndian() ? AllBits - Shift - Bits : Shift) / 8;
  auto Load = [&](Type *T) {
    return B.CreateAlignedLoad(
        T, B.CreateConstGEP1_64(B.getInt8Ty(), Memory, Offset),
        commonAlignment(CacheLine, Offset));
  };
  for (Use &U : make_early_inc_range(Part.uses())) {
    if (auto *Cast = dyn_cast<BitCastInst>(U.getUser()))
      Cast->replaceAllUsesWith(Load(Cast->getType()));
    else if (isa<StoreInst>(U.getUser()) && isTooLong(asBytes(Part.getType())))
      U.set(Load(asBytes(Part.getType())));
  }
  Part.replaceAllUsesWith(
      B.CreateBitCast(Load(asBytes(Part.getType())), Part.getType()));
  return true;
}

void avoidHugeIntegers(Function &F) {
  SmallVector<WeakTrackingVH> MaybeDead;
  for (Instruction &I : instructions(F))
    if (auto *Part = dyn_cast<TruncInst>(&I);
        Part && Part->getType()->isIntegerTy() && takeFromMemory(*Part))
      MaybeDead.emplace_back(Part);
  if (MaybeDead.empty())
    return;
  for (Instruction &I : instructions(F))
    if (isa<BitCastInst>(I) && I.use_empty())
      MaybeDead.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
}

} // namespace tessera
