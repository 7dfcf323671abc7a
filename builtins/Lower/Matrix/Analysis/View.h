//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Where a matrix lies in memory.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_ANALYSIS_VIEW_H
#define TESSERA_LOWER_MATRIX_ANALYSIS_VIEW_H

#include "Lower/Matrix/Analysis/Cells.h"

namespace tessera::matrix {

/// A column-major matrix in memory.
struct View {
  llvm::Value *Pointer;
  llvm::Type *Element;
  Extent Size;
  /// The elements from one column to the next; null if there are no gaps.
  llvm::Value *Stride = nullptr;
  llvm::Align Alignment;
  bool IsVolatile = false;

  bool isDense() const { return !Stride; }
  /// Whether a later column may lie at a lower address.
  bool mayDescend() const {
    auto *Known = llvm::dyn_cast_or_null<llvm::ConstantInt>(Stride);
    return Stride && (!Known || Known->isNegative());
  }
  unsigned elementBytes() const { return Element->getScalarSizeInBits() / 8; }
  uint64_t denseBytes() const { return uint64_t(Size.size()) * elementBytes(); }
  /// A dense matrix can be seen in any shape that has as many elements.
  View as(Extent Shape) const {
    View Result = *this;
    Result.Size = Shape;
    return Result;
  }
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_ANALYSIS_VIEW_H
