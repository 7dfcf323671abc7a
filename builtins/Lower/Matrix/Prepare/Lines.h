//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes a matrix of one row or column, such as a bias.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PREPARE_LINES_H
#define TESSERA_LOWER_MATRIX_PREPARE_LINES_H

#include "Lower/Matrix/Analysis/Cells.h"
#include "llvm/IR/MatrixBuilder.h"

namespace tessera::matrix {

/// The matrix that has \p Line in each column, or in each row. It is a product
/// with ones, which is exact and costs the same when it is transposed.
inline llvm::Value *repeatLine(Builder &B, llvm::Value *Line, Extent Size,
                               bool IsColumn) {
  auto *T = llvm::FixedVectorType::get(Line->getType()->getScalarType(),
                                       IsColumn ? Size.Columns : Size.Rows);
  llvm::Value *Ones = T->isIntOrIntVectorTy() ? llvm::ConstantInt::get(T, 1)
                                              : llvm::ConstantFP::get(T, 1);
  return llvm::MatrixBuilder(B).CreateMatrixMultiply(
      IsColumn ? Line : Ones, IsColumn ? Ones : Line, Size.Rows, 1,
      Size.Columns);
}

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PREPARE_LINES_H
