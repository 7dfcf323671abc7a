//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Groups matrix instructions into statements, each of which becomes one piece
/// of code.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_ANALYSIS_STATEMENTS_H
#define TESSERA_LOWER_MATRIX_ANALYSIS_STATEMENTS_H

#include "Lower/Matrix/Prepare/Slots.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class AAResults;
} // namespace llvm

namespace tessera::matrix {

/// A tree of instructions that are all evaluated at the position of its root.
/// Its leaves are loads, constants, splats and matrices in registers.
struct Statement {
  /// A store, an extractelement, or a matrix that is to be held in registers.
  llvm::Instruction *Root = nullptr;
  /// The instructions of the tree, with its loads.
  llvm::SmallSetVector<llvm::Instruction *, 8> Fused;
  /// There is at most one, and only elementwise operations lie above it.
  std::optional<Product> Multiplication;

  /// A load whose memory the root may overwrite.
  struct Hazard {
    llvm::Instruction *Load;
    /// Whether each element goes only into the result's element at its place.
    bool IsInPlace;
  };
  llvm::SmallVector<Hazard, 2> Hazards;
};

/// Covers the lowered instructions of \p F, other than its phis. A statement
/// comes after those that define its leaves.
std::vector<Statement> formStatements(llvm::Function &F, Shapes &Matrices,
                                      Slots &Storage, llvm::AAResults &AA);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_ANALYSIS_STATEMENTS_H
