//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Recognises the instructions that work on matrices, and describes each in
/// column-major terms.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_ANALYSIS_OPERATIONS_H
#define TESSERA_LOWER_MATRIX_ANALYSIS_OPERATIONS_H

#include "IR/Matrix.h"
#include "Lower/Matrix/Analysis/View.h"

namespace tessera::matrix {

/// `A * B` or `A * B + C`. Operands are named by their uses, which stay valid
/// when a value is replaced.
struct Product {
  /// The instruction whose value this is.
  llvm::Instruction *Result;
  llvm::Use *A, *B, *C = nullptr;
  Shape Size;
  /// Matters only where integers are widened.
  bool IsASigned = true, IsBSigned = true;
  /// What may differ from multiplying, rounding and adding in order of k.
  bool MayFuse = true, MayReorder = true;

  Extent extentOfA() const { return {Size.M, Size.K}; }
  Extent extentOfB() const { return {Size.K, Size.N}; }
  Extent extent() const { return {Size.M, Size.N}; }
  llvm::Type *operandType() const { return (*A)->getType()->getScalarType(); }
  llvm::Type *resultType() const { return Result->getType()->getScalarType(); }

  /// Matches tessera.matrix.multiply_add and llvm.matrix.multiply.
  static std::optional<Product> match(llvm::Value *V);
  /// Takes in \p User, if it adds something to the product and may be fused.
  void absorb(llvm::Instruction &User);
};

/// The extent of the result, if \p V is a transposition of its first operand.
std::optional<Extent> matchTranspose(const llvm::Value *V);

/// Plain loads and stores have no shape; their view is one long column.
std::optional<View> matchLoad(llvm::Value *V);
/// What is stored is the first operand.
std::optional<View> matchStore(llvm::Value *V);

/// The extent of \p V, if its operation means nothing without it.
std::optional<Extent> ownExtent(llvm::Value *V);

/// Whether \p T is a vector whose elements each have an address.
bool canHoldMatrix(const llvm::Type *T);

/// Whether \p V compares matrices for one selection and nothing else. Bits have
/// no address, so it is always evaluated together with that selection.
bool isOwnCondition(const llvm::Value *V);

/// Whether each position of \p V comes from that position of its vector
/// operands.
bool isElementwise(const llvm::Value *V);

/// The operands of \p I, or the arguments of a call.
llvm::iterator_range<llvm::Use *> inputsOf(llvm::Instruction &I);

/// Whether any code at all may run between the start of \p I and an end of it:
/// it returns twice, or suspends a coroutine.
bool hidesControlFlow(const llvm::Instruction &I);

/// Whether \p F is an llvm.matrix intrinsic or Tessera's operation.
bool isMatrixOperation(const llvm::Function &F);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_ANALYSIS_OPERATIONS_H
