//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Cleans up after the lowerings for GPUs.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_WMMA_TIDY_H
#define TESSERA_BUILTINS_LOWER_WMMA_TIDY_H

#include "llvm/IR/PassManager.h"

namespace tessera {

/// Merges the repeated lane offsets in \p Lowered, as nothing later in the
/// pipeline would.
void tidy(llvm::ArrayRef<llvm::Function *> Lowered,
          llvm::ModuleAnalysisManager &Analyses);

/// Takes out of \p Lowered the branches that always go one way, and the loops
/// that do nothing.
void foldBranches(llvm::ArrayRef<llvm::Function *> Lowered,
                  llvm::ModuleAnalysisManager &Analyses);

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_WMMA_TIDY_H
