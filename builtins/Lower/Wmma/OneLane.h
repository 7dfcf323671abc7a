//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// wmma on a CPU, where a wave is one lane.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_ONELANE_H
#define TESSERA_LOWER_WMMA_ONELANE_H

#include "Lower/Wmma/Emit.h"

namespace tessera {

/// Lowers an operation on fragments. \returns its result, if it has one.
llvm::Value *lowerForOneLane(Builder &B, const WmmaOp &Op,
                             llvm::CallInst &Call);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_ONELANE_H
