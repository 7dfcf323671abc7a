//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Operations that move elements between lanes, written once from layouts.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_WMMA_REARRANGE_H
#define TESSERA_LOWER_WMMA_REARRANGE_H

#include "Lower/Wmma/Wave.h"

namespace tessera {

/// This lane's share of the matrix \p From when it is laid out as \p To.
/// Where the lane bits agree, that is only a renaming of registers.
llvm::Value *relayout(Wave &W, Distributed From, const Layout &To);

/// The part of \p From of that \p Size at \p Corner, which must be made of
/// whole tiles.
Distributed partOf(Builder &B, const Distributed &From, Coord Corner,
                   Coord Size);

/// Gives each element of \p To the reduction of its row in \p From; with
/// \p OfColumns, of its column.
llvm::Value *reduce(Wave &W, Distributed From, Element FromType, Layout To,
                    Element ToType, Reduction How, bool OfColumns);
/// The row in which this lane's element \p Index of \p L lies.
llvm::Value *rowOf(Wave &W, const Layout &L, llvm::Value *Index);

/// Lowers Convert and Transpose.
llvm::Value *lowerConversion(Wave &W, const WmmaOp &Op, llvm::Value *From);
/// Lowers ReduceRows and ReduceColumns.
llvm::Value *lowerReduction(Wave &W, const WmmaOp &Op, llvm::Value *From);
/// Lowers Row and Column.
llvm::Value *lowerCoordinate(Wave &W, const WmmaOp &Op, llvm::Value *Index);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_REARRANGE_H
