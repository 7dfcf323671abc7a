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
#include "compat/ADT.h"
#include "compat/ASTVisitor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace tessera {
namespace {

const CXXRecordDecl *classOf(const ParmVarDecl &P) {
  return P.getType().getNonReferenceType()->getAsCXXRecordDecl();
}

bool isInNamespace(const Decl &D, StringRef Name) {
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(C);
        Space && Space->getName() == Name)
      return true;
  return false;
}

/// The threads of \p Class, if it is a team or one of its accumulators; else 0.
int64_t threadsOf(const CXXRecordDecl *Class) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (blockMarkOf(Instance) != "team")
    return 0;
  const TemplateArgument &First = Instance->getTemplateArgs()[0];
  return First.getKind() == TemplateArgument::Type
             ? threadsOf(First.getAsType()->getAsCXXRecordDecl())
             : First.getAsIntegral().getExtValue();
}

/// The threads that call \p D together, if it is a function of a team or of its
/// accumulators; else 0.
int64_t callersOf(const NamedDecl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!F || isa<CXXConstructorDecl>(F))
    return 0;
  int64_t Threads = threadsOf(dyn_cast<CXXRecordDecl>(F->getParent()));
  for (const ParmVarDecl *P : F->parameters())
    Threads = Threads ? Threads : threadsOf(classOf(*P));
  return Threads;
}

/// The threads of the team that the class of \p F names; 0 if it names none.
int64_t teamOf(const FunctionDecl &F) {
  const auto *Name = F.getParent()->isRecord()
                         ? F.getParent()
                               ->lookup(&F.getASTContext().Idents.get("team"))
                               .find_first<TypedefNameDecl>()
                         : nullptr;
  return Name ? threadsOf(Name->getUnderlyingType()->getAsCXXRecordDecl()) : 0;
}

bool isBarrier(const NamedDecl &D) {
  return D.getIdentifier() &&
         (D.getName().starts_with("__syncthreads") ||
          llvm::is_contained({"__builtin_amdgcn_s_barrier", "__nvvm_bar_sync",
                              "__nvvm_barrier_sync"},
                             D.getName()));
}

/// Why \p D cannot be used, or nothing.
StringRef objectionTo(const NamedDecl &D, bool IsLoading, int64_t Team) {
  if (Team && callersOf(D) && callersOf(D) != Team)
    return "it is for a team of another size, so use the kernel's own 'team'";
  if (IsLoading && callersOf(D))
    return "'load' may run on threads of its own, so use the team in 'compute'";
  if (!D.getIdentifier() ||
      !D.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return "";
  if (isBarrier(D))
    return IsLoading ? "Tessera places the barriers for its copies"
                     : "the block may have threads besides the team, so use "
                       "'team::sync()'";
  return compat::StringSwitch<StringRef>(D.getName())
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

class Walker final : public compat::ConstASTVisitor {
public:
  Walker(const FunctionDecl &Member, bool IsLoading,
         llvm::DenseSet<SourceLocation> &Reported)
      : IsLoading(IsLoading), Team(teamOf(Member)), Reported(Reported) {
    Reached.insert(&Member);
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
        LibraryCall && !isBarrier(D) ? "" : objectionTo(D, IsLoading, Team);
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
  llvm::SetVector<const FunctionDecl *> Reached;
  bool IsLoading;
  int64_t Team;
  llvm::DenseSet<SourceLocation> &Reported;
};

} // namespace

void MemberChecker::consider(const FunctionDecl &F) {
  if (!F.doesThisDeclarationHaveABody())
    return;
  for (const ParmVarDecl *P : F.parameters()) {
    StringRef Mark = blockMarkOf(classOf(*P));
    if ((Mark == "loader" || Mark == "job") && !isInNamespace(F, "tessera") &&
        !F.hasAttr<CUDAGlobalAttr>())
      (Mark == "loader" ? Loading : Others).insert(&F);
  }
}

void MemberChecker::finish() {
  llvm::DenseSet<SourceLocation> Reported;
  for (const FunctionDecl *F : Loading)
    Walker(*F, /*IsLoading=*/true, Reported).run();
  for (const FunctionDecl *F : Others)
    Walker(*F, /*IsLoading=*/false, Reported).run();
}

} // namespace tessera
