//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang copies a matrix in a union or a coroutine frame as an array, which the
/// back end would take apart element by element. This makes it a vector.
///
//===----------------------------------------------------------------------===//

#include "Lower/Matrix/Analysis/Shapes.h"
#include "Lower/Matrix/Prepare/Rewrites.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace tessera::matrix {

/// The vector with the same bytes as the long array \p T, or null.
static Type *asVector(Type *T, const DataLayout &DL) {
  Type *Vector = nullptr;
  if (auto *Array = dyn_cast<ArrayType>(T);
      Array && VectorType::isValidElementType(Array->getElementType()) &&
      Array->getNumElements())
    Vector =
        FixedVectorType::get(Array->getElementType(), Array->getNumElements());
  return Vector && isTooLong(Vector) &&
                 DL.getTypeStoreSize(T) == DL.getTypeStoreSize(Vector)
             ? Vector
             : nullptr;
}

void copyArraysAsVectors(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Load = dyn_cast<LoadInst>(&I);
    Type *Vector = Load && !Load->isAtomic()
                       ? asVector(Load->getType(), F.getDataLayout())
                       : nullptr;
    if (Vector && all_of(Load->users(), IsaPred<StoreInst>))
      Load->mutateType(Vector);
    auto *Store = dyn_cast<StoreInst>(&I);
    auto *C = Store ? dyn_cast<Constant>(Store->getValueOperand()) : nullptr;
    if (C && C->isNullValue())
      if (Type *Zeros = asVector(C->getType(), F.getDataLayout()))
        Store->setOperand(0, Constant::getNullValue(Zeros));
  }
}

} // namespace tessera::matrix
