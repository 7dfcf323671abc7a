//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The entry points behind libtessera.so: the front-end action and its pragma.
///
//===----------------------------------------------------------------------===//

#include "Consumer.h"
#include "Internals/Internals.h"
#include "Lower/Pipeline.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace tessera {
namespace {

Features createFeatures() {
  Features All;
  for (auto Create :
       {createMatrixFeature, createBF16Feature, createWmmaFeature,
        createBlockFeature, createImageFeature, createVendorFeature})
    All.push_back(Create());
  return All;
}

void installLowering(CodeGenOptions &CodeGen, const Options &Chosen) {
  llvm::append_range(CodeGen.DefaultFunctionAttrs, Chosen.attributes());
  bool IsLoaded = llvm::any_of(CodeGen.PassPlugins, [](StringRef Path) {
    return llvm::sys::path::filename(Path) == "libtessera-lower.so";
  });
  if (!IsLoaded)
    CodeGen.PassBuilderCallbacks.emplace_back(registerLowering);
}

class Action final : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    for (const std::string &Argument : Arguments)
      if (llvm::Error E = Chosen.set(Argument))
        Diagnostics.Report(
            Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
            << toString(std::move(E));
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    addIncludeDirectory(Compiler);
    addDependency(Compiler);
    adaptToClangTidy(Compiler.getDiagnostics());
    explainNewerSpellings(Compiler.getDiagnostics());
    installLowering(Compiler.getCodeGenOpts(), Chosen);
    Features All = createFeatures();
    for (const auto &F : All)
      F->configure(Compiler, Chosen);
    return createConsumer(std::move(All));
  }

  Options Chosen;
};

/// `#pragma tessera enable`; see <tessera/detail/enable.h>.
class EnablePragma final : public PragmaHandler {
public:
  EnablePragma() : PragmaHandler("tessera") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &) override {
    for (const auto &F : createFeatures())
      for (const Builtin &B : F->builtins())
        announceBuiltin(PP, B);
  }
};

FrontendPluginRegistry::Add<Action>
    RegisterAction("tessera", "matrix, wmma, block, bf16 and image builtins");
PragmaHandlerRegistry::Add<EnablePragma>
    RegisterPragma("tessera", "makes __has_builtin true under -E");

} // namespace
} // namespace tessera
