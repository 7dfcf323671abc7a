//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the simulator does to device code before it is optimised.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_PLUGIN_PASSES_H
#define TESSERA_SIM_PLUGIN_PASSES_H

#include "llvm/IR/Module.h"

namespace tessera::sim {

/// Surrounds each tessera.wmma.* operation with the calls of Program/Marks.h.
void addRuleChecks(llvm::Module &M);

/// Keeps the optimiser from inventing races, and from hiding the use of a
/// variable that nothing wrote.
void preserveMistakes(llvm::Function &F);

} // namespace tessera::sim

#endif // TESSERA_SIM_PLUGIN_PASSES_H
