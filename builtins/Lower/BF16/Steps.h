//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The steps of the bf16 lowering; Passes.cpp says when each runs. Each returns
/// whether it changed anything.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_BF16_STEPS_H
#define TESSERA_LOWER_BF16_STEPS_H

#include "llvm/IR/Operator.h"

namespace tessera {

/// Whether \p T is bf16 or a vector of it.
inline bool isBF16(const llvm::Type *T) {
  return T->getScalarType()->isBFloatTy();
}

/// Whether \p T holds bf16 anywhere, as a member or in a signature.
inline bool containsBF16(const llvm::Type *T) {
  return T->isBFloatTy() || llvm::any_of(T->subtypes(), containsBF16);
}

/// Whether the result or an operand of \p I is bf16 or a vector of it.
inline bool touchesBF16(const llvm::Instruction &I) {
  return isBF16(I.getType()) ||
         llvm::any_of(I.operand_values(), [](const llvm::Value *Operand) {
           return isBF16(Operand->getType());
         });
}

/// Whether fast-math flags release \p I from the portable result.
inline bool mayApproximate(const llvm::Instruction &I) {
  return llvm::isa<llvm::FPMathOperator>(I) && I.hasApproxFunc();
}

/// Stops the optimiser from fusing bf16 operations with their neighbours.
bool forbidContraction(llvm::Function &F);

/// Turns atomic bf16 arithmetic into loops, where the back end would round it
/// wrongly.
bool expandAtomics(llvm::Function &F);

/// Expands the constrained bf16 intrinsics whose result depends on the rounding
/// mode, and turns the others into ordinary operations.
bool expandConstrained(llvm::Function &F);

/// Rewrites each bf16 operation that no instruction does correctly. Unless
/// \p IsFinal, it leaves those that are better rewritten after vectorisation.
bool expandOperations(llvm::Function &F, bool IsFinal);

/// Gives bf16 the requested spelling in every mangled name.
bool respellSymbols(llvm::Module &M);

} // namespace tessera

#endif // TESSERA_LOWER_BF16_STEPS_H
