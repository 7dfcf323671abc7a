//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads a transposed A along its rows, and turns it in registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_ROWREADER_H
#define TESSERA_LOWER_MATRIX_PRODUCT_ROWREADER_H

#include "Lower/Matrix/Product/Factor.h"
#include "Lower/Matrix/Product/Plan.h"

namespace tessera::matrix {

/// Each load takes 16 bytes of one row. Loads put the rows side by side, so
/// that no shuffle leaves its own 16 bytes. For rows a to h of floats, with
/// AVX2:
///
///   a0 a1 a2 a3 e0 e1 e2 e3        a0 b0 c0 d0 e0 f0 g0 h0
///   b0 b1 b2 b3 f0 f1 f2 f3   ->   a1 b1 c1 d1 e1 f1 g1 h1
///   c0 c1 c2 c3 g0 g1 g2 g3        a2 b2 c2 d2 e2 f2 g2 h2
///   d0 d1 d2 d3 h0 h1 h2 h3        a3 b3 c3 d3 e3 f3 g3 h3
///
/// The terms that one step takes from a row move as one word. So each doubling
/// of the spread saves a round of shuffles, and in the end none is left.
class RowReader {
public:
  RowReader(Reader &Tree, Factor &A, const Multiplier &Mul, const Panel &Form,
            Origin At)
      : Tree(Tree), B(Tree.builder()), A(A), Mul(Mul), Form(Form), At(At) {}

  /// What each of a group of steps multiplies into \p Sums. Their terms start
  /// at \p First. Those beyond the last k are holes.
  Vectors read(const CellVector &Sums, unsigned First);

private:
  Vectors readSquares(const CellVector &Sums, unsigned First);
  Vectors readFlat(const CellVector &Sums);
  llvm::Value *loadRun(const CellVector &L);
  llvm::Value *loadRuns(const CellVector &L, unsigned Run);
  llvm::Value *widen(llvm::Value *Narrow, bool IsHigh, unsigned Side);

  Reader &Tree;
  Builder &B;
  Factor &A;
  const Multiplier &Mul;
  const Panel &Form;
  Origin At;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_ROWREADER_H
