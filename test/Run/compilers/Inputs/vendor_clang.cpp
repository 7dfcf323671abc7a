//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A Clang to link from LLVM's static archives, as a vendor does. The packages
/// have all of Clang as libraries but its `main`.
///
//===----------------------------------------------------------------------===//

#include "compat/PassPlugin.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/Version.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;

/// The link puts this before the archive's. Tests choose the vendor's version.
std::string clang::getClangFullVersion() {
  const char *Chosen = std::getenv("VENDOR_BANNER");
  return Chosen ? Chosen
                : "Vendor clang version " CLANG_VERSION_STRING
                  " (roc-7.2.0 26014)";
}

/// Debian links Polly into Clang, and packages its archive apart.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return tessera::compat::describePlugin("", "", [](llvm::PassBuilder &) {});
}

static int compile(ArrayRef<const char *> Arguments,
                   DiagnosticsEngine &Diagnostics) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  CompilerInstance Compiler;
  if (!CompilerInvocation::CreateFromArgs(Compiler.getInvocation(),
                                          Arguments.drop_front(2), Diagnostics,
                                          Arguments[0]))
    return 1;
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics();
  return !ExecuteCompilerInvocation(&Compiler);
}

int main(int Count, const char **Words) {
  ArrayRef<const char *> Arguments(Words, Count);
  DiagnosticOptions Options;
  DiagnosticsEngine Diagnostics(
      DiagnosticIDs::create(), Options,
      new TextDiagnosticPrinter(llvm::errs(), Options));
  if (Count > 1 && StringRef(Arguments[1]) == "-cc1")
    return compile(Arguments, Diagnostics);

  driver::Driver Driver(llvm::sys::fs::getMainExecutable(Words[0], nullptr),
                        llvm::sys::getDefaultTargetTriple(), Diagnostics);
  auto Mode = driver::ToolChain::getTargetAndModeFromProgramName(Words[0]);
  Driver.setTargetAndMode(Mode);
  SmallVector<const char *> All(Arguments);
  if (Mode.DriverMode)
    All.insert(All.begin() + 1, Mode.DriverMode);
  std::unique_ptr<driver::Compilation> Jobs(Driver.BuildCompilation(All));
  SmallVector<std::pair<int, const driver::Command *>> Failed;
  return !Jobs || Jobs->containsError() ||
         Driver.ExecuteCompilation(*Jobs, Failed) || !Failed.empty();
}
