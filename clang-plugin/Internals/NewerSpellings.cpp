//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang refuses braces for a matrix before version 22, and AMD's type of
/// textures too. Its errors do not say that a newer one would take them.
///
//===----------------------------------------------------------------------===//

#include "Internals/DiagnosticFilter.h"
#include "Internals/Internals.h"
#include "compat/AST.h"
#include "compat/Version.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace tessera {
namespace {

struct HintRow {
  unsigned ID;
  llvm::StringLiteral Mentions, Hint;
};

constexpr HintRow Hints[] = {
    {diag::err_illegal_initializer_type, "matrix_type(",
     "braces for a matrix need Clang 22; for zeros, write 'T()' in C++, or "
     "read a 'static const T' in C"},
    {diag::err_unknown_typename, "'__amdgpu_texture_t'",
     "it needs Clang 22; pass a vector of eight 'int', or a HIP texture "
     "object"}};

struct Hinter final : DiagnosticFilter {
  using DiagnosticFilter::DiagnosticFilter;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    for (const HintRow &Row : Hints) {
      SmallString<128> Message;
      if (Info.getID() == Row.ID)
        Info.FormatDiagnostic(Message);
      if (!Message.str().contains(Row.Mentions))
        continue;
      Message.append({"; ", Row.Hint});
      DiagnosticStorage NoDetails;
      return Next.HandleDiagnostic(
          Level, compat::relabel(Info, Row.ID, NoDetails, Message));
    }
    Next.HandleDiagnostic(Level, Info);
  }
};

} // namespace

void explainNewerSpellings(DiagnosticsEngine &Diagnostics) {
  // Under -verify, the consumer decides which errors count.
  if (!compat::HasMatrixBraces &&
      !Diagnostics.getDiagnosticOptions().VerifyDiagnostics)
    Diagnostics.setClient(new Hinter(Diagnostics));
}

} // namespace tessera
