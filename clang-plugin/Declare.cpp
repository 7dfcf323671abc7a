//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds the implicit declarations of builtins and of tessera.* operations.
///
//===----------------------------------------------------------------------===//

#include "Declare.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace tessera {
namespace {

FunctionDecl *makeFunction(ASTContext &Context, StringRef Name,
                           StringRef Symbol, QualType Result,
                           ArrayRef<QualType> Types) {
  FunctionProtoType::ExtProtoInfo Info;
  if (Context.getLangOpts().CPlusPlus)
    Info.ExceptionSpec.Type =
        Context.getLangOpts().CPlusPlus11 ? EST_BasicNoexcept : EST_DynamicNone;
  QualType Type = Context.getFunctionType(Result, Types, Info);
  TypeSourceInfo *Source = Context.getTrivialTypeSourceInfo(Type);
  auto *F =
      FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                           &Context.Idents.get(Name), Type, Source, SC_Extern);

  SmallVector<ParmVarDecl *> Parameters;
  for (auto [Index, T] : llvm::enumerate(Types)) {
    auto *P = ParmVarDecl::Create(Context, F, {}, {}, nullptr, T,
                                  Context.getTrivialTypeSourceInfo(T), SC_None,
                                  nullptr);
    P->setScopeInfo(0, Index);
    Source->getTypeLoc().castAs<FunctionProtoTypeLoc>().setParam(Index, P);
    Parameters.push_back(P);
  }
  F->setParams(Parameters);
  F->setImplicit();
  F->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol));
  F->addAttr(NoThrowAttr::CreateImplicit(Context));
  if (Context.getLangOpts().CUDA) {
    F->addAttr(CUDAHostAttr::CreateImplicit(Context));
    F->addAttr(CUDADeviceAttr::CreateImplicit(Context));
  }
  return F;
}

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
    FunctionDecl *F = makeFunction(Context, Name, "tessera.unchecked_call",
                                   Result, Arguments);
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

FunctionDecl *redirectCall(ASTContext &Context, CallExpr &E, StringRef Name,
                           ArrayRef<Expr *> Operands) {
  SmallVector<Expr *> Arguments(Operands); // They may be the call's own array.
  auto Types = llvm::map_to_vector(Arguments, [](Expr *Operand) {
    return Operand->getType().getUnqualifiedType();
  });
  FunctionDecl *Operation =
      makeFunction(Context, Name, Name, E.getType(), Types);
  auto *Reference = DeclRefExpr::Create(
      Context, {}, {}, Operation, /*RefersToEnclosingVariableOrCapture=*/false,
      E.getBeginLoc(), Operation->getType(),
      Context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue);
  E.setCallee(ImplicitCastExpr::Create(
      Context, Context.getPointerType(Operation->getType()),
      CK_FunctionToPointerDecay, Reference, nullptr, VK_PRValue,
      FPOptionsOverride()));

  // A call keeps its floating-point options behind its last argument.
  std::optional<FPOptionsOverride> FloatOptions;
  if (E.hasStoredFPFeatures())
    FloatOptions = E.getStoredFPFeatures();
  E.shrinkNumArgs(Arguments.size());
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    E.setArg(Index, Argument);
  if (FloatOptions)
    E.setStoredFPFeatures(*FloatOptions);
  return Operation;
}

} // namespace tessera
