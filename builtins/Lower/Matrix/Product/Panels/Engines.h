//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products on panels with a CPU's matrix instructions.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PANELS_ENGINES_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PANELS_ENGINES_H

#include "Lower/Matrix/Product/Panels/Panels.h"
#include "Target/MatrixInstructions.h"

namespace tessera::matrix {

/// Whether a product of these extents, which are i64, repays the setting up of
/// a tile unit. The answer is a constant if they are.
llvm::Value *repaysTiles(Builder &B, llvm::Value *M, llvm::Value *N,
                         llvm::Value *Steps);

/// Each of these emits the whole body of the function that \p B is in.
void emitOnAMX(Builder &B, const PanelProduct &P, const MatrixInstruction &Use,
               const VectorUnit &Unit);
void emitOnSME(Builder &B, const PanelProduct &P, const MatrixInstruction &Use);
void emitOnMMLA(Builder &B, const PanelProduct &P, const MatrixInstruction &Use,
                const VectorUnit &Unit);

/// Covers \p Total positions, at least one, with a loop over parts of \p Size.
/// The last may be shorter.
void forEachPart(
    Builder &B, llvm::Value *Total, llvm::Value *Size,
    llvm::function_ref<void(llvm::Value *First, llvm::Value *Count)> Body);
/// Emits `for (i = 0; i != Count; ++i) Body(i)`, where \p Count is at least 1.
void forEachIndex(Builder &B, llvm::Value *Count,
                  llvm::function_ref<void(llvm::Value *)> Body);

/// The address of the first word of \p Row in A, and of an element of C.
llvm::Value *addressInA(Builder &B, const PanelProduct &P, llvm::Value *Row);
llvm::Value *addressInC(Builder &B, const PanelProduct &P, llvm::Value *Row,
                        llvm::Value *Column);

/// What alpha and beta allow a unit that loads and stores its sums itself.
struct Shortcuts {
  /// Whether the sums can start as C; and whether they can be stored as they
  /// are.
  llvm::Value *StartsFromC, *StoresSums;

  Shortcuts(Builder &B, const PanelProduct &P);
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PANELS_ENGINES_H
