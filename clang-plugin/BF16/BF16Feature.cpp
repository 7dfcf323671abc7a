//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The front end's part in bf16: no excess precision, conversions to and from
/// half that CodeGen can emit, and the choice of a mangled spelling.
///
//===----------------------------------------------------------------------===//

#include "BF16/Checks.h"
#include "Feature.h"
#include "IR/BF16Mangling.h"
#include "Internals/Internals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace tessera {
namespace {

StringRef wantedSpelling(const CompilerInstance &Compiler,
                         BF16Mangling Choice) {
  switch (Choice) {
  case BF16Mangling::DF16b:
    return StandardBF16Spelling;
  case BF16Mangling::U6BF16:
    return ArmBF16Spelling;
  case BF16Mangling::Host:
    if (Compiler.getLangOpts().CUDAIsDevice && Compiler.getAuxTarget())
      return Compiler.getAuxTarget()->getBFloat16Mangling();
    return Compiler.getTarget().getBFloat16Mangling();
  }
  llvm_unreachable("unknown mangling");
}

class BF16Feature final : public Feature {
public:
  void configure(CompilerInstance &C, const Options &Chosen) override {
    Compiler = &C;
    if (Chosen.BF16 == BF16Mode::Portable)
      C.getLangOpts().setBFloat16ExcessPrecision(LangOptions::FPP_None);
    StringRef Wanted = wantedSpelling(C, Chosen.Mangling);
    if (Wanted != C.getTarget().getBFloat16Mangling())
      NewSpelling = Wanted;
  }

  void initialize(Sema &) override { Checks.emplace(context()); }

  void visitDecl(Decl &D) override {
    if (auto *F = dyn_cast<FunctionDecl>(&D); F && F->isTemplateInstantiation())
      Checks->noteInstantiation(D);
    if (!NewSpelling.empty())
      if (auto *Label = D.getAttr<AsmLabelAttr>())
        keepVerbatim(context(), *Label);
  }

  void completeTag(TagDecl &D) override {
    if (auto *Class = dyn_cast<CXXRecordDecl>(&D))
      if (const CXXRecordDecl *Pattern =
              Class->getTemplateInstantiationPattern())
        Checks->noteInstantiation(*Pattern);
  }

  void visitStmt(Stmt &S) override {
    if (!context().getTargetInfo().hasBFloat16Type() &&
        Compiler->getDiagnostics().hasErrorOccurred())
      return;
    Checks->check(S);
    mendHalfConversion(context(), S);
  }

  void finish() override {
    if (!NewSpelling.empty())
      requestRespelling(*Compiler, NewSpelling);
  }

private:
  ASTContext &context() const { return Compiler->getASTContext(); }

  CompilerInstance *Compiler = nullptr;
  /// Empty if Clang's own spelling is the one wanted.
  StringRef NewSpelling;
  std::optional<BF16Checks> Checks;
};

} // namespace

std::unique_ptr<Feature> createBF16Feature() {
  return std::make_unique<BF16Feature>();
}

} // namespace tessera
