//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The steps that take NVIDIA's code to the models of PTX, in their order.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_TRANSLATE_PTX_STEPS_H
#define TESSERA_SIM_TRANSLATE_PTX_STEPS_H

#include "Translate/Steps.h"
#include "llvm/IR/ValueHandle.h"

namespace tessera::sim::ptx {

/// Replaces each of NVIDIA's intrinsics by the PTX that the back end makes of
/// it, as inline assembly.
void selectIntrinsics(Translation &T);

/// Replaces inline assembly by IR. Adds to \p Pinned the values that empty
/// statements pass through.
void expandAssembly(llvm::Function &F, Translation &T,
                    std::vector<llvm::WeakTrackingVH> &Pinned);

/// Adds the checks of what is done with the registers of wgmma.
void watchAccumulators(llvm::Module &M,
                       llvm::ArrayRef<llvm::WeakTrackingVH> Pinned);

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_TRANSLATE_PTX_STEPS_H
