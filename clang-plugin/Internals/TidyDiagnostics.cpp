//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A diagnostic consumer that stands in front of clang-tidy's.
///
//===----------------------------------------------------------------------===//

#include "Internals/DiagnosticFilter.h"
#include "Internals/Internals.h"
#include "compat/AST.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace tessera {
namespace {

struct Relabeler final : DiagnosticFilter {
  using DiagnosticFilter::DiagnosticFilter;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    if (Info.getID() < diag::DIAG_UPPER_LIMIT)
      return Next.HandleDiagnostic(Level, Info);

    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    DiagnosticStorage Details;
    llvm::append_range(Details.DiagRanges, Info.getRanges());
    llvm::append_range(Details.FixItHints, Info.getFixItHints());
    unsigned ID = Level >= DiagnosticsEngine::Error
                      ? diag::err_fe_backend_plugin
                      : diag::warn_fe_backend_plugin;
    Next.HandleDiagnostic(Level, compat::relabel(Info, ID, Details, Message));
  }
};

} // namespace

void adaptToClangTidy(DiagnosticsEngine &Diagnostics) {
  std::string Program = llvm::sys::fs::getMainExecutable("", nullptr);
  if (llvm::sys::path::filename(Program).starts_with("clang-tidy"))
    Diagnostics.setClient(new Relabeler(Diagnostics));
}

} // namespace tessera
