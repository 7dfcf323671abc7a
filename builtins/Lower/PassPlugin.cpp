//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The entry points behind libtessera-lower.so: for front ends that link it,
/// and for opt and -fpass-plugin=.
///
//===----------------------------------------------------------------------===//

#include "compat/PassPlugin.h"
#include "Lower/Pipeline.h"
#include "tessera/lowering.h"

void tessera::register_lowering(llvm::PassBuilder &Builder) {
  registerLowering(Builder);
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return tessera::compat::describePlugin("tessera", TESSERA_VERSION_TEXT,
                                         tessera::registerLowering);
}
