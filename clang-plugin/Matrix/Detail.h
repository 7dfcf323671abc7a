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

/// Reports \p E if Clang gave it up with no error.
void checkAbandonedExpr(clang::ASTContext &Context, clang::RecoveryExpr &E);

} // namespace tessera

#endif // TESSERA_PLUGIN_MATRIX_DETAIL_H
