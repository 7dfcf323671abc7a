//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Allocates and frees temporary matrices.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Scratch.h"
#include "Lower/Matrix/Loops.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessera::matrix {

AllocaInst *Scratch::reserve(uint64_t Bytes, Align Alignment) {
  return new AllocaInst(ArrayType::get(Type::getInt8Ty(F.getContext()), Bytes),
                        F.getDataLayout().getAllocaAddrSpace(), nullptr,
                        Alignment, "matrix.temp", F.getEntryBlock().begin());
}

Value *Scratch::acquire(Builder &B, uint64_t Bytes, Align Alignment) {
  if (!usesHeap(Bytes)) {
    AllocaInst *Slot = reserve(Bytes, Alignment);
    B.CreateLifetimeStart(Slot);
    return Slot;
  }
  // The function's attributes were inferred before it allocated or trapped.
  F.removeFnAttr(Attribute::NoFree);
  F.setMemoryEffects(F.getMemoryEffects() |
                     MemoryEffects::inaccessibleMemOnly());

  Type *Size = B.getIntPtrTy(F.getDataLayout());
  CallInst *Pointer =
      B.CreateCall(F.getParent()->getOrInsertFunction("aligned_alloc",
                                                      B.getPtrTy(), Size, Size),
                   {ConstantInt::get(Size, CacheLine),
                    ConstantInt::get(Size, alignTo(Bytes, CacheLine))},
                   "matrix.temp");
  Pointer->setDoesNotThrow();
  emitUnlikely(B, B.CreateIsNull(Pointer),
               [&] { B.CreateIntrinsic(Intrinsic::trap, {}); });
  return Pointer;
}

void Scratch::release(Builder &B, Value *Pointer) {
  if (isa<AllocaInst>(Pointer))
    B.CreateLifetimeEnd(Pointer);
  else
    B.CreateFree(Pointer)->setDoesNotThrow();
}

} // namespace tessera::matrix
