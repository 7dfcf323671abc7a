//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds which vectors of a function are matrices, their extents, and whether
/// they fit in registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_ANALYSIS_SHAPES_H
#define TESSERA_LOWER_MATRIX_ANALYSIS_SHAPES_H

#include "Lower/Matrix/Analysis/Operations.h"
#include "Target/VectorUnit.h"
#include "llvm/IR/ValueHandle.h"

namespace tessera::matrix {

/// The machine that a function is lowered for.
struct Machine {
  VectorUnit Unit;
  /// Whether small code matters more than fast code.
  bool IsCompact;
  /// Whether there are so many large products that they work in memory, where
  /// they can share their code.
  bool SharesProducts = false;
};

/// Matrix intrinsics give extents to their operands and results. From there
/// they spread through elementwise operations and phis. A vector too long for
/// the back end is a matrix in any case, of one column if nothing else is
/// known.
class Shapes {
public:
  Shapes(llvm::Function &F, const Machine &Target);

  bool isMatrix(llvm::Value *V) const;
  Extent extentOf(llvm::Value *V) const;
  /// Whether \p V is used in two extents, by way of a cast between pointers.
  bool isReshaped(llvm::Value *V) const { return Known.lookup(V).IsReshaped; }
  /// Whether \p V is a matrix that does not fit in the registers.
  bool isLarge(llvm::Value *V) const;
  bool fitsInRegisters(Extent Size, llvm::Type *Element) const;
  /// How a matrix lies in registers.
  Layout layoutOf(Extent Size, llvm::Type *Element) const;

  /// The scalar in every position of \p V, or null.
  llvm::Value *splatOf(llvm::Value *V) const;
  /// Whether the lowering replaces \p I, and reads its operands in pieces.
  bool isLowered(llvm::Instruction *I) const;
  /// Whether something that is not lowered needs \p V as one vector.
  bool hasOtherUsers(llvm::Value *V) const;

  void inherit(llvm::Value *New, llvm::Value *Old);
  void forget(llvm::Value *V) { Known.erase(V); }

private:
  struct Info {
    Extent Size{0, 0};
    bool IsReshaped = false;
  };

  void findSplats(llvm::Function &F);
  void spread(llvm::Value *Seed, Extent Size);

  const Machine &Target;
  llvm::DenseMap<llvm::Value *, Info> Known;
  /// Both instructions of each splat: the shuffle and the insertion before it.
  llvm::DenseMap<llvm::Value *, llvm::WeakTrackingVH> Splats;
};

/// Whether \p T is a vector that is too long to be left to the back end.
bool isTooLong(const llvm::Type *T);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_ANALYSIS_SHAPES_H
