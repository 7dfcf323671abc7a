//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the instructions that must all hold their matrices in the same order,
/// but for which either order would do.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_ANALYSIS_REGIONS_H
#define TESSERA_LOWER_MATRIX_ANALYSIS_REGIONS_H

#include "Lower/Matrix/Analysis/Cells.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace tessera::matrix {

/// Elementwise operations, phis and products that are joined by their values,
/// or by variables that are accessed only as whole matrices.
class Region {
public:
  /// \p Seed has the extent \p Size. With \p JoinsFactors, a product takes in
  /// the regions of A and B too.
  Region(llvm::Value *Seed, Extent Size, bool JoinsFactors);

  /// A use that crosses the border.
  struct Edge {
    llvm::Use *Which;
    Extent Size;
  };

  llvm::MapVector<llvm::Instruction *, Extent> Members;
  llvm::SmallSetVector<llvm::AllocaInst *, 4> Variables;
  llvm::SmallVector<Edge> Inputs, Outputs;
  /// False if it is empty, reads a matrix in two shapes, or has an edge on
  /// which no code fits.
  bool IsValid;

  bool contains(llvm::Value *V) const {
    return Members.contains(llvm::dyn_cast<llvm::Instruction>(V));
  }

private:
  void add(llvm::Value *V, Extent Size);
  void findEdges();
};

/// Whether \p V is the same in either order.
bool isUniform(const llvm::Value *V);

/// The index of an insertion or extraction, if it is a constant in range.
llvm::Use *knownIndex(llvm::Instruction &I);

/// The instruction before which the value of \p U is needed.
llvm::Instruction *placeOf(const llvm::Use &U);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_ANALYSIS_REGIONS_H
