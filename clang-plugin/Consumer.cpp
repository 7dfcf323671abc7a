//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks each piece of code as Sema completes it, and dispatches builtin calls.
///
/// Most code arrives as a top-level declaration, as do instantiated functions.
/// What Sema makes on demand (implicit members, instantiated default arguments
/// and initialisers) is announced only to a mutation listener.
///
//===----------------------------------------------------------------------===//

#include "Consumer.h"
#include "Call.h"
#include "Internals/Internals.h"
#include "compat/ASTVisitor.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeOrdering.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTDeserializationListener.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tessera {
namespace {

class Walker final : public compat::ASTVisitor {
public:
  Walker(Sema &S, const Features &All) : S(S), All(All) {
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
    for (const auto &F : All)
      for (const Builtin &B : F->builtins())
        Builtins[&S.Context.Idents.get(B.Name)] = {F.get(), &B};
  }

  /// Whether to walk \p D. Reports it if it is invalid for no stated reason.
  bool admit(const Decl &D) {
    if (D.isInvalidDecl())
      reportRefused();
    if (D.isInvalidDecl() && !S.getDiagnostics().hasErrorOccurred())
      for (const auto &F : All)
        F->visitAbandoned(D);
    return !D.isInvalidDecl() && !D.isTemplated();
  }

  bool isAtFileScope() const { return S.CurContext->isFileContext(); }

  /// Clang drops what it cannot deduce from a call that has no type. Such a
  /// call is checked through a stand-in.
  void reportRefused() {
    for (auto [Callee, At] : Refused.takeVector()) {
      const Owner &Found = Builtins.at(Callee->getIdentifier());
      Call StandIn(S, *Found.Which, makeStandInCall(S.Context, *Callee, At),
                   /*Caller=*/nullptr);
      Found.Checker->check(StandIn);
    }
  }

  bool TraverseDecl(Decl *D) override {
    if (!D || !admit(*D))
      return true;
    auto *Function = dyn_cast<FunctionDecl>(D);
    if (Function && Function->doesThisDeclarationHaveABody() &&
        !Walked.insert(Function).second)
      return true;
    llvm::SaveAndRestore Enter(Caller, Function ? Function : Caller);
    return compat::ASTVisitor::TraverseDecl(D);
  }

  /// Walks the form that CodeGen uses, and not the written one as well.
  bool TraverseInitListExpr(InitListExpr *E) override {
    if (InitListExpr *Semantic = E->getSemanticForm())
      E = Semantic;
    VisitStmt(E);
    for (Stmt *Child : E->children())
      TraverseStmt(Child);
    return TraverseStmt(E->getArrayFiller());
  }

  /// Types are most of the walk, yet run no code but an array's variable size
  /// and a default argument. The rest matters only if it may name a builtin.
  bool TraverseTypeLoc(TypeLoc Written, bool WithQualifier) override {
    if (!Written || !(mayNameBuiltin() || Written.getType()->isFunctionType() ||
                      Written.getType()->isVariablyModifiedType()))
      return true;
    return compat::ASTVisitor::TraverseTypeLoc(Written, WithQualifier);
  }
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc Scope) override {
    return !mayNameBuiltin() ||
           compat::ASTVisitor::TraverseNestedNameSpecifierLoc(Scope);
  }
  bool TraverseType(QualType T, bool WithQualifier) override {
    return !IsBuiltinUsed || T.isNull() || !WalkedTypes.insert(T).second ||
           compat::ASTVisitor::TraverseType(T, WithQualifier);
  }

  /// Three places that the visitor does not enter by itself.
  bool VisitAttributedStmt(AttributedStmt *Statement) override {
    for (const Attr *A : Statement->getAttrs())
      TraverseAttr(const_cast<Attr *>(A));
    return true;
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Use) override {
    const TemplateSpecializationType *T = Use.getTypePtr();
    return !T->isTypeAlias() || TraverseType(T->getAliasedType(), true);
  }
  void walkInstantiatedMembers(const CXXRecordDecl &Class) {
    if (mayNameBuiltin() && Class.getTemplateInstantiationPattern())
      for (Decl *Member : Class.decls())
        if (isa<FieldDecl, StaticAssertDecl, TypedefNameDecl>(Member))
          TraverseDecl(Member);
  }

  /// A use of a builtin specialises its template, unless a PCH already has.
  void noteSpecialization(const FunctionTemplateDecl &Template,
                          FunctionDecl &Specialization) {
    if (!Template.isImplicit() || !Builtins.contains(Template.getIdentifier()))
      return;
    IsBuiltinUsed = true;
    excuseDefinition(Specialization);

    const auto *T = Specialization.getType()->castAs<FunctionProtoType>();
    const Owner &Found = Builtins.at(Template.getIdentifier());
    if (!T->getReturnType()->isVoidType() &&
        Found.Checker->refusesResult(S.Context, *Found.Which,
                                     T->getParamTypes()))
      if (auto At = removeResultType(S, Specialization))
        Refused[&Specialization] = *At;
  }

  bool VisitDecl(Decl *D) override {
    for (const auto &F : All)
      F->visitDecl(*D);
    return true;
  }

  bool VisitStmt(Stmt *Statement) override {
    for (const auto &F : All)
      F->visitStmt(*Statement);
    return true;
  }

  /// Instantiations may share a whole call, or only its callee.
  bool VisitCallExpr(CallExpr *E) override {
    auto *Callee = dyn_cast<DeclRefExpr>(E->getCallee()->IgnoreParenImpCasts());
    if (!Callee)
      return true;
    if (const Owner *Found = ownerOf(*Callee)) {
      Handled.insert(Callee);
      Refused.erase(cast<FunctionDecl>(Callee->getDecl()));
      forgetUse(S, *cast<FunctionDecl>(Callee->getDecl()));
      Call C(S, *Found->Which, *E, Caller);
      if (Handled.insert(E).second &&
          llvm::none_of(E->arguments(), std::mem_fn(&Expr::containsErrors)))
        Found->Checker->check(C);
    } else if (isTargetBuiltin(*Callee) && Handled.insert(E).second) {
      for (const auto &F : All)
        if (E->getBuiltinCallee()) // An earlier feature may have replaced it.
          F->visitTargetBuiltin(*E, Caller);
    }
    return true;
  }

  /// A callee was handled by its call, so this is some other use.
  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    if (ownerOf(*E) && Handled.insert(E).second)
      S.Diag(E->getBeginLoc(), diag::err_builtin_fn_use) << E->getSourceRange();
    return walkLambda(E->getDecl());
  }
  bool VisitMemberExpr(MemberExpr *E) override {
    return walkLambda(E->getMemberDecl());
  }

private:
  struct Owner {
    Feature *Checker;
    const Builtin *Which;
  };

  bool mayNameBuiltin() const {
    return IsBuiltinUsed || S.Context.getExternalSource();
  }

  /// A lambda in a default template argument is met only where it is used.
  bool walkLambda(ValueDecl *Used) {
    auto *Method = dyn_cast<CXXMethodDecl>(Used);
    return !Method || !Method->getParent()->isLambda() ||
           TraverseDecl(Method->getParent()->getLambdaCallOperator());
  }

  bool isTargetBuiltin(const DeclRefExpr &E) const {
    const IdentifierInfo *Name = E.getDecl()->getIdentifier();
    const clang::Builtin::Context &Info = S.Context.BuiltinInfo;
    return Name && Info.isTSBuiltin(Name->getBuiltinID()) &&
           !Info.isAuxBuiltinID(Name->getBuiltinID());
  }

  const Owner *ownerOf(const DeclRefExpr &E) const {
    const auto *F = dyn_cast<FunctionDecl>(E.getDecl());
    if (!F || !F->getPrimaryTemplate() ||
        !F->getPrimaryTemplate()->isImplicit())
      return nullptr;
    auto Found = Builtins.find(F->getIdentifier());
    return Found == Builtins.end() ? nullptr : &Found->second;
  }

  Sema &S;
  const Features &All;
  llvm::DenseMap<const IdentifierInfo *, Owner> Builtins;
  llvm::DenseSet<const FunctionDecl *> Walked;
  llvm::DenseSet<QualType> WalkedTypes;
  llvm::DenseSet<const Expr *> Handled;
  FunctionDecl *Caller = nullptr;
  /// The callees without a result type that have not been reported.
  llvm::MapVector<const FunctionDecl *, SourceLocation> Refused;
  bool IsBuiltinUsed = false;
};

class Consumer final : public SemaConsumer,
                       ASTMutationListener,
                       ASTDeserializationListener {
public:
  explicit Consumer(Features All) : All(std::move(All)) {}

  void InitializeSema(Sema &S) override {
    Walk.emplace(S, All);
    for (const auto &F : All) {
      for (const Builtin &B : F->builtins())
        declareBuiltin(S, B);
      F->initialize(S);
    }
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      walk(D);
    // An instantiation may arrive while the function that needs it is parsed.
    if (Walk && Walk->isAtFileScope())
      Walk->reportRefused();
    return true;
  }

  /// Code from a precompiled header or module was walked when that was built.
  void HandleInterestingDecl(DeclGroupRef) override {}

  void HandleInlineFunctionDefinition(FunctionDecl *D) override { walk(D); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    walkInitializer(D, D->getInit());
  }

  void HandleTagDeclDefinition(TagDecl *D) override {
    if (!Walk || D->isInvalidDecl() || D->isTemplated())
      return;
    for (const auto &F : All)
      F->completeTag(*D);
    if (auto *Class = dyn_cast<CXXRecordDecl>(D))
      Walk->walkInstantiatedMembers(*Class);
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (Walk)
      for (const auto &F : All)
        F->finish();
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }
  ASTDeserializationListener *GetASTDeserializationListener() override {
    return this;
  }

private:
  void DeclRead(GlobalDeclID, const Decl *D) override {
    resumeDependentExtents(const_cast<Decl &>(*D));
  }

  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *Template,
                                      const FunctionDecl *D) override {
    if (Walk)
      Walk->noteSpecialization(*Template, const_cast<FunctionDecl &>(*D));
  }
  void CompletedImplicitDefinition(const FunctionDecl *D) override { walk(D); }
  void VariableDefinitionInstantiated(const VarDecl *D) override {
    walkInitializer(D, D->getInit());
  }
  void DefaultArgumentInstantiated(const ParmVarDecl *D) override {
    walkInitializer(D, D->getInit());
  }
  void DefaultMemberInitializerInstantiated(const FieldDecl *D) override {
    walkInitializer(D, D->getInClassInitializer());
  }

  void walk(const Decl *D) {
    if (Walk)
      Walk->TraverseDecl(const_cast<Decl *>(D));
  }

  /// The visitor does not enter an implicit instantiation of a variable.
  void walkInitializer(const Decl *D, const Expr *Initializer) {
    if (Walk && Walk->admit(*D))
      Walk->TraverseStmt(const_cast<Expr *>(Initializer));
  }

  Features All;
  std::optional<Walker> Walk;
};

} // namespace

std::unique_ptr<ASTConsumer> createConsumer(Features All) {
  return std::make_unique<Consumer>(std::move(All));
}

} // namespace tessera
