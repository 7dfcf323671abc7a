//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A diagnostic consumer that stands in front of the one that was there.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_INTERNALS_DIAGNOSTICFILTER_H
#define TESSERA_PLUGIN_INTERNALS_DIAGNOSTICFILTER_H

#include "clang/Basic/Diagnostic.h"

namespace tessera {

class DiagnosticFilter : public clang::DiagnosticConsumer {
public:
  explicit DiagnosticFilter(clang::DiagnosticsEngine &Diagnostics)
      : Next(*Diagnostics.getClient()), Owned(Diagnostics.takeClient()) {
    // The compiler's exit status comes from these counts.
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
  }

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }

protected:
  clang::DiagnosticConsumer &Next;

private:
  std::unique_ptr<clang::DiagnosticConsumer> Owned;
};

} // namespace tessera

#endif // TESSERA_PLUGIN_INTERNALS_DIAGNOSTICFILTER_H
