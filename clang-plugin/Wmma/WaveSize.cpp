//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Host code may use wave_size for its own fragments, so a use is refused only
/// if its value can be followed to the size of a launch.
///
//===----------------------------------------------------------------------===//

#include "Wmma/WaveSize.h"
#include "Target/WaveTarget.h"
#include "Wmma/HostFlow.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tessera {
namespace {

template <class T> const T *find(const DeclContext *Scope, StringRef Name) {
  if (!Scope)
    return nullptr;
  IdentifierTable &Names = Scope->getParentASTContext().Idents;
  return Scope->lookup(&Names.get(Name)).template find_first<T>();
}

/// Whether \p T is `dim3` or a launch's description, or points to one.
bool holdsDimensions(QualType T) {
  auto IsDim3 = [](QualType T) {
    const RecordDecl *Record = T->getAsRecordDecl();
    return Record && Record->getName() == "dim3";
  };
  if (T->isPointerType() || T->isReferenceType())
    T = T->getPointeeType();
  const RecordDecl *Record = T->getAsRecordDecl();
  return IsDim3(T) ||
         (Record && llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
            return IsDim3(Field->getType());
          }));
}

class LaunchChecker final : public HostFlow {
public:
  explicit LaunchChecker(const VarDecl &WaveSize) : WaveSize(WaveSize) {}

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    if (E->getDecl() == &WaveSize)
      Uses.push_back(E);
    // The host would name an instantiation that the device does not have.
    if (E->getDecl()->hasAttr<CUDAGlobalAttr>())
      readTemplateArguments(*E->getDecl(), launchAt(*E));
    return true;
  }

  /// Every way to launch ends in a function of the runtime, as `<<<>>>` does.
  bool VisitCallExpr(const CallExpr *E) override {
    const FunctionDecl *Callee = E->getDirectCallee();
    if (!Callee || Callee->hasBody() || !Callee->getIdentifier() ||
        Callee->hasAttr<CUDAGlobalAttr>())
      return true;
    bool IsLaunch =
        Callee == Callee->getASTContext().getcudaConfigureCallDecl() ||
        Callee->getName().contains_insensitive("launch");
    for (const Expr *Argument : E->arguments())
      if (holdsDimensions(Argument->getType()) ||
          (IsLaunch && Argument->getType()->isIntegerType()))
        Graph.add(valueOf(Argument), launchAt(*E), {});

    // A choice between launches sizes them too.
    const auto *If = dyn_cast_or_null<IfStmt>(Control);
    if (IsLaunch &&
        (If ? If->getElse() != nullptr : isa_and_nonnull<SwitchStmt>(Control)))
      Graph.add(valueOf(Control), launchAt(*E), {});
    return true;
  }

  void report(DiagnosticsEngine &Diagnostics) const {
    // Each instantiation of a template has its own copy of a use.
    llvm::DenseSet<SourceLocation> Reported;
    for (const DeclRefExpr *Use : Uses) {
      std::optional<Node> Launch = Graph.search(
          valueOf(Use), [&](Node N) { return Launches.contains(N); });
      if (!Launch || !Reported.insert(Use->getLocation()).second)
        continue;
      Diagnostics.Report(Use->getLocation(),
                         Diagnostics.getCustomDiagID(
                             DiagnosticsEngine::Error,
                             "a launch is sized by 'wave_size', which is 1 in "
                             "host code; use the device's 'warpSize' property"))
          << Use->getSourceRange();
      Diagnostics.Report(
          Launches.at(*Launch),
          Diagnostics.getCustomDiagID(DiagnosticsEngine::Note,
                                      "its value reaches this launch"));
    }
  }

private:
  Node launchAt(const Expr &E) {
    return Launches.try_emplace({&E, -1}, E.getExprLoc()).first->first;
  }

  const VarDecl &WaveSize;
  SmallVector<const DeclRefExpr *> Uses;
  llvm::DenseMap<Node, SourceLocation> Launches;
};

/// Refuses each use that is not in a function of the host alone.
class DeviceChecker final : public compat::ConstASTVisitor {
public:
  DeviceChecker(const VarDecl &WaveSize, std::string Reason)
      : WaveSize(WaveSize), Reason(std::move(Reason)) {}

  bool TraverseFunctionDecl(const FunctionDecl *F) override {
    return (F->getLangOpts().CUDA && !F->hasAttr<CUDADeviceAttr>() &&
            !F->hasAttr<CUDAGlobalAttr>()) ||
           compat::ConstASTVisitor::TraverseFunctionDecl(F);
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    DiagnosticsEngine &Diagnostics = WaveSize.getASTContext().getDiagnostics();
    if (E->getDecl() == &WaveSize)
      Diagnostics.Report(E->getLocation(), Diagnostics.getCustomDiagID(
                                               DiagnosticsEngine::Error, "%0"))
          << Reason << E->getSourceRange();
    return true;
  }

private:
  const VarDecl &WaveSize;
  std::string Reason;
};

} // namespace

void checkWaveSize(ASTContext &Context, const WaveTarget &Target) {
  const LangOptions &Language = Context.getLangOpts();
  bool IsHost = Language.CUDA && !Language.CUDAIsDevice;
  if (!IsHost && !llvm::errorToBool(Target.checkWaves()))
    return;
  const TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  const auto *WaveSize = find<VarDecl>(
      find<NamespaceDecl>(find<NamespaceDecl>(Unit, "tessera"), "wmma"),
      "wave_size");
  if (!WaveSize || !WaveSize->isReferenced())
    return;
  if (!IsHost) {
    DeviceChecker(*WaveSize, toString(Target.checkWaves())).TraverseDecl(Unit);
    return;
  }
  LaunchChecker Checker(*WaveSize);
  Checker.TraverseDecl(Unit);
  Checker.report(Context.getDiagnostics());
}

} // namespace tessera
