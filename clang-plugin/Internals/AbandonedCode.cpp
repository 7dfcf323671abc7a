//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang drops code that applies `&&` or `||` to a matrix, and does not say so.
/// This finds the operand, or else the code that was lost.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "Matrix/Detail.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tessera {
namespace {

void refuseTruthValue(ASTContext &Context, const Expr &Matrix) {
  error(Context, Matrix.getExprLoc(),
        "a matrix is not a truth value; test one of its elements, as in "
        "'m[0][0]'")
      << Matrix.getSourceRange();
}

/// For code that Clang dropped with no trace of the operands. With deferred
/// diagnostics it may yet give a reason of its own.
void refuseLostCode(ASTContext &Context, SourceLocation Where) {
  if (!Context.getLangOpts().GPUDeferDiag)
    error(Context, Where,
          "Clang gave up on the code here, as it does for '&&' or '||' on a "
          "matrix, which is not a truth value; test one of its elements, as in "
          "'m[0][0]'");
}

/// The body or initialiser of \p D, or of its template. It may have none.
const Stmt *writtenCodeOf(const Decl &D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    if (const FunctionDecl *From = Function->getTemplateInstantiationPattern())
      return From->getBody();
  if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
    const VarDecl *From = Variable->getTemplateInstantiationPattern();
    return (From ? From : Variable)->getInit();
  }
  return D.getBody();
}

/// Collects the operands of `&&` and `||` under \p S, inner ones first.
void findTruthValues(const Stmt &S, SmallVectorImpl<const Expr *> &Found) {
  for (const Stmt *Child : S.children())
    if (Child)
      findTruthValues(*Child, Found);
  if (const auto *Op = dyn_cast<BinaryOperator>(&S); Op && Op->isLogicalOp())
    Found.append({Op->getLHS(), Op->getRHS()});
  else if (const auto *Abandoned = dyn_cast<RecoveryExpr>(&S))
    llvm::append_range(Found, Abandoned->subExpressions());
  else if (const auto *Fold = dyn_cast<CXXFoldExpr>(&S);
           Fold && BinaryOperator::isLogicalOp(Fold->getOperator()))
    Found.push_back(Fold->getPattern());
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&S);
           Call &&
           llvm::is_contained({OO_AmpAmp, OO_PipePipe}, Call->getOperator()))
    llvm::append_range(Found, Call->arguments());
}

/// Whether \p E may become a matrix when its template is instantiated.
bool mayBeMatrix(const Expr *E) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParens());
  return E->isTypeDependent() &&
         !(Op && (Op->isComparisonOp() || Op->isLogicalOp()));
}

} // namespace

void checkAbandonedExpr(ASTContext &Context, RecoveryExpr &E) {
  if (Context.getDiagnostics().hasErrorOccurred())
    return;
  auto Operands = E.subExpressions();
  if (const auto *Matrix = llvm::find_if(Operands, isMatrix);
      Matrix != Operands.end())
    refuseTruthValue(Context, **Matrix);
  else if (Operands.empty())
    refuseLostCode(Context, E.getExprLoc());
}

void checkAbandonedDecl(ASTContext &Context, const Decl &D, bool HasMatrices) {
  if (!isa<FunctionDecl, VarDecl>(D))
    return;
  const Stmt *Code = writtenCodeOf(D);
  SmallVector<const Expr *> Operands;
  if (Code)
    findTruthValues(*Code, Operands);
  auto *Culprit = llvm::find_if(Operands, isMatrix);
  if (Culprit == Operands.end() && HasMatrices)
    Culprit = llvm::find_if(Operands, mayBeMatrix);
  if (Culprit != Operands.end())
    refuseTruthValue(Context, **Culprit);
  else if (HasMatrices && (Code || isa<VarDecl>(D)))
    refuseLostCode(Context, D.getLocation());
}

} // namespace tessera
