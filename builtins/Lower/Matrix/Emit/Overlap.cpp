//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The run-time test for overlapping operands, and the detour that follows it.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Emit/Overlap.h"
#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Pool.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {
namespace {

/// Whether \p From could be \p To itself, element for element.
bool isAlike(const View &From, const View &To) {
  return From.elementBytes() == To.elementBytes() &&
         From.Pointer->getType() == To.Pointer->getType();
}

bool isSame(const View &From, const View &To) {
  return isAlike(From, To) && From.Pointer == To.Pointer &&
         From.Stride == To.Stride;
}

Value *emitClash(Reader &Tree, View From, const View &To, bool IsInPlace) {
  Builder &B = Tree.builder();
  Memory &Access = Tree.memory();
  auto [FromStart, FromEnd] = Access.bounds(From);
  auto [ToStart, ToEnd] = Access.bounds(To);
  Value *StartsBelow = B.CreateICmpULT(FromStart, ToEnd);
  Value *Clash = B.CreateAnd(StartsBelow, B.CreateICmpULT(ToStart, FromEnd));
  if (!IsInPlace || !isAlike(From, To))
    return Clash;
  Value *Differs = B.CreateICmpNE(From.Pointer, To.Pointer);
  if (From.Stride != To.Stride)
    Differs =
        B.CreateOr(Differs, B.CreateICmpNE(Access.stride(From.as(To.Size)),
                                           Access.stride(To)));
  return B.CreateAnd(Clash, Differs);
}

void copy(Reader &Tree, const View &From, const View &To) {
  Builder &B = Tree.builder();
  const VectorUnit &Unit = Tree.shared().Target.Unit;
  Memory Access(B, Unit);
  Extent Size = To.isDense() ? Extent{To.Size.size(), 1} : To.Size;
  unsigned Width = Unit.width(To.Element);
  forEachBlock(B, Size, {Width, 1}, Width, [&](Origin At, const Layout &L) {
    Access.store(To.as(Size), At, L[0],
                 Access.load(From.as(Size), At, L[0], Reach::Exact));
  });
}

} // namespace

void writeWithoutOverlap(Reader &Tree, const Statement &S, const View &To,
                         function_ref<void(const View &)> Write) {
  Builder &B = Tree.builder();
  SmallVector<std::pair<View, bool>> Operands;
  for (auto [Load, IsInPlace] : S.Hazards)
    if (View From = *matchLoad(Load); !IsInPlace || !isSame(From, To))
      Operands.emplace_back(From, IsInPlace);
  if (Operands.empty())
    return Write(To);

  View Spare{nullptr, To.Element, To.Size, nullptr, Align(16)};
  auto Create = [&] {
    Spare.Pointer = createTemporary(B, Spare.denseBytes(), Spare.Alignment);
  };

  // Pointers into different address spaces can be neither compared nor merged.
  Type *Own =
      B.getPtrTy(B.GetInsertBlock()->getDataLayout().getAllocaAddrSpace());
  if (To.IsVolatile || To.Pointer->getType() != Own ||
      any_of(Operands, [&](auto &Operand) {
        return Operand.first.Pointer->getType() != Own;
      })) {
    Create();
    Write(Spare);
    copy(Tree, Spare, To);
    B.CreateLifetimeEnd(Spare.Pointer);
    return;
  }

  Value *Clash = nullptr;
  for (auto &[From, IsInPlace] : Operands) {
    Value *Here = emitClash(Tree, From, To, IsInPlace);
    Clash = Clash ? B.CreateOr(Clash, Here) : Here;
  }
  View Either = To;
  Either.Alignment = std::min(To.Alignment, Spare.Alignment);
  if (!To.isDense())
    Either.Stride =
        B.CreateSelect(Clash,
                       Tree.memory().stride(
                           {To.Pointer, To.Element, To.Size, nullptr, Align()}),
                       Tree.memory().stride(To));
  if (Spare.denseBytes() <= MaxStackTemporary ||
      Tree.shared().Target.Unit.IsGPU) {
    Create();
    Either.Pointer = B.CreateSelect(Clash, Spare.Pointer, To.Pointer);
    Write(Either);
    emitUnlikely(B, Clash, [&] { copy(Tree, Spare, To); });
    B.CreateLifetimeEnd(Spare.Pointer);
    return;
  }

  // A large temporary is taken only when it is needed, even from the stack.
  BasicBlock *Direct = B.GetInsertBlock();
  Function &F = *Direct->getParent();
  Value *Stack =
      mayUsePool(F) || F.isPresplitCoroutine() ? nullptr : B.CreateStackSave();
  BasicBlock *Detour = emitUnlikely(B, Clash, [&] {
    if (!Stack)
      return Create();
    AllocaInst *Slot =
        B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Spare.denseBytes()));
    Slot->setAlignment(Spare.Alignment);
    Spare.Pointer = Slot;
  });
  PHINode *Pointer = B.CreatePHI(Own, 2);
  Pointer->addIncoming(To.Pointer, Direct);
  Pointer->addIncoming(Spare.Pointer, Detour);
  Either.Pointer = Spare.Pointer = Pointer;
  Write(Either);
  emitUnlikely(B, Clash, [&] { copy(Tree, Spare, To); });
  if (Stack)
    B.CreateStackRestore(Stack);
}

} // namespace tessera::matrix
