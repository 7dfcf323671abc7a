//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface of a pass plugin.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_PASSPLUGIN_H
#define TESSERA_COMPAT_PASSPLUGIN_H

#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace tessera::compat {

inline llvm::PassPluginLibraryInfo
describePlugin(const char *Name, const char *Version,
               void (*Register)(llvm::PassBuilder &)) {
  llvm::PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = Name;
  Info.PluginVersion = Version;
  Info.RegisterPassBuilderCallbacks = Register;
  return Info;
}

} // namespace tessera::compat

#endif // TESSERA_COMPAT_PASSPLUGIN_H
