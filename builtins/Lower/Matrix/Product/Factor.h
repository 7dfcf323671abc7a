//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One side of a product, read in the form that the multiplier wants.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_FACTOR_H
#define TESSERA_LOWER_MATRIX_PRODUCT_FACTOR_H

#include "Lower/Matrix/Emit/Reader.h"
#include "Lower/Matrix/Product/Multiplier.h"
#include "Lower/Matrix/Product/Plan.h"

namespace tessera::matrix {

class Factor {
public:
  enum Side { Left, Right };

  /// If \p P is a block of a larger product, \p Within is where the factor
  /// lies.
  Factor(Reader &Tree, const Product &P, const Multiplier &Mul, Side Which,
         std::optional<Window> Within);

  /// Whether reading takes more than loads and shuffles.
  bool isComputed() const;
  unsigned length() const { return Tree.lengthOf(Matrix); }
  /// Whether some neighbours in a column are far apart.
  bool isTransposed() const;
  /// Whether all neighbours in a row are side by side.
  bool runsAlongRows() const { return Tree.runsAlongRows(Matrix); }
  /// A type as large as the elements that one step multiplies into one sum.
  llvm::Type *word() const { return Mul.Dot ? Mul.Sum : Mul.Operand; }
  /// Whether its operands have no gaps.
  bool isDense() const;
  /// Whether its stride is known only at run time.
  bool isStrided() const;

  uint64_t preparedBytes() const {
    return uint64_t(Size.size()) * Mul.Operand->getScalarSizeInBits() / 8;
  }
  /// Writes the whole factor to a temporary, which later reads use.
  void prepare();
  void release();

  /// Cells beyond the last k add nothing to a sum.
  llvm::Value *read(Origin At, CellVector L);
  /// For each of \p Rows, the bytes of the four \p Columns. Shifts do this in
  /// half the time that the back end's shuffles of wide vectors take.
  llvm::Value *readBytes(Origin At, CellVector Rows,
                         llvm::ArrayRef<unsigned> Columns);

  /// Reads the rows of a transposed A, and returns the vector that each of a
  /// group of steps multiplies into \p Sums. Their terms start at \p First.
  /// Those beyond the last k are holes.
  Vectors turn(Origin At, const CellVector &Sums, const Panel &Form,
               unsigned First);
  /// Makes the elements of \p Vector add nothing where \p Terms, repeated, are
  /// beyond the last k.
  llvm::Value *cancel(llvm::Value *Vector, llvm::ArrayRef<unsigned> Terms);

private:
  unsigned terms() const { return Which == Left ? Size.Columns : Size.Rows; }
  llvm::Value *load(Origin At, const CellVector &L, Reach How);
  llvm::Value *loadSegments(Origin At, const CellVector &L, unsigned Positions);
  Vectors turnFlat(Origin At, const CellVector &Sums, const Panel &Form);
  llvm::Value *fit(llvm::Value *Vector);
  llvm::Constant *padding(unsigned Width) const;

  Reader &Tree;
  const Multiplier &Mul;
  Side Which;
  llvm::Value *Matrix;
  Extent Size;
  std::optional<Window> Within;
  bool IsSigned, IsBiased;
  std::optional<View> Prepared;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_FACTOR_H
