//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the checks of matrix code share.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_MATRIX_DETAIL_H
#define TESSERA_PLUGIN_MATRIX_DETAIL_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Diagnostic.h"

namespace tessera {

template <unsigned N>
clang::DiagnosticBuilder error(clang::ASTContext &Context,
                               clang::SourceLocation At,
                               const char (&Format)[N]) {
  clang::DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
  return Diagnostics.Report(
      At, Diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, Format));
}

inline bool isMatrix(const clang::Expr *E) {
  return !E->getType().isNull() && E->getType()->isMatrixType();
}

inline bool isEmptyList(const clang::Expr *E) {
  const auto *List = llvm::dyn_cast<clang::InitListExpr>(E);
  return List && List->getNumInits() == 0 && isMatrix(List);
}

/// The first element of \p List that matters. In C, Clang drops them all with
/// no more than a warning.
const clang::Expr *droppedElement(const clang::ASTContext &Context,
                                  const clang::InitListExpr &List);

/// The vector type with the elements of the type \p Matrix.
inline clang::QualType flatType(clang::ASTContext &Context,
                                clang::QualType Matrix) {
  const auto *T = Matrix->castAs<clang::ConstantMatrixType>();
  return Context.getVectorType(T->getElementType(),
                               T->getNumElementsFlattened(),
                               clang::VectorKind::Generic);
}

/// \p Vector, which is of that type, as a matrix.
inline clang::Expr *asMatrix(clang::ASTContext &Context, clang::Expr *Vector,
                             clang::QualType Matrix) {
  return clang::ImplicitCastExpr::Create(Context, Matrix, clang::CK_BitCast,
                                         Vector, nullptr, clang::VK_PRValue,
                                         {});
}

} // namespace tessera

#endif // TESSERA_PLUGIN_MATRIX_DETAIL_H
