//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The loop along k of one tile, whose sums stay in registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PANELS_STEPS_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PANELS_STEPS_H

#include "Lower/Matrix/Product/Panels/Strip.h"
#include "Lower/Matrix/Product/Panels/Words.h"

namespace tessera::matrix {

/// The columns of B that a row of tiles reads, in the multiplier's parts.
struct Sliver {
  /// Where the first of them lies in the operand.
  llvm::Value *Source;
  /// Where each column's parts lie, and the bytes to the next step and part.
  Vectors Columns;
  llvm::Value *Step;
  unsigned Part;
  /// If not null, an array with what each column's sums start as.
  llvm::Value *Starts = nullptr;
};

/// Some strips of rows by some columns.
struct Tile {
  /// The first step of each strip of A, and that strip's mask.
  Vectors A, Masks;
  unsigned Columns;
};

class Stepper {
public:
  Stepper(Builder &B, const PanelProduct &P, const WordMultiplier &W,
          const Strip &Rows)
      : B(B), P(P), W(W), Rows(Rows) {}

  /// Makes the \p Count columns of B from \p First on ready to be read. There
  /// are never more than \p Most.
  Sliver prepare(llvm::Value *First, llvm::Value *Count, unsigned Most) const;

  /// The sums of \p T in C's type, column by column.
  Vectors sum(const Tile &T, const Sliver &From) const;

private:
  /// A position along k, as the bytes from the first step of A and of B.
  struct Place {
    llvm::Value *A, *B;
  };

  Vectors sumSteps(const Tile &T, const Sliver &From, Place At,
                   llvm::Value *Count,
                   llvm::ArrayRef<llvm::Value *> Starts) const;
  Vectors sumBlocks(const Tile &T, const Sliver &From) const;

  Builder &B;
  const PanelProduct &P;
  const WordMultiplier &W;
  const Strip &Rows;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PANELS_STEPS_H
