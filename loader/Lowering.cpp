//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libtessera-lower.so, which passes on the calls of its two entry points.
///
//===----------------------------------------------------------------------===//

#include "tessera/lowering.h"
#include "compat/PassPlugin.h"
#include "loader/Loader.h"
#include <dlfcn.h>

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  void *Real = dlsym(tessera::loader::load(TESSERA_LIBRARY), __func__);
  return reinterpret_cast<decltype(&llvmGetPassPluginInfo)>(Real)();
}

void tessera::register_lowering(llvm::PassBuilder &Builder) {
  llvmGetPassPluginInfo().RegisterPassBuilderCallbacks(Builder);
}
