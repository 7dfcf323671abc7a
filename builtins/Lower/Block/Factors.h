//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A and B as wgmma and tcgen05 both take them, after the PTX ISA.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_FACTORS_H
#define TESSERA_BUILTINS_LOWER_BLOCK_FACTORS_H

#include "Lower/Block/Team.h"

namespace tessera {

/// One instruction takes this much of each row of A, and of each column of B.
constexpr unsigned DepthBytes = 32;

/// Whether they take the types of the product \p Op as they are, with no
/// scales.
bool hasPlainFactors(const BlockOp &Op);

/// A tile in shared memory, of which the instructions read from the row of A,
/// or the column of B, \p Outer on.
class Described {
public:
  Described(Team &T, const TileType &Tile, llvm::Value *Pointer,
            bool IsAlongRows, llvm::Value *Outer);

  /// The descriptor from \p More rows of A, or columns of B, and \p K terms on.
  llvm::Value *at(unsigned More, unsigned K) const;

private:
  llvm::Value *offsetOf(llvm::Value *Across, llvm::Value *K) const;

  Team &T;
  TileType Tile;
  bool IsAlongRows;
  llvm::Value *Outer;
  /// The lower half of the tile's own descriptor is the sum of these.
  llvm::Value *Start;
  unsigned Beyond = 0;
};

/// The registers of the accumulator \p Vector as an A: four for each
/// instruction, and for one 16 rows after another.
llvm::SmallVector<llvm::Value *> heldOperand(Team &T, const ShareType &Held,
                                             llvm::Value *Vector);

/// As in "{$4, $5, $6}".
std::string operandList(size_t First, size_t Count);

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_BLOCK_FACTORS_H
