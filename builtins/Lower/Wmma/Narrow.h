//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Products of formats, of 8-bit weights, and with block scales.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_NARROW_H
#define TESSERA_LOWER_WMMA_NARROW_H

#include "Lower/Wmma/Multiply.h"

namespace tessera {

/// The way to make such a product on one target.
class NarrowPlan {
public:
  /// \p Block elements along K share a scale; 0 if there are none.
  NarrowPlan(const WaveTarget &Target, const Fragment &A, const Fragment &B,
             unsigned Block);

  /// How it wants A and B, as "outer x K", and their scales, as "outer x
  /// blocks".
  struct Side {
    Layout Factor, Scales;
  } Left, Right;

  /// The vectors of \p P, and the scales if there are any, have those layouts.
  /// \p Multiply makes a product of ordinary fragments.
  llvm::Value *
  build(Wave &W, const Product &P, llvm::Value *LeftScales,
        llvm::Value *RightScales,
        llvm::function_ref<llvm::Value *(const Product &)> Multiply) const;

private:
  llvm::Value *buildScaled(Wave &W, const Product &P, llvm::Value *LeftScales,
                           llvm::Value *RightScales) const;

  llvm::Value *buildByBlocks(
      Wave &W, const Product &P, llvm::Value *LeftScales,
      llvm::Value *RightScales,
      llvm::function_ref<llvm::Value *(const Product &)> Multiply) const;

  unsigned Block;
  /// An instruction that takes scales, if one is to be used, and whether it
  /// computes Dᵀ = Bᵀ Aᵀ.
  const MatrixInstruction *Scaled = nullptr;
  bool IsTransposed = false;
};

/// Floats whose product is the scale of a \p Block. An e8m0 has two, each about
/// its square root, so that no product of A's and B's overflows.
llvm::SmallVector<llvm::Value *, 2>
factorsOfScales(Builder &B, llvm::Value *Scales, unsigned Block);

/// Lowers Dequantize.
llvm::Value *lowerDequantize(Wave &W, const WmmaOp &Op, llvm::CallInst &Call);

/// `(Weight - Zero) * Scale`, of scalars or vectors that have the types of the
/// Dequantize \p Op.
llvm::Value *dequantize(Builder &B, const WmmaOp &Op, llvm::Value *Weight,
                        llvm::Value *Scale, llvm::Value *Zero);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_NARROW_H
