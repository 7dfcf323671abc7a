//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the models of AMD's matrix instructions and conversions share.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_AMDGPUMATRIX_H
#define TESSERA_SIM_INSTRUCTIONS_AMDGPUMATRIX_H

#include "Instructions/Matrix.h"

namespace tessera::sim {

/// The format that part of an intrinsic's name stands for. "fp8" and "bf8" mean
/// other numbers on gfx942 than on later GPUs.
std::optional<Format> parseAMDGPUFormat(llvm::StringRef Name,
                                        const GPU &Target);

/// The f8f6f4 instructions, with or without scales.
Model modelAMDGPUScaledMatrix(const Callee &C);

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_AMDGPUMATRIX_H
