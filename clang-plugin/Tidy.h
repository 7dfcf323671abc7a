//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lets clang-tidy print the plugin's diagnostics.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_PLUGIN_TIDY_H
#define TESSERA_PLUGIN_TIDY_H

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace tessera {

/// clang-tidy looks a diagnostic's ID up in a table of its own, and crashes on
/// one that a plugin made. If it is the running program, this gives it such
/// diagnostics under one of Clang's IDs.
void adaptToClangTidy(clang::DiagnosticsEngine &Diagnostics);

} // namespace tessera

#endif // TESSERA_PLUGIN_TIDY_H
