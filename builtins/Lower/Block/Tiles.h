//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Addresses within the swizzled tiles of shared memory.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_TILES_H
#define TESSERA_BUILTINS_LOWER_BLOCK_TILES_H

#include "Lower/Block/Team.h"
#include "Lower/Wmma/Memory.h"

namespace tessera {

/// Where the byte at the i32 \p Offset of a panel lies in it. Since the swizzle
/// is its own inverse, also which byte lies at that offset.
llvm::Value *swizzle(Team &T, const TileType &Tile, llvm::Value *Offset);

/// A wave's access to a tile, from \p Row and \p Column on.
class TileAccess final : public Access {
public:
  TileAccess(Team &T, const TileType &Tile, llvm::Value *Pointer, Offset Row,
             Offset Column);

  Addresses addresses(Wave &W, const Layout &L) const override;
  /// 4-bit elements come packed.
  llvm::Value *load(const Layout &L) const;

private:
  /// The i32 offset of an element in the tile.
  llvm::Value *offsetOf(llvm::Value *AtRow, llvm::Value *AtColumn) const;

  Team &T;
  TileType Tile;
  Offset Row, Column;
};

/// Loads the scales \p L, which is "outer x blocks", from the row of A or the
/// column of B \p Outer on. The tile has \p Count of those.
llvm::Value *loadScales(Team &T, llvm::Value *Pointer, unsigned Count,
                        Offset Outer, const Layout &L);

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_BLOCK_TILES_H
