//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes of the Wmma lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Pipeline.h"

namespace tessera {

void addWmmaPasses(llvm::ModulePassManager &, Stage, llvm::OptimizationLevel) {}

} // namespace tessera
