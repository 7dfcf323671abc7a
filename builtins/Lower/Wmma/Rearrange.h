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

/// Lowers Convert and Transpose.
llvm::Value *lowerConversion(Wave &W, const WmmaOp &Op, llvm::Value *From);
/// Lowers ReduceRows and ReduceColumns.
llvm::Value *lowerReduction(Wave &W, const WmmaOp &Op, llvm::Value *From);
/// Lowers Row and Column.
llvm::Value *lowerCoordinate(Wave &W, const WmmaOp &Op, llvm::Value *Index);

} // namespace tessera

#endif // TESSERA_LOWER_WMMA_REARRANGE_H
