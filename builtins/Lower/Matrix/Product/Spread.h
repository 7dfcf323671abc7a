//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lays out sums whose terms are spread over several positions, and adds those
/// positions up.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_SPREAD_H
#define TESSERA_LOWER_MATRIX_PRODUCT_SPREAD_H

#include "Lower/Matrix/Product/Multiplier.h"
#include "Lower/Matrix/Product/Plan.h"

namespace tessera::matrix {

/// Where a shuffle of two vectors is cheap only inside segments of 128 bits,
/// the rows may lie in the order that such shuffles put right. With AVX2, eight
/// rows of floats and a spread of 2 are `0011 4455` and `2233 6677`. The even
/// positions of each segment plus the odd ones are then `0123 4567`.
class Spreader {
public:
  Spreader(const Panel &Form, const Multiplier &Mul, const VectorUnit &Unit);

  /// The rows of one column of sums, from \p First on. The last vector may be
  /// as narrow as \p MinWidth.
  Layout rows(unsigned First, unsigned MinWidth) const;

  /// Leaves one position for each cell of a tile. A vector has several columns
  /// only with \p JoinsColumns.
  void addUp(Builder &B, Layout &L, Vectors &Sums, bool JoinsColumns) const;

private:
  struct Part;
  Part addNeighbours(Builder &B, llvm::ArrayRef<Part> Pair, unsigned Word,
                     unsigned Span) const;

  const Panel &Form;
  const VectorUnit &Unit;
  /// The positions among which any shuffle of two vectors is cheap.
  unsigned Segment;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_SPREAD_H
