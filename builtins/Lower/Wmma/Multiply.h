//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The multiply-add of fragments, and the ways to carry it out.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_MULTIPLY_H
#define TESSERA_LOWER_WMMA_MULTIPLY_H

#include "Lower/Wmma/Wave.h"
#include "Target/Covering.h"
#include "llvm/ADT/StringSet.h"

namespace tessera {

struct Operand {
  Fragment Kind;
  llvm::Value *Vector;
};

/// A times B plus C, giving elements of type Result.
struct Product {
  Operand A, B, C;
  Element Result;

  /// Whether it needs a NarrowPlan.
  bool isNarrow() const {
    return isNarrowProduct(A.Kind.Type, B.Kind.Type) || A.Kind.IsInterleaved ||
           B.Kind.IsInterleaved;
  }

  /// The same product, added to zeros of type \p Sum instead.
  Product fromZero(Builder &IRB, Element Sum) const;
};

/// Lowers MultiplyAdd and MultiplyScaled. \p Warned holds the warnings that the
/// module has had.
llvm::Value *lowerMultiplyAdd(Wave &W, const WmmaOp &Op, llvm::CallInst &Call,
                              llvm::StringSet<> &Warned);

/// Builds \p P, which is all or part of the operation \p Call. Its layouts are
/// known, and a NarrowPlan has chosen its types if they need one.
llvm::Value *multiply(Wave &W, const Product &P, const llvm::CallInst &Call,
                      llvm::StringSet<> &Warned);

/// Builds \p P with \p Multiply, which need not know saturation.
llvm::Value *
multiplySaturating(Builder &B, const Product &P,
                   llvm::function_ref<llvm::Value *(const Product &)> Multiply);

/// The product that a MultiplyAdd \p Call stands for.
Product productOf(const WmmaOp &Op, llvm::CallInst &Call);

/// One matrix instruction, and the way in which it is to cover a product.
struct UnitPlan {
  const MatrixInstruction *Instruction;
  Covering Way;
};

/// The cheapest plan, if the target's matrix unit has the element types.
std::optional<UnitPlan> planOnUnit(const WaveTarget &Target, const Product &P);
llvm::Value *multiplyOnUnit(Wave &W, const UnitPlan &Plan, const Product &P,
                            bool Saturate);

/// Has each lane compute its own elements, with no matrix unit.
llvm::Value *multiplyByLane(Wave &W, const Product &P);

/// Emits tessera.matrix.multiply_add on the column-major vectors of \p P, which
/// have the shape \p Size.
llvm::Value *multiplyInLane(Builder &B, Shape Size, const Product &P);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_MULTIPLY_H
