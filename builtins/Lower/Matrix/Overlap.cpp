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

#include "Lower/Matrix/Overlap.h"
#include "Lower/Matrix/Loops.h"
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
  Value *Clash = B.CreateAnd(B.CreateICmpULT(From.Pointer, Access.end(To)),
                             B.CreateICmpULT(To.Pointer, Access.end(From)));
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
  unsigned Width = Unit.lanes(To.Element);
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

  Scratch &Temporaries = Tree.shared().Temporaries;
  View Spare{nullptr, To.Element, To.Size, nullptr, Align(16)};
  auto Acquire = [&] {
    Spare.Pointer = Temporaries.acquire(B, Spare.denseBytes(), Spare.Alignment);
  };
  auto CopyBack = [&] {
    copy(Tree, Spare, To);
    Temporaries.release(B, Spare.Pointer);
  };

  // Pointers into different address spaces can be neither compared nor merged.
  Type *Own =
      B.getPtrTy(B.GetInsertBlock()->getDataLayout().getAllocaAddrSpace());
  if (To.IsVolatile || To.Pointer->getType() != Own ||
      any_of(Operands, [&](auto &Operand) {
        return Operand.first.Pointer->getType() != Own;
      })) {
    Acquire();
    Write(Spare);
    return CopyBack();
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
  bool UsesHeap = Temporaries.usesHeap(Spare.denseBytes());
  if (UsesHeap) {
    BasicBlock *Direct = B.GetInsertBlock();
    BasicBlock *Detour = emitUnlikely(B, Clash, Acquire);
    PHINode *Pointer = B.CreatePHI(Own, 2);
    Pointer->addIncoming(To.Pointer, Direct);
    Pointer->addIncoming(Spare.Pointer, Detour);
    Either.Pointer = Spare.Pointer = Pointer;
  } else {
    Acquire();
    Either.Pointer = B.CreateSelect(Clash, Spare.Pointer, To.Pointer);
  }

  Write(Either);
  if (UsesHeap) {
    emitUnlikely(B, Clash, CopyBack);
  } else {
    emitUnlikely(B, Clash, [&] { copy(Tree, Spare, To); });
    Temporaries.release(B, Spare.Pointer);
  }
}

} // namespace tessera::matrix
