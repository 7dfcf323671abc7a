//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang emits ill-typed IR for most conversions between bf16 and half. `float`
/// holds both exactly, so a detour through it changes no value.
///
/// Upstream: llvm/llvm-project#90738 and #89051.
///
//===----------------------------------------------------------------------===//

#include "BF16/Halves.h"
#include "Internals/Internals.h"
#include "compat/AST.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace tessera {

/// \p E converted to `float`, element by element.
static Expr *asFloat(ASTContext &Context, Expr *E) {
  if (const auto *Vector = E->getType()->getAs<VectorType>()) {
    QualType Floats =
        Context.getExtVectorType(Context.FloatTy, Vector->getNumElements());
    return compat::convertVector(Context, E, Floats);
  }
  const auto *Matrix = E->getType()->getAs<ConstantMatrixType>();
  QualType Floats =
      Matrix
          ? Context.getConstantMatrixType(Context.FloatTy, Matrix->getNumRows(),
                                          Matrix->getNumColumns())
          : Context.FloatTy;
  return ImplicitCastExpr::Create(Context, Floats,
                                  Matrix ? CK_MatrixCast : CK_FloatingCast, E,
                                  /*BasePath=*/nullptr, VK_PRValue, {});
}

void mendHalfConversion(ASTContext &Context, Stmt &S) {
  const auto *Cast = dyn_cast<CastExpr>(&S);
  if (Cast ? Cast->getCastKind() != CK_FloatingCast &&
                 Cast->getCastKind() != CK_MatrixCast
           : !isa<ConvertVectorExpr>(S))
    return;
  Stmt *&Operand = *S.child_begin();
  if (mixesBF16AndHalf(cast<Expr>(Operand)->getType(), cast<Expr>(S).getType()))
    Operand = asFloat(Context, cast<Expr>(Operand));
}

} // namespace tessera
