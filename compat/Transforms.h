//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM's utilities for analysing and changing IR.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_COMPAT_TRANSFORMS_H
#define TESSERA_COMPAT_TRANSFORMS_H

#include "compat/Choose.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tessera::compat {

/// SplitBlockAndInsertSimpleForLoop.
inline auto insertLoop(llvm::Value *Count, llvm::Instruction &Before) {
  return TESSERA_EITHER(
      Before, SplitBlockAndInsertSimpleForLoop(Count, Before.getIterator()),
      SplitBlockAndInsertSimpleForLoop(Count, &Before));
}

/// Whether \p Pointer may be stored or returned.
inline bool mayBeCaptured(const llvm::Value &Pointer) {
  return TESSERA_EITHER(Pointer, PointerMayBeCaptured(&Pointer, true),
                        PointerMayBeCaptured(&Pointer, true, true));
}

template <class Map>
Map mapFilledBy(bool (llvm::GEPOperator::*)(const llvm::DataLayout &, unsigned,
                                            Map &, llvm::APInt &) const);
/// What GEPOperator::collectOffset fills.
using ScaledIndices = decltype(mapFilledBy(&llvm::GEPOperator::collectOffset));

} // namespace tessera::compat

#endif // TESSERA_COMPAT_TRANSFORMS_H
