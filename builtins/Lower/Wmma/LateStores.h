//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the loads of copy_async in flight on AMD's GPUs.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_WMMA_LATESTORES_H
#define TESSERA_BUILTINS_LOWER_WMMA_LATESTORES_H

#include "IR/Wmma.h"
#include "llvm/ADT/DenseMap.h"

namespace tessera {

/// Lowers each copy in a loop of \p F whose store can wait until the end of the
/// iteration. The iteration's products then hide the latency of its load.
void lowerCopiesWithLateStores(
    llvm::Function &F,
    const llvm::DenseMap<llvm::Function *, WmmaOp> &Operations);

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_WMMA_LATESTORES_H
