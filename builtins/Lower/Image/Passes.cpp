//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes of the Image lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Pipeline.h"

namespace tessera {

void addImagePasses(llvm::ModulePassManager &, Stage, llvm::OptimizationLevel) {
}

} // namespace tessera
