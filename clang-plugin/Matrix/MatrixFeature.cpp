//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns on matrix types, and shows each use of one to the checks.
///
//===----------------------------------------------------------------------===//

#include "Call.h"
#include "Feature.h"
#include "IR/Matrix.h"
#include "Internals/Internals.h"
#include "Matrix/Checks.h"
#include "Matrix/Detail.h"
#include "compat/AST.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace tessera {
namespace {

constexpr Builtin Builtins[] = {
    {"__builtin_matrix_multiply_add", Builtin::LikeArgument, 2},
    {"__builtin_matrix_panels", Builtin::Void},
    {"__builtin_matrix_block_rows", Builtin::Void}};

bool mustNotAllocate(const FunctionDecl &F) {
  return llvm::any_of(F.getFunctionEffects().effects(), [](FunctionEffect E) {
    return E.kind() == FunctionEffect::Kind::NonBlocking ||
           E.kind() == FunctionEffect::Kind::NonAllocating;
  });
}

/// Whether \p F takes or returns no matrix, but a vector that looks like a
/// large one in IR.
bool passesOnlyVectors(const FunctionDecl &F) {
  SmallVector<QualType> Types{F.getReturnType()};
  for (const ParmVarDecl *Parameter : F.parameters())
    Types.push_back(Parameter->getType());
  auto IsLong = [](QualType T) {
    const auto *Vector = T->getAs<VectorType>();
    return Vector && Vector->getNumElements() > MaxElementsByValue;
  };
  return llvm::any_of(Types, IsLong) &&
         llvm::none_of(Types, [](QualType T) { return T->isMatrixType(); });
}

class MatrixFeature final : public Feature {
  llvm::ArrayRef<Builtin> builtins() const override { return Builtins; }

  void configure(CompilerInstance &Instance, const Options &) override {
    Compiler = &Instance;
    LangOptions &Language = Instance.getLangOpts();
    IsEnabledByPlugin = !Language.MatrixTypes;
    Language.MatrixTypes = true;
    IsRowMajor = compat::hasRowMajorMatrices(Language);
    if (IsRowMajor)
      announce();
  }

  void initialize(Sema &S) override { allowDependentExtents(S); }

  /// If a factor is no matrix, the third argument may well be right.
  bool refusesResult(const ASTContext &Context, const Builtin &,
                     ArrayRef<QualType> Types) const override {
    return Types[0]->isMatrixType() && Types[1]->isMatrixType() &&
           !canMultiplyAdd(Context, Types);
  }

  void check(Call &Site) override {
    if (&Site.builtin() == Builtins)
      checkMultiplyAdd(Site, IsRowMajor);
    else
      checkPanels(Site, /*HasRows=*/&Site.builtin() == &Builtins[2]);
  }

  void visitStmt(Stmt &S) override {
    if (auto *Element = dyn_cast<MatrixSubscriptExpr>(&S))
      seeValue(Element->getBase()->getType(), S);
    else if (auto *E = dyn_cast<Expr>(&S); E && E->isPRValue())
      seeValue(E->getType(), S);
    else if (E)
      seeType(E->getType(), S);
    if (!FirstSeen.empty() || IsAnnounced)
      checkMatrixUse(context(), S);
  }

  void visitAbandoned(const Decl &D) override {
    checkAbandonedDecl(context(), D, !FirstSeen.empty());
  }

  void visitDecl(Decl &D) override {
    if (auto *Function = dyn_cast<FunctionDecl>(&D))
      visitFunction(*Function);
    else if (auto *Value = dyn_cast<ValueDecl>(&D))
      seeType(Value->getType(), D);
    else if (auto *Alias = dyn_cast<TypedefNameDecl>(&D))
      seeType(Alias->getUnderlyingType(), D);
  }

  void visitFunction(FunctionDecl &F) {
    seeType(F.getReturnType(), F);
    if (F.doesThisDeclarationHaveABody()) {
      seeValue(F.getReturnType(), F);
      for (const ParmVarDecl *Parameter : F.parameters())
        seeValue(Parameter->getType(), *Parameter);
    }
    if (mustNotAllocate(F))
      markFunction(F, NonAllocating);
    if (passesOnlyVectors(F))
      markFunction(F, PassesVectors);
  }

  /// \returns the matrix type that \p T is, or null.
  template <class Node> const Type *seeType(QualType T, const Node &At) {
    if (T.isNull() || !T->isConstantMatrixType() || T->isDependentType())
      return nullptr;
    if (FirstSeen.empty() && IsEnabledByPlugin && !IsRowMajor &&
        isRowMajorOnCommandLine())
      error(context(), At.getBeginLoc(),
            "Clang drops -fmatrix-memory-layout=row-major unless "
            "-fenable-matrix is given too; add it, or use "
            "--config=<prefix>/tessera.cfg");
    auto [Entry, IsNew] = FirstSeen.try_emplace(
        T.getCanonicalType().getTypePtr(), At.getBeginLoc());
    if (IsNew)
      checkMatrixType(context(), T, At.getBeginLoc());
    return Entry->first;
  }

  /// A type is blamed where it first stood, but only once it has a value.
  template <class Node> void seeValue(QualType T, const Node &At) {
    const Type *Matrix = seeType(T, At);
    if (!Matrix || !Checked.insert(Matrix).second)
      return;
    announce();
    checkMatrixValue(context(), T, FirstSeen[Matrix]);
  }

  /// Marks the functions that are emitted from now on. Until a matrix is
  /// computed, the code stays as it is without the plugin.
  void announce() {
    if (std::exchange(IsAnnounced, true))
      return;
    markLaterFunctions(
        *Compiler,
        (LayoutAttribute + (IsRowMajor ? "=row-major" : "=column-major"))
            .str());
    const LangOptions &Language = Compiler->getLangOpts();
    if (Language.NoBuiltin && !Language.Freestanding)
      markLaterFunctions(*Compiler, HostedAttribute.str());
  }

  ASTContext &context() const { return Compiler->getASTContext(); }

  CompilerInstance *Compiler = nullptr;
  llvm::DenseMap<const Type *, SourceLocation> FirstSeen;
  llvm::SmallPtrSet<const Type *, 16> Checked;
  bool IsEnabledByPlugin = false, IsRowMajor = false, IsAnnounced = false;
};

} // namespace

std::unique_ptr<Feature> createMatrixFeature() {
  return std::make_unique<MatrixFeature>();
}

} // namespace tessera
