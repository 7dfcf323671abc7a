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

constexpr llvm::StringLiteral BuiltinName =
                                  "__builtin_matrix_column_major_load",
                              PatternName = "__tessera_pending_load";

FunctionDecl *publish(Sema &S, FunctionDecl *F) {
  F->getDeclContext()->addDecl(F);
  S.IdResolver.tryAddTopLevelDecl(F, F->getDeclName());
  return F;
}

/// Declares one of Clang's builtins, as its first use would. Those of modules
/// then merge with it, and so do the overloads that name it.
FunctionDecl *declareStock(Sema &S, unsigned ID) {
  ASTContext &Context = S.Context;
  ASTContext::GetBuiltinTypeError Error;
  return publish(
      S, S.CreateBuiltin(&Context.Idents.get(Context.BuiltinInfo.getName(ID)),
                         Context.GetBuiltinType(ID, Error), ID, {}));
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
FunctionDecl *makePattern(ASTContext &Context) {
  TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  FunctionDecl *Pattern =
      makeHiddenFunction(Context, PatternName, PatternName, Context.VoidTy, {});
  NamedDecl *Parameter = TemplateTypeParmDecl::Create(
      Context, Unit, {}, {}, 0, 0, nullptr, /*Typename=*/true, false);
  Pattern->setDescribedFunctionTemplate(FunctionTemplateDecl::Create(
      Context, Unit, {}, Pattern->getDeclName(),
      TemplateParameterList::Create(Context, {}, {}, Parameter, {}, nullptr),
      Pattern));
  Pattern->setWillHaveBody();
  return Pattern;
}

FunctionDecl *makeDeferringOverload(Sema &S) {
  ASTContext &Context = S.Context;
  QualType Size = Context.getSizeType(),
           String = Context.getPointerType(Context.CharTy.withConst());
  FunctionDecl *F = makeHiddenFunction(
      Context, BuiltinName, "tessera.unchecked_call",
      Context.getAutoDeductType(),
      {Context.getPointerType(Context.VoidTy.withConst().withVolatile()), Size,
       Size, Size, String});
  FunctionDecl *Pattern = makePattern(Context);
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
  IdentifierInfo &Name = S.Context.Idents.get(BuiltinName);
  // A precompiled header brings its own declarations.
  if (!S.getLangOpts().CPlusPlus ||
      llvm::any_of(
          S.Context.getTranslationUnitDecl()->lookup(&Name),
          [](const NamedDecl *D) { return D->isUnconditionallyVisible(); }))
    return;
  declareStock(S, clang::Builtin::BI__builtin_matrix_column_major_load);
  publish(S, makeDeferringOverload(S));
}

void resumeDependentExtents(Decl &Imported) {
  auto *F = dyn_cast<FunctionDecl>(&Imported);
  if (F && F->getIdentifier() && F->getName() == PatternName)
    F->setWillHaveBody();
}

} // namespace tessera
