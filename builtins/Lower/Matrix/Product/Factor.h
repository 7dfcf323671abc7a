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
  /// Lets that temporary have the order in which a transposed factor is stored,
  /// if nothing is done to it after the transposition. \returns whether it
  /// will.
  bool keepOrder();
  void release();

  /// Cells beyond the last k add nothing to a sum.
  llvm::Value *read(Origin At, CellVector L);
  /// For each of \p Rows, the bytes of the four \p Columns. Shifts do this in
  /// half the time that the back end's shuffles of wide vectors take.
  llvm::Value *readBytes(Origin At, CellVector Rows,
                         llvm::ArrayRef<unsigned> Columns);

  /// Reads \p L as it is stored: its elements are not yet the multiplier's.
  llvm::Value *readRaw(Origin At, const CellVector &L, Reach How);
  llvm::Value *fit(llvm::Value *Vector);
  /// Makes the elements of \p Vector add nothing where \p Terms, repeated, are
  /// beyond the last k. The others move up by \p Shift positions.
  llvm::Value *cancel(llvm::Value *Vector, llvm::ArrayRef<unsigned> Terms,
                      unsigned Shift = 0);

  unsigned terms() const { return Which == Left ? Size.Columns : Size.Rows; }
  llvm::Type *element() const { return Matrix->getType()->getScalarType(); }
  bool isSigned() const { return IsSigned; }

private:
  llvm::Constant *padding(unsigned Width) const;

  Reader &Tree;
  const Multiplier &Mul;
  Side Which;
  llvm::Value *Matrix;
  Extent Size;
  std::optional<Window> Within;
  bool IsSigned, IsBiased, KeepsOrder = false;
  std::optional<View> Prepared;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_FACTOR_H
