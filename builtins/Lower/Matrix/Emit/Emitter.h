//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces the statements of a function with code on vectors that the target
/// has.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_EMITTER_H
#define TESSERA_LOWER_MATRIX_EMIT_EMITTER_H

#include "Lower/Matrix/Emit/Outline.h"
#include "Lower/Matrix/Emit/Reader.h"

namespace llvm {
class OptimizationRemarkEmitter;
} // namespace llvm

namespace tessera::matrix {

/// Emits \p Statements, splits the phis of matrices in registers, and erases
/// what they replace. \returns the code to outline.
llvm::SmallVector<Nest>
emitStatements(llvm::Function &F, llvm::ArrayRef<Statement> Statements,
               Emission &Shared, llvm::OptimizationRemarkEmitter &Remarks);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_EMITTER_H
