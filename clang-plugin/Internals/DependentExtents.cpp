//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang checks __builtin_matrix_column_major_load at once unless the type of
/// an argument is dependent, and so refuses a template parameter as an extent.
///
/// It does put off a call of an instantiated function whose result type is
/// still being deduced, and resolves that call anew in each instantiation. So
/// the builtin gets such an overload, which is viable only while the extents
/// are pending:
///
/// \code
///   auto load(const volatile void *, size_t rows, size_t columns,
///             size_t stride, const char *caller = __builtin_FUNCTION())
///       [[enable_if(!known(caller) && !(known(rows) && known(columns)))]];
/// \endcode
///
/// `known` is __builtin_constant_p. The caller's name is unknown only in a
/// template, so everywhere else Clang's own check reports bad extents.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {
namespace {

/// A declaration of one of Clang's builtins that take any arguments.
FunctionDecl *declareStock(Sema &S, unsigned ID) {
  ASTContext &Context = S.Context;
  ASTContext::GetBuiltinTypeError Error;
  return S.CreateBuiltin(&Context.Idents.get(Context.BuiltinInfo.getName(ID)),
                         Context.GetBuiltinType(ID, Error), ID, {});
}

Expr *isPending(Sema &S, ParmVarDecl *Rows, ParmVarDecl *Columns,
                ParmVarDecl *Caller) {
  EnterExpressionEvaluationContext Unevaluated(
      S, Sema::ExpressionEvaluationContext::Unevaluated);
  ASTContext &Context = S.Context;
  FunctionDecl *Test = declareStock(S, clang::Builtin::BI__builtin_constant_p);
  auto IsUnknown = [&](ParmVarDecl *P) {
    Expr *Argument =
        S.BuildDeclRefExpr(P, P->getType(), VK_LValue, SourceLocation());
    Expr *Callee = S.BuildDeclRefExpr(Test, Context.BuiltinFnTy, VK_PRValue,
                                      SourceLocation());
    Expr *IsKnown = S.BuildCallExpr(nullptr, Callee, {}, Argument, {}).get();
    return S.CreateBuiltinUnaryOp({}, UO_LNot, IsKnown).get();
  };
  auto Join = [&](Expr *Left, BinaryOperatorKind Kind, Expr *Right) {
    return S.CreateBuiltinBinOp({}, Kind, Left, Right).get();
  };
  return Join(IsUnknown(Caller), BO_And,
              Join(IsUnknown(Rows), BO_Or, IsUnknown(Columns)));
}

/// A function template whose definition has begun, and never ends.
FunctionDecl *makePattern(ASTContext &Context, StringRef Name) {
  TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  FunctionDecl *Pattern =
      makeHiddenFunction(Context, Name, Name, Context.VoidTy, {});
  NamedDecl *Parameter = TemplateTypeParmDecl::Create(
      Context, Unit, {}, {}, 0, 0, nullptr, /*Typename=*/true, false);
  Pattern->setDescribedFunctionTemplate(FunctionTemplateDecl::Create(
      Context, Unit, {}, Pattern->getDeclName(),
      TemplateParameterList::Create(Context, {}, {}, Parameter, {}, nullptr),
      Pattern));
  Pattern->setWillHaveBody();
  return Pattern;
}

FunctionDecl *makeDeferringOverload(Sema &S, StringRef Name) {
  ASTContext &Context = S.Context;
  QualType Size = Context.getSizeType(),
           String = Context.getPointerType(Context.CharTy.withConst());
  FunctionDecl *F = makeHiddenFunction(
      Context, Name, "tessera.unchecked_call", Context.getAutoDeductType(),
      {Context.getPointerType(Context.VoidTy.withConst().withVolatile()), Size,
       Size, Size, String});
  FunctionDecl *Pattern = makePattern(Context, Name);
  F->setInstantiationOfMemberFunction(Pattern, TSK_ImplicitInstantiation);

  // Only a name that starts in a template follows its call into a generic
  // lambda that is being instantiated.
  ArrayRef<ParmVarDecl *> Parameters = F->parameters();
  Parameters.back()->setDefaultArg(
      S.BuildSourceLocExpr(SourceLocIdentKind::Function, String, {}, {},
                           Pattern)
          .get());
  F->addAttr(EnableIfAttr::CreateImplicit(
      Context, isPending(S, Parameters[1], Parameters[2], Parameters.back()),
      ""));
  return F;
}

} // namespace

void allowDependentExtents(Sema &S) {
  if (!S.getLangOpts().CPlusPlus)
    return;
  IdentifierInfo &Name =
      S.Context.Idents.get("__builtin_matrix_column_major_load");
  bool IsPrecompiled = false;
  for (NamedDecl *D : S.Context.getTranslationUnitDecl()->lookup(&Name)) {
    auto *F = dyn_cast<FunctionDecl>(D);
    if (F && F->getInstantiatedFromMemberFunction()) {
      // A precompiled header does not record this.
      F->getInstantiatedFromMemberFunction()->setWillHaveBody();
      IsPrecompiled |= D->isUnconditionallyVisible();
    }
  }
  if (IsPrecompiled)
    return;
  NamedDecl *Overloads[] = {
      declareStock(S, clang::Builtin::BI__builtin_matrix_column_major_load),
      makeDeferringOverload(S, Name.getName())};
  for (NamedDecl *D : Overloads) {
    D->getDeclContext()->addDecl(D);
    S.IdResolver.tryAddTopLevelDecl(D, &Name);
  }
}

} // namespace tessera
