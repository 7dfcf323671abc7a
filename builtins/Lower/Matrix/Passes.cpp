//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes of the Matrix lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Pipeline.h"

namespace tessera {

void addMatrixPasses(llvm::ModulePassManager &, Stage,
                     llvm::OptimizationLevel) {}

} // namespace tessera
