//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a GPU's lowered IR into an object file for the host.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_TRANSLATE_H
#define TESSERA_SIM_TRANSLATE_TRANSLATE_H

#include "Program/Module.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace tessera::sim {

struct TranslationOptions {
  /// See ModuleInfo.
  std::string Id;
  GPU Target;
  Settings Options;
  /// Whether the back end would fuse a multiplication and an addition that do
  /// not say that it may.
  bool FusesEverywhere = false;
  /// The directories whose files are not the user's.
  std::vector<std::string> Libraries;
};

/// Fails, with a diagnostic, where a vendor's tools would refuse \p M.
llvm::Error translate(llvm::Module &M, const TranslationOptions &Options,
                      llvm::raw_pwrite_stream &Object);

} // namespace tessera::sim

#endif // TESSERA_SIM_TRANSLATE_TRANSLATE_H
