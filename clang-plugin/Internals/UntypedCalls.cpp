//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plugin sees a call only after Sema has used its type. If the call is
/// wrong, Sema would first report that type as a mismatch, which misleads. So a
/// callee that will be refused gets a dependent result type that holds an
/// error, about which Sema keeps quiet.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {

/// Whether Sema is choosing the callee of a call that the walk will report.
/// Choosing is itself an unevaluated context.
static bool isInRunningCode(const Sema &S) {
  if (S.CodeSynthesisContexts.empty() || S.ExprEvalContexts.size() < 2 ||
      (S.getCurScope() && S.getCurScope()->getTemplateParamParent()))
    return false;
  const auto &Around = S.parentEvaluationContext();
  return !Around.isUnevaluated() && !Around.isDiscardedStatementContext();
}

std::optional<SourceLocation> removeResultType(Sema &S, FunctionDecl &Callee) {
  if (!isInRunningCode(S))
    return std::nullopt;
  const auto *T = Callee.getType()->castAs<FunctionProtoType>();
  SourceLocation At = S.CodeSynthesisContexts.back().PointOfInstantiation;
  QualType Unknown = S.Context.getDecltypeType(
      RecoveryExpr::Create(S.Context, S.Context.DependentTy, At, At, {}),
      S.Context.DependentTy);
  Callee.setType(S.Context.getFunctionType(Unknown, T->getParamTypes(),
                                           T->getExtProtoInfo()));
  return At;
}

CallExpr &makeStandInCall(ASTContext &Context, const FunctionDecl &Callee,
                          SourceLocation At) {
  SmallVector<Expr *> Arguments;
  for (const ParmVarDecl *Parameter : Callee.parameters())
    Arguments.push_back(
        new (Context) OpaqueValueExpr(At, Parameter->getType(), VK_PRValue));
  Expr *Name = new (Context) OpaqueValueExpr(At, Context.VoidPtrTy, VK_PRValue);
  return *CallExpr::Create(Context, Name, Arguments, Context.VoidTy, VK_PRValue,
                           At, {});
}

} // namespace tessera
