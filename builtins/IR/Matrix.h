//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operation behind __builtin_matrix_multiply_add.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_IR_MATRIX_H
#define TESSERA_IR_MATRIX_H

#include "IR/Element.h"
#include "IR/Operation.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace tessera {

/// `<M*N x C> @tessera.matrix.multiply_add.mMnNkK.A.B.C(<M*K x A>, <K*N x B>,
/// <M*N x C>)`, with every matrix in column-major order.
struct MultiplyAdd {
  static constexpr llvm::StringLiteral Prefix = "tessera.matrix.multiply_add.";

  Shape Size;
  Element A, B, C;

  /// Whether products of A and B can be summed in C.
  bool hasValidElements() const;

  std::string name() const;
  llvm::FunctionType *type(llvm::LLVMContext &Context) const;
  static llvm::Expected<MultiplyAdd> parse(const llvm::Function &F);
};

/// The function attribute that says in which order, "column-major" or
/// "row-major", llvm.matrix intrinsics hold their elements. It also shows that
/// a module's long vectors are matrices.
constexpr llvm::StringLiteral LayoutAttribute = "tessera-matrix-layout";

/// Replaces \p Call, of this operation or llvm.matrix.multiply, by one that
/// takes the transposes of its operands and gives that of its result.
void transposeProduct(llvm::CallInst &Call);

/// Restates the intrinsics of a row-major function in column-major terms: a
/// row-major matrix is the column-major matrix of its transpose.
bool makeColumnMajor(llvm::Function &F);

/// The function attribute that says that an operating system lies below, though
/// the function is "no-builtins": -fno-builtin as opposed to -ffreestanding.
constexpr llvm::StringLiteral HostedAttribute = "tessera-hosted";

/// The "llvm.assume" string of a function that must not allocate.
constexpr llvm::StringLiteral NonAllocating = "tessera_nonallocating";

/// A function that others can call takes larger matrices than this by address.
constexpr unsigned MaxElementsByValue = 1024;

/// The "llvm.assume" string of a function whose long vectors are not matrices,
/// and so keep their calling convention.
constexpr llvm::StringLiteral PassesVectors = "tessera_passes_vectors";

} // namespace tessera

#endif // TESSERA_IR_MATRIX_H
