//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tells the two kinds of 16-bit floating-point type apart.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_BF16_HALVES_H
#define TESSERA_PLUGIN_BF16_HALVES_H

#include "clang/AST/Type.h"

namespace tessera {

/// The element type of a vector, matrix or complex number, or else \p T.
inline clang::QualType scalarOf(clang::QualType T) {
  if (const auto *Vector = T->getAs<clang::VectorType>())
    return Vector->getElementType();
  if (const auto *Matrix = T->getAs<clang::MatrixType>())
    return Matrix->getElementType();
  if (const auto *Complex = T->getAs<clang::ComplexType>())
    return Complex->getElementType();
  return T;
}

/// Whether the elements of one type are bf16 and those of the other IEEE half.
inline bool mixesBF16AndHalf(clang::QualType A, clang::QualType B) {
  if (A.isNull() || B.isNull())
    return false;
  A = scalarOf(A.getAtomicUnqualifiedType());
  B = scalarOf(B.getAtomicUnqualifiedType());
  if (B->isBFloat16Type())
    std::swap(A, B);
  return A->isBFloat16Type() && (B->isFloat16Type() || B->isHalfType());
}

} // namespace tessera

#endif // TESSERA_PLUGIN_BF16_HALVES_H
