//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions of tcgen05, after the PTX ISA. An address is an i32, with
/// the lane in its upper half and the column in its lower.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_INSTRUCTIONS_H
#define TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_INSTRUCTIONS_H

#include "Lower/Block/Team.h"

namespace tessera::tcgen05 {

/// Whether it can make the product \p Op.
bool canMultiply(const BlockTarget &Target, const BlockOp &Op);

/// For one thread. \p Left is a tile, or the address of an A that was held.
/// Unless \p Adds, an i1, the sums start as zeros. \p Scales is where
/// copyScales() has put them, if there are any.
void multiply(Team &T, const BlockOp &Op, llvm::Value *Sums, llvm::Value *Left,
              llvm::Value *Right, llvm::Value *Adds, llvm::Value *Scales);

/// Whether \p Op has no scales, though its instruction does.
bool takesOnes(const BlockOp &Op);

/// For one wave: fills 128 bytes of shared memory, which then serve as the
/// scales of such a product.
void writeOnes(Team &T, llvm::Value *Shared);

/// The columns that the scales of the product \p Op take.
unsigned columnsOfScales(const BlockOp &Op);

/// For that thread: copies A's and B's scales from shared memory to \p To. The
/// copies keep their order with its products.
void copyScales(Team &T, const BlockOp &Op, llvm::Value *To, llvm::Value *Left,
                llvm::Value *Right);

/// For that thread: arrives on \p Barrier when its products have ended, in each
/// of the cluster's first \p Blocks.
void commit(Team &T, llvm::Value *Barrier, llvm::Value *Blocks);

/// These move a wave's share of the matrix at \p Address, and wait for that.
llvm::Value *load(Team &T, const ShareType &S, llvm::Value *Address);
void store(Team &T, const ShareType &S, llvm::Value *Address,
           llvm::Value *Vector);
void storeFactor(Team &T, const ShareType &S, llvm::Value *Address,
                 llvm::Value *Vector);

/// For one wave. The address goes to \p Slot in shared memory.
void allocate(Team &T, llvm::Value *Slot, unsigned Columns);
void free(Team &T, llvm::Value *Address, unsigned Columns);

/// The fences that precede and follow a barrier.
void fenceBefore(Team &T);
void fenceAfter(Team &T);

} // namespace tessera::tcgen05

#endif // TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_INSTRUCTIONS_H
