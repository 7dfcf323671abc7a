//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Calls the intrinsic of one matrix instruction.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_INSTRUCTIONS_H
#define TESSERA_LOWER_WMMA_INSTRUCTIONS_H

#include "Lower/Wmma/Emit.h"
#include "Target/MatrixUnits.h"

namespace tessera {

struct InstructionOperands {
  /// Dense vectors, in the order of the instruction's layouts.
  llvm::Value *A, *B, *C;
  bool Saturate;
  /// An integer of scales each, of which those from this byte on are read.
  llvm::Value *ScalesOfA = nullptr, *ScalesOfB = nullptr;
  unsigned FirstScale = 0;
};

/// \returns D, of the type of C.
llvm::Value *issue(Builder &B, const MatrixInstruction &I,
                   const InstructionOperands &Operands);

/// Keeps RDNA3's 16-bit sums in their registers from one instruction to the
/// next, two independent tiles to each set of registers.
void packHalfAccumulators(llvm::Function &F);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_INSTRUCTIONS_H
