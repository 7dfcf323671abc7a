//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says which elements of a matrix a vector holds, and moves elements between
/// vectors.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_LANES_H
#define TESSERA_LOWER_MATRIX_LANES_H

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

/// The place of one element. The default is a hole: a lane that holds none.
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

/// The cell in each lane of one vector. Rows 4 to 6 of column 1, in a vector of
/// four, are {4,1} {5,1} {6,1} {hole}.
using Lanes = llvm::SmallVector<Cell, 16>;
/// The lanes of several vectors.
using Layout = llvm::SmallVector<Lanes, 0>;

/// A loop's counter, with its greatest value. Without a loop it is zero.
struct Counter {
  llvm::Value *Value = nullptr;
  unsigned Max = 0;
};

/// What is added, at run time, to the row and column of every cell.
struct Origin {
  Counter Row, Column;

  bool isConstant() const { return !Row.Value && !Column.Value; }
  Origin transposed() const { return {Column, Row}; }
};

/// Fills \p L with holes up to a power of two of at least \p MinWidth lanes.
Lanes padded(Lanes L, unsigned MinWidth = 1);

/// Cuts \p Cells into vectors of \p Width lanes, and a narrower last one.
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

/// One lane of one vector; the default is any value.
struct Pick {
  llvm::Value *Vector = nullptr;
  unsigned Lane = 0;
};

/// Builds the vector that holds \p Picks, of which at least one is not empty.
llvm::Value *gather(Builder &B, llvm::ArrayRef<Pick> Picks);

/// \p Count lanes of \p V from \p First on, in a vector of \p Width lanes.
llvm::Value *slice(Builder &B, llvm::Value *V, unsigned First, unsigned Count,
                   unsigned Width);

/// Fills a vector of \p Width lanes with copies of all of \p V.
llvm::Value *repeat(Builder &B, llvm::Value *V, unsigned Width);

/// Transposes a square block of vectors, a power of two of them.
void transposeSquare(Builder &B, llvm::MutableArrayRef<llvm::Value *> Block);

/// A matrix that is held in vectors.
class Pieces {
public:
  Pieces() = default;
  explicit Pieces(unsigned Size) : Elements(Size) {}
  /// The matrix that the one vector \p Flat holds in column-major order.
  explicit Pieces(llvm::Value *Flat);

  void add(llvm::Value *Vector, const Lanes &L, Extent Size);
  llvm::Value *read(Builder &B, const Lanes &L, Extent Size) const;
  llvm::Value *flatten(Builder &B) const { return gather(B, Elements); }

private:
  std::vector<Pick> Elements;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_LANES_H
