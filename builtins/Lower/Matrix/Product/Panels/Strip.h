//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A vector of neighbouring words in memory, whose length may be known only at
/// run time, and whose last positions may not exist.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PANELS_STRIP_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PANELS_STRIP_H

#include "Lower/Matrix/Product/Panels/Panels.h"

namespace tessera::matrix {

/// A strip is one vector, but never more than the rows of a panel. Its length
/// is a power of two, so it lies within one panel.
class Strip {
public:
  /// \p Width is the positions of a vector; their least number if \p
  /// IsScalable.
  Strip(Builder &B, const PanelProduct &P, unsigned Width, bool IsScalable);

  llvm::VectorType *of(llvm::Type *Element) const {
    return llvm::VectorType::get(Element, Positions);
  }
  llvm::Value *splat(llvm::Value *Scalar) const {
    return B.CreateVectorSplat(Positions, Scalar);
  }
  /// The words in \p Count strips.
  llvm::Value *length(unsigned Count = 1) const;
  /// The address of word \p Index from \p Pointer on.
  llvm::Value *word(llvm::Value *Pointer, llvm::Value *Index) const;

  /// The mask of a whole strip, which is null if that is a whole vector.
  llvm::Value *whole() const { return Whole; }
  /// The mask of a strip's first \p Count words, of which there is at least
  /// one.
  llvm::Value *first(llvm::Value *Count) const;
  /// Positions outside \p Mask are not accessed, and are read as zeros.
  llvm::Value *load(llvm::Type *Element, llvm::Value *From,
                    llvm::Value *Mask) const;
  /// The same, where the other positions of a scalable vector hold anything. To
  /// clear them would take RISC-V an instruction.
  llvm::Value *loadAny(llvm::Type *Element, llvm::Value *From,
                       llvm::Value *Mask) const;
  void store(llvm::Value *Vector, llvm::Value *To, llvm::Value *Mask) const;

  /// Covers \p Count words with a loop over whole strips, and then the rest.
  /// \p Body may replace the values in \p Carried.
  void forEach(llvm::Value *Count, llvm::MutableArrayRef<llvm::Value *> Carried,
               llvm::function_ref<void(llvm::Value *First, llvm::Value *Mask)>
                   Body) const;

  /// Writes `alpha * Sums + beta * C` to the strips of C at \p To.
  void finish(Vectors Sums, llvm::ArrayRef<llvm::Value *> To,
              llvm::Value *Mask) const;
  /// The same for the block of C at \p Corner. Its sums lie in whole strips of
  /// \p Buffer, with \p Stride bytes to a column. Unless it \p MayMask, the
  /// last rows are written in ever shorter vectors.
  void finishBuffer(llvm::Value *Buffer, llvm::Value *Stride,
                    llvm::Value *Corner, llvm::Value *Height,
                    llvm::Value *Width, bool MayMask = true) const;

private:
  Builder &B;
  const PanelProduct &P;
  llvm::ElementCount Positions;
  llvm::Value *Length, *Whole = nullptr;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PANELS_STRIP_H
