//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions with which a CPU multiplies small matrices.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_MATRIXINSTRUCTIONS_H
#define TESSERA_TARGET_MATRIXINSTRUCTIONS_H

#include "IR/Element.h"
#include "llvm/IR/Intrinsics.h"

namespace tessera {

/// It sums integers in 32 bits, doubles in `double`, and other floats in
/// `float`.
struct MatrixInstruction {
  enum Family {
    AMX,  ///< 16x16 words by 16x16 words, in tile registers.
    SME,  ///< The outer product of two vectors of words, in a tile of ZA.
    MMLA, ///< 2x2 words by 2x2 words, in each 128 bits of a vector.
  };

  llvm::StringLiteral Needs;
  Family Unit;
  llvm::StringLiteral Name;
  /// The elements of its two operands.
  Element First, Second;
  llvm::Intrinsic::ID Intrinsic;
  /// The form on SVE's vectors, if there is one besides.
  llvm::Intrinsic::ID Scalable = llvm::Intrinsic::not_intrinsic;

  /// Whether its sums have registers of their own, which take long to set up.
  bool hasTiles() const { return Unit != MMLA; }

  /// The best that the target, the options and the mode of \p F allow for the
  /// product of \p A and \p B, with tiles or without; or null. A tile unit
  /// takes B first, since the rows of its tiles are the columns of the result.
  /// MMLA may take either.
  static const MatrixInstruction *find(const llvm::Function &F, Element A,
                                       Element B, bool HasTiles);
};

} // namespace tessera

#endif // TESSERA_TARGET_MATRIXINSTRUCTIONS_H
