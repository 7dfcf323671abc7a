//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Follows the calls from a kernel's members, and looks at the names they use.
///
//===----------------------------------------------------------------------===//

#include "Block/Members.h"
#include "Block/Kinds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tessera {
namespace {

StringRef markOf(const ParmVarDecl &P) {
  return blockMarkOf(P.getType().getNonReferenceType()->getAsCXXRecordDecl());
}

bool isInNamespace(const Decl &D, StringRef Name) {
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(C);
        Space && Space->getName() == Name)
      return true;
  return false;
}

/// Whether \p D is a function of a team or of its accumulators.
bool needsTeam(const NamedDecl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  return F && !isa<CXXConstructorDecl>(F) &&
         (blockMarkOf(dyn_cast<CXXRecordDecl>(F->getParent())) == "team" ||
          llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
            return markOf(*P) == "team";
          }));
}

bool isBarrier(const NamedDecl &D) {
  return D.getIdentifier() &&
         (D.getName().starts_with("__syncthreads") ||
          llvm::is_contained({"__builtin_amdgcn_s_barrier", "__nvvm_bar_sync",
                              "__nvvm_barrier_sync"},
                             D.getName()));
}

/// Why \p D cannot be used, or nothing.
StringRef objectionTo(const NamedDecl &D, bool IsLoading) {
  if (IsLoading && needsTeam(D))
    return "'load' may run on threads of its own, so use the team in 'compute'";
  if (!D.getIdentifier() ||
      !D.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return "";
  if (isBarrier(D))
    return IsLoading ? "Tessera places the barriers for its copies"
                     : "the block may have threads besides the team, so use "
                       "'team::sync()'";
  return llvm::StringSwitch<StringRef>(D.getName())
      .Cases({"blockIdx", "gridDim"},
             "a block may run many jobs, so use the job's 'row', 'col' and "
             "'batch'")
      .Case("blockDim", "the block may have threads besides the team, so use "
                        "'team::size'")
      .Case("threadIdx",
            IsLoading ? "all threads must ask for the same copies, which "
                        "Tessera shares out"
                      : "")
      .Default("");
}

class Walker final : public ConstDynamicRecursiveASTVisitor {
public:
  Walker(llvm::SetVector<const FunctionDecl *> &Reached, bool IsLoading,
         llvm::DenseSet<SourceLocation> &Reported)
      : Reached(Reached), IsLoading(IsLoading), Reported(Reported) {
    ShouldVisitImplicitCode = true;
  }

  void run() {
    for (size_t Next = 0; Next != Reached.size(); ++Next) {
      LibraryCall = LibraryCalls.lookup(Reached[Next]);
      TraverseDecl(Reached[Next]);
    }
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return use(*E->getDecl(), *E);
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return use(*E->getMemberDecl(), *E);
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return use(*E->getConstructor(), *E);
  }

private:
  /// The SDKs use the block's size for their own ends, so only their barriers
  /// count. Those are reported at the user's call.
  bool use(const ValueDecl &D, const Expr &Here) {
    const Expr &At = LibraryCall ? *LibraryCall : Here;
    StringRef Objection =
        LibraryCall && !isBarrier(D) ? "" : objectionTo(D, IsLoading);
    if (Objection.empty()) {
      const auto *F = dyn_cast<FunctionDecl>(&D);
      F = F ? F->getDefinition() : nullptr;
      if (F && !isInNamespace(D, "tessera") && Reached.insert(F) &&
          D.getASTContext().getSourceManager().isInSystemHeader(
              F->getLocation()))
        LibraryCalls[F] = &At;
    } else if (Reported.insert(At.getExprLoc()).second) {
      DiagnosticsEngine &Diagnostics = D.getASTContext().getDiagnostics();
      Diagnostics.Report(At.getExprLoc(),
                         Diagnostics.getCustomDiagID(
                             DiagnosticsEngine::Error,
                             "'%0' cannot be used here in a block kernel; %1"))
          << D.getNameAsString() << Objection << At.getSourceRange();
    }
    return true;
  }

  /// For each function of a system header, the user's call that led to it.
  llvm::DenseMap<const FunctionDecl *, const Expr *> LibraryCalls;
  const Expr *LibraryCall = nullptr;
  llvm::SetVector<const FunctionDecl *> &Reached;
  bool IsLoading;
  llvm::DenseSet<SourceLocation> &Reported;
};

} // namespace

void MemberChecker::consider(const FunctionDecl &F) {
  if (!F.doesThisDeclarationHaveABody())
    return;
  for (const ParmVarDecl *P : F.parameters()) {
    StringRef Mark = markOf(*P);
    if ((Mark == "loader" || Mark == "job") && !isInNamespace(F, "tessera") &&
        !F.hasAttr<CUDAGlobalAttr>())
      (Mark == "loader" ? Loading : Others).insert(&F);
  }
}

void MemberChecker::finish() {
  llvm::DenseSet<SourceLocation> Reported;
  Walker(Loading, /*IsLoading=*/true, Reported).run();
  Walker(Others, /*IsLoading=*/false, Reported).run();
}

} // namespace tessera
