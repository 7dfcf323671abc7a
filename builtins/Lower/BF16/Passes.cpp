//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes of the BF16 lowering.
///
//===----------------------------------------------------------------------===//

#include "Lower/Pipeline.h"

namespace tessera {

void addBF16Passes(llvm::ModulePassManager &, Stage, llvm::OptimizationLevel) {}

} // namespace tessera
