//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Estimates the time and the code that the tiles of a product take.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_COSTS_H
#define TESSERA_LOWER_MATRIX_PRODUCT_COSTS_H

#include "Lower/Matrix/Product/Multiplier.h"
#include "Lower/Matrix/Product/Plan.h"

namespace tessera::matrix {

class Costs {
public:
  Costs(const Product &P, const Multiplier &Mul, const VectorUnit &Unit,
        ProductContext Context);

  unsigned bits(unsigned Width) const {
    return Width * Mul.Sum->getScalarSizeInBits();
  }
  unsigned steps(const Panel &Band) const {
    return llvm::divideCeil(K, Band.Spread * Mul.depth());
  }

  /// The time of one band of a panel.
  double panelCycles(const Panel &Band) const;
  /// The time of one tile that has several columns to a vector.
  double denseCycles(const Panel &Tile) const;
  /// What a plan loses once for its width, and for having a second panel.
  double widthCycles(unsigned Width) const;
  double seamCycles(unsigned Width) const;
  /// Whether there are steps enough to repay adding up an element's positions.
  bool repaysSpread(const Panel &Band) const;

  unsigned instructionsPerStep(const Panel &Band, unsigned Columns) const;
  /// The instructions of a panel whose loops along k are not unrolled.
  double length(const Panel &Band) const;
  /// The same for a whole statement.
  double length(const Plan &Chosen) const;
  /// The instructions that each one counted in a step stands for.
  double expansion() const;

private:
  struct Losses;
  struct Work;
  static const Losses &lossesOf(const VectorUnit &Unit);

  double passes(unsigned Width) const {
    return llvm::divideCeil(bits(Width), Unit.DatapathBits);
  }
  bool hasSegments(unsigned Width) const;
  double chainCycles(double Steps) const;
  double passesPerColumn(const Panel &Band) const;
  double cycles(const Work &W, unsigned Width) const;

  Work readOfA(const Panel &Band) const;
  Work turnOfA(const Panel &Band) const;
  Work addUp(const Panel &Band, unsigned Columns) const;
  Work finish(const Panel &Band, unsigned Columns) const;
  double tileCycles(const Panel &Band, unsigned Columns) const;
  double fetchCycles() const;
  double missFactor(const Panel &Band) const;

  const Product &P;
  unsigned M, N, K;
  const Multiplier &Mul;
  const VectorUnit &Unit;
  const Losses &Loss;
  ProductContext Context;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_COSTS_H
