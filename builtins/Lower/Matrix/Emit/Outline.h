//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves products out of a function that has many. Several of LLVM's passes
/// take time that grows with the square of the number of loops in a function.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_OUTLINE_H
#define TESSERA_LOWER_MATRIX_EMIT_OUTLINE_H

#include "Lower/Matrix/Analysis/Operations.h"

namespace tessera::matrix {

/// The code of one statement: the blocks from First on, until After.
struct Nest {
  llvm::BasicBlock *First, *After;
};

/// How many nests a function keeps to itself, and how many products it computes
/// in registers that could be nests.
constexpr int MaxNests = 8, MaxInRegisters = 32;

/// Whether \p P can be called, and takes so long that the call costs nothing.
bool isWorthACall(const Product &P);

/// Makes a function of each nest. Nests with the same code share one.
void outlineNests(llvm::Function &F, llvm::ArrayRef<Nest> Nests);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_OUTLINE_H
