//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says which elements of a matrix a vector holds. A place in the matrix is a
/// cell, and a place in a vector is a position.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_ANALYSIS_CELLS_H
#define TESSERA_LOWER_MATRIX_ANALYSIS_CELLS_H

#include "llvm/IR/IRBuilder.h"

namespace tessera::matrix {

using Builder = llvm::IRBuilder<>;
using Vectors = llvm::SmallVector<llvm::Value *>;

struct Extent {
  unsigned Rows, Columns;

  unsigned size() const { return Rows * Columns; }
  Extent transposed() const { return {Columns, Rows}; }
  bool operator==(Extent E) const {
    return Rows == E.Rows && Columns == E.Columns;
  }
};

/// The place of one element. The default is a hole: a position that holds none.
struct Cell {
  unsigned Row = ~0U, Column = ~0U;

  bool isHole() const { return Row == ~0U; }
  bool operator==(Cell C) const { return Row == C.Row && Column == C.Column; }
  /// The position in column-major order.
  unsigned indexIn(Extent E) const { return Column * E.Rows + Row; }
  static Cell at(unsigned Index, Extent E) {
    return {Index % E.Rows, Index / E.Rows};
  }
};

/// The cell in each position of one vector. Rows 4 to 6 of column 1, in a
/// vector of four, are {4,1} {5,1} {6,1} {hole}.
using CellVector = llvm::SmallVector<Cell, 16>;
/// The positions of several vectors.
using Layout = llvm::SmallVector<CellVector, 0>;

/// Fills \p L with holes up to a power of two of at least \p MinWidth
/// positions.
CellVector padded(CellVector L, unsigned MinWidth = 1);

/// Cuts \p Cells into vectors of \p Width positions, and a narrower last one.
Layout cut(llvm::ArrayRef<Cell> Cells, unsigned Width, unsigned MinWidth = 1);

/// The block of size \p Size at \p First, each column in vectors of its own.
Layout columnLayout(Cell First, Extent Size, unsigned Width,
                    unsigned MinWidth = 1);

/// A whole matrix in column-major order, with no holes between its columns.
Layout denseLayout(Extent Size, unsigned Width);

/// Whether a matrix that stays in registers has several columns to a vector.
bool sharesVectors(Extent Size, unsigned Width);

inline unsigned widthOf(const llvm::Value *V) {
  return llvm::cast<llvm::FixedVectorType>(V->getType())->getNumElements();
}

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_ANALYSIS_CELLS_H
