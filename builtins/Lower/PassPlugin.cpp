//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The entry point of libtessera-lower.so, for opt and -fpass-plugin=.
///
//===----------------------------------------------------------------------===//

#include "llvm/Plugins/PassPlugin.h"
#include "Lower/Pipeline.h"

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "tessera", TESSERA_VERSION,
          tessera::registerLowering, nullptr};
}
