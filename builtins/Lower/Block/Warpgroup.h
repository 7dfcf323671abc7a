//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hopper's wgmma, which four waves start together and which ends later.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_WARPGROUP_H
#define TESSERA_BUILTINS_LOWER_BLOCK_WARPGROUP_H

#include "Lower/Block/Team.h"

namespace tessera {

/// Whether wgmma can make the product \p Op.
bool isForWarpgroups(const BlockTarget &Target, const BlockOp &Op);

/// Starts the product, as one group. Until a wait has ended that group, the
/// result may only be added to by another such product.
llvm::Value *startProduct(Team &T, const BlockOp &Op, llvm::CallInst &Call);

/// Waits for all groups but the newest \p Pending.
void waitForProducts(Team &T, unsigned Pending);

/// \p Vector, at this place: what makes it stays above, and what uses the
/// result stays below. Waits and fences have no operands that would do that.
llvm::Value *pin(Team &T, llvm::Value *Vector);

/// Waits.cpp: puts each wait as late as it can be. It lowers the arrivals that
/// it defers, and takes them out of \p Calls.
void placeWaits(Team &T, llvm::Function &F, BlockCalls &Calls);

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_BLOCK_WARPGROUP_H
