//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A plugin cannot add a builtin. It can add an implicit function template, and
/// give its name the ID of one of Clang's builtins.
///
//===----------------------------------------------------------------------===//

#include "Internals/Internals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace tessera {
namespace {

/// Builds `template <class..., class... Rest> Result name(..., Rest...)`.
class TemplateBuilder {
public:
  explicit TemplateBuilder(Sema &S) : S(S), Context(S.Context) {}

  QualType addTypeParameter(bool IsPack = false) {
    unsigned Index = Parameters.size();
    auto *P = TemplateTypeParmDecl::Create(
        Context, Context.getTranslationUnitDecl(), {}, {}, 0, Index, nullptr,
        /*Typename=*/true, IsPack);
    Parameters.push_back(P);
    return Context.getTemplateTypeParmType(0, Index, IsPack, P);
  }

  QualType addArgument() { return Arguments.emplace_back(addTypeParameter()); }

  void declare(StringRef Name, QualType Result, Attr *Extra = nullptr) {
    QualType Rest = addTypeParameter(/*IsPack=*/true);
    // In C, Clang counts a parameter pack as a required parameter.
    if (!Context.getLangOpts().CPlusPlus)
      declareOverload(Name, Result, Extra);
    Arguments.push_back(Context.getPackExpansionType(Rest, std::nullopt));
    declareOverload(Name, Result, Extra);
  }

private:
  void declareOverload(StringRef Name, QualType Result, Attr *Extra) {
    // Should a call ever escape its check, the lowering rejects this name.
    FunctionDecl *F = makeHiddenFunction(
        Context, Name, "tessera.unchecked_call", Result, Arguments);
    if (Extra)
      F->addAttr(Extra);
    TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
    auto *List =
        TemplateParameterList::Create(Context, {}, {}, Parameters, {}, nullptr);
    auto *Template = FunctionTemplateDecl::Create(Context, Unit, {},
                                                  F->getDeclName(), List, F);
    F->setDescribedFunctionTemplate(Template);
    Template->setImplicit();
    Unit->addDecl(Template);
    S.IdResolver.tryAddTopLevelDecl(Template, F->getDeclName());
  }

  Sema &S;
  ASTContext &Context;
  SmallVector<NamedDecl *> Parameters;
  SmallVector<QualType> Arguments;
};

/// A call too short to have a result type would get "no matching function".
/// This overload hands it to Clang's check of a stock builtin of \p Count
/// arguments, which counts first, and so says "too few arguments".
void declareShortCall(Sema &S, StringRef Name, unsigned Count) {
  constexpr unsigned Stock[] = {clang::Builtin::BI__builtin_elementwise_abs,
                                clang::Builtin::BI__builtin_elementwise_max,
                                clang::Builtin::BI__builtin_elementwise_fma};
  if (Count <= std::size(Stock))
    TemplateBuilder(S).declare(
        Name, S.Context.VoidTy,
        BuiltinAttr::CreateImplicit(S.Context, Stock[Count - 1]));
}

/// Whether a precompiled header has brought its own declaration of \p Name.
bool isPrecompiled(ASTContext &Context, IdentifierInfo &Name) {
  // C keeps its declarations with the identifier, and has no table to ask.
  if (!Context.getLangOpts().CPlusPlus)
    return Name.isFromAST();
  return llvm::any_of(
      Context.getTranslationUnitDecl()->lookup(&Name),
      [](const NamedDecl *D) { return D->isUnconditionallyVisible(); });
}

} // namespace

void announceBuiltin(Preprocessor &PP, const Builtin &B) {
  // Any ID does that needs no target feature: lookup finds our template first.
  PP.getIdentifierInfo(B.Name)->setBuiltinID(
      clang::Builtin::BI__builtin_matrix_transpose);
}

void declareBuiltin(Sema &S, const Builtin &B) {
  announceBuiltin(S.PP, B);
  if (isPrecompiled(S.Context, *S.PP.getIdentifierInfo(B.Name)))
    return;

  TemplateBuilder Template(S);
  QualType Result = S.Context.VoidTy;
  if (B.Result == Builtin::Explicit)
    Result = Template.addTypeParameter();
  if (B.Result == Builtin::LikeArgument) {
    for (unsigned I = 0; I <= B.ResultArgument; ++I)
      Result = Template.addArgument();
    declareShortCall(S, B.Name, B.ResultArgument + 1);
  }
  Template.declare(B.Name, Result);
}

/// As after `extern template`, Clang then does not miss a definition.
void excuseDefinition(FunctionDecl &Specialization) {
  Specialization.setTemplateSpecializationKind(
      TSK_ExplicitInstantiationDeclaration);
}

/// Clang would still want one that has a local type to be defined here.
void forgetUse(Sema &S, FunctionDecl &Specialization) {
  S.UndefinedButUsed.erase(&Specialization);
}

} // namespace tessera
