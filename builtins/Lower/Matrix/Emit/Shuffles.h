//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves elements between vectors.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_SHUFFLES_H
#define TESSERA_LOWER_MATRIX_EMIT_SHUFFLES_H

#include "Lower/Matrix/Analysis/Cells.h"

namespace tessera::matrix {

/// Shuffles are cheapest inside aligned segments of a vector that have this
/// size.
constexpr unsigned SegmentBits = 128;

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

/// One position of one vector; the default is any value.
struct Pick {
  llvm::Value *Vector = nullptr;
  unsigned Position = 0;
};

/// Builds the vector that holds \p Picks, of which at least one is not empty.
llvm::Value *gather(Builder &B, llvm::ArrayRef<Pick> Picks);

/// \p Count positions of \p V from \p First on, in a vector of \p Width
/// positions.
llvm::Value *slice(Builder &B, llvm::Value *V, unsigned First, unsigned Count,
                   unsigned Width);

/// Fills a vector of \p Width positions with copies of all of \p V.
llvm::Value *repeat(Builder &B, llvm::Value *V, unsigned Width);

/// \p V, hidden from the back end's search for patterns.
llvm::Value *fence(Builder &B, llvm::Value *V);

/// Sees \p V as words of type \p Word, and makes \p Count copies of one of
/// them.
llvm::Value *splatWord(Builder &B, llvm::Value *V, llvm::Type *Word,
                       unsigned Index, unsigned Count);

/// Transposes a square block of vectors, a power of two of them.
void transposeSquare(Builder &B, llvm::MutableArrayRef<llvm::Value *> Block);

/// Transposes the blocks that lie side by side in \p Rows, a power of two of
/// vectors. Each block is \p Side positions wide, and its elements are words of
/// \p Word positions. `abcd ABCD` becomes `aAcC bBdD` with a side of 2, and
/// `aAbB cCdD` with a side of 4.
void transposeWords(Builder &B, llvm::MutableArrayRef<llvm::Value *> Rows,
                    unsigned Word, unsigned Side);

/// Interleaves the words of the low or high halves of each \p Side positions.
llvm::Value *zipWords(Builder &B, llvm::Value *X, llvm::Value *Y, bool IsHigh,
                      unsigned Word, unsigned Side);

/// A matrix that is held in vectors.
class Pieces {
public:
  Pieces() = default;
  explicit Pieces(unsigned Size) : Elements(Size) {}
  /// The matrix that the one vector \p Flat holds in column-major order.
  explicit Pieces(llvm::Value *Flat);

  void add(llvm::Value *Vector, const CellVector &L, Extent Size);
  llvm::Value *read(Builder &B, const CellVector &L, Extent Size) const;
  llvm::Value *flatten(Builder &B) const { return gather(B, Elements); }

private:
  std::vector<Pick> Elements;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_SHUFFLES_H
