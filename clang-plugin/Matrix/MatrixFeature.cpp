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

#include "Feature.h"
#include "IR/Matrix.h"
#include "Matrix/Checks.h"
#include "clang/AST/Expr.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace tessera {
namespace {

constexpr Builtin Builtins[] = {
    {"__builtin_matrix_multiply_add", Builtin::LikeArgument, 2}};

class MatrixFeature final : public Feature {
  llvm::ArrayRef<Builtin> builtins() const override { return Builtins; }

  void configure(CompilerInstance &Instance, const Options &) override {
    Compiler = &Instance;
    Instance.getLangOpts().MatrixTypes = true;
    IsRowMajor = Instance.getLangOpts().getDefaultMatrixMemoryLayout() ==
                 LangOptions::MatrixMemoryLayout::MatrixRowMajor;
    if (IsRowMajor)
      announceLayout();
  }

  void check(Call &Site) override { checkMultiplyAdd(Site, IsRowMajor); }

  void visitStmt(Stmt &S) override {
    if (auto *E = dyn_cast<Expr>(&S))
      see(E->getType(), *E);
    if (IsAnnounced)
      checkMatrixUse(Compiler->getASTContext(), S);
  }

  void visitAbandoned(const Decl &D) override {
    checkAbandonedDecl(Compiler->getASTContext(), D, !Seen.empty());
  }

  void visitDecl(Decl &D) override {
    if (auto *Function = dyn_cast<FunctionDecl>(&D))
      see(Function->getReturnType(), D);
    else if (auto *Value = dyn_cast<ValueDecl>(&D))
      see(Value->getType(), D);
    else if (auto *Alias = dyn_cast<TypedefNameDecl>(&D))
      see(Alias->getUnderlyingType(), D);
  }

  /// Checks each matrix type once, at the first declaration or value of it.
  template <class Node> void see(QualType T, const Node &At) {
    if (T.isNull() || !T->isConstantMatrixType() ||
        !Seen.insert(T.getCanonicalType().getTypePtr()).second)
      return;
    announceLayout();
    checkMatrixType(Compiler->getASTContext(), T, At.getBeginLoc());
  }

  /// Marks the functions that are emitted from now on. Until a matrix is seen,
  /// the IR stays as it is without the plugin.
  void announceLayout() {
    if (!std::exchange(IsAnnounced, true))
      Compiler->getCodeGenOpts().DefaultFunctionAttrs.push_back(
          (LayoutAttribute + (IsRowMajor ? "=row-major" : "=column-major"))
              .str());
  }

  CompilerInstance *Compiler = nullptr;
  llvm::SmallPtrSet<const Type *, 16> Seen;
  bool IsRowMajor = false, IsAnnounced = false;
};

} // namespace

std::unique_ptr<Feature> createMatrixFeature() {
  return std::make_unique<MatrixFeature>();
}

} // namespace tessera
