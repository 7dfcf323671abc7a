//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products on panels, whose extents are known only at run time. Each pair of
/// an operation and a target becomes one function of the module.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PANELS_PANELS_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PANELS_PANELS_H

#include "IR/Panels.h"
#include "Lower/Matrix/Analysis/Cells.h"
#include "Lower/Matrix/Analysis/Shapes.h"

namespace tessera::matrix {

/// The operands of a PanelOp, inside the function that computes it. Counts and
/// strides have the target's index type.
struct PanelProduct {
  PanelOp Op;
  llvm::Value *M, *N, *Steps;
  llvm::Value *A, *PanelOfA, *StepOfA;
  llvm::Value *B, *StepOfB, *ColumnOfB;
  llvm::Value *C, *ColumnOfC;
  llvm::Value *Alpha, *Beta;

  llvm::Constant *index(int64_t Value) const {
    return llvm::ConstantInt::getSigned(M->getType(), Value);
  }
  /// The type of C's elements.
  llvm::Type *resultType() const { return Alpha->getType(); }
};

/// Memory on the stack of the function that \p B is in, aligned to a cache
/// line.
llvm::Value *createBuffer(Builder &B, uint64_t Bytes);

/// Emits \p P on the vectors of \p Target, which may be scalable.
void emitOnVectors(Builder &B, const PanelProduct &P, const Machine &Target);

/// Emits \p P, whose A is in rows of blocks, on the fixed vectors of \p Unit.
void emitOnRows(Builder &B, const PanelProduct &P, VectorUnit Unit);

/// Points each call of a PanelOp in \p M at a function that computes it with
/// the target and the options of the caller. Callers that agree in those share
/// it.
bool lowerPanelOperations(llvm::Module &M, bool Optimizes);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PANELS_PANELS_H
