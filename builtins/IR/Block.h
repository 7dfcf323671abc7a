//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The operations behind <tessera/block.h>. A team of waves multiplies tiles
/// that lie in shared memory, and each of its threads holds a share of the
/// sums. docs/ir.md gives the names and types.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_IR_BLOCK_H
#define TESSERA_BUILTINS_IR_BLOCK_H

#include "IR/Wmma.h"

namespace tessera {

/// A matrix in shared memory, spelled as in "tile_128x64_f16". It is stored as
/// panels side by side, each with all rows of a few columns. The bytes of a
/// panel are swizzled as the target wants.
struct TileType {
  unsigned Rows, Columns;
  Element Type;
  /// Whether a product reads it transposed. The spelling then ends in "_t".
  bool IsTransposed = false;

  /// The width of a panel: the most of 128, 64 and 32 bytes that divides a row.
  unsigned lineBytes() const;
  unsigned panelBytes() const { return Rows * lineBytes(); }

  /// Fails, in words for the user, unless every target has this tile.
  llvm::Error verify() const;
  std::string name() const;
  static std::optional<TileType> parse(llvm::StringRef Name);
};

/// The scales of a tile in shared memory lie as tcgen05 reads them: 512 bytes
/// hold 4 blocks of 128 rows of A, or columns of B. \returns the offset of a
/// scale, if there are \p Count rows. It takes sums of bits to sums.
unsigned offsetOfScale(unsigned Row, unsigned Block, unsigned Count);

/// A matrix in a team's registers, spelled as in "acc_128x256_f32_t256". With
/// one column, it holds a value for each row of an accumulator.
struct ShareType {
  unsigned Rows, Columns;
  Element Type;
  unsigned Threads;
  /// Whether each row lies in one wave. The spelling then ends in "_rows".
  bool HasWholeRows = false;

  /// Fails, in words for the user, unless every target can hold this.
  llvm::Error verify() const;
  std::string name() const;
  static std::optional<ShareType> parse(llvm::StringRef Name);
};

struct BlockOp {
  static constexpr llvm::StringLiteral Prefix = "tessera.block.";
  enum Kind {
    // Products and accumulators
    Multiply,
    MultiplyHeld,
    MultiplyScaled,
    Row,
    Column,
    Load,
    Store,
    Add,
    StoreBoxes,
    ReduceRows,
    ReduceColumns,
    // Every feed
    Swizzle,
    Locate,
    WaveNumber,
    Sync,
    Meet,
    // Copies by threads
    Fetch,
    FetchWord,
    KeepOrder,
    Copy,
    CopyWord,
    Commit,
    Wait,
    // Copies of boxes, and their barriers
    Elect,
    InitBarrier,
    WaitBarrier,
    Arrive,
    Release,
    ReleaseLater,
    Expect,
    Track,
    LoadBox,
    MulticastBox,
    FenceShared,
    FinishStores,
    SyncCluster,
    GiveRegisters,
    TakeRegisters,
    // Sums in tensor memory
    OpenSums,
    BeginTeam,
    EndTeam,
    Issue,
    Readers,
    Common
  };

  Kind What = Multiply;
  /// The result's type comes first.
  llvm::SmallVector<ShareType, 2> Shares;
  llvm::SmallVector<TileType, 2> Tiles;
  unsigned Constant = 0;

  /// A row of the table of operations, from which their names, their types and
  /// their builtins all follow.
  struct Info {
    enum Effect {
      /// Each thread computes it alone, from its operands.
      Pure,
      /// Those from here on are convergent.
      WaveWide,
      Reads,
      Any
    };

    Kind What;
    /// What follows "tessera.block.", and "__builtin_block_".
    llvm::StringLiteral Name;
    unsigned NumShares, NumTiles;
    /// The most that its constant may be; 0 if it has none.
    unsigned Limit;
    /// A letter for the result, and one for each operand: v(oid), i(32),
    /// p(ointer), q for four i32, and s and t for the first and second share.
    llvm::StringLiteral Signature;
    Effect Does;
  };
  static llvm::ArrayRef<Info> table();
  const Info &info() const { return table()[What]; }

  bool isWaveWide() const { return info().Does != Info::Pure; }
  bool isProduct() const { return What <= MultiplyScaled; }
  /// The length of a product's sums, and the element type of its A.
  unsigned depth() const;
  Element leftType() const;
  /// How many terms of a product share a scale; 0 if it has none.
  unsigned block() const { return What == MultiplyScaled ? Constant : 0; }
  /// Whether K runs along the rows of each tile of a product.
  bool isDepthMajor() const {
    return Tiles.back().IsTransposed &&
           (What == MultiplyHeld || !Tiles[0].IsTransposed);
  }

  /// Fails, in words for the user, unless the types fit together.
  llvm::Error verify() const;
  std::string name() const;
  /// Leaves the type of \p F unchecked: it depends on the target.
  static llvm::Expected<BlockOp> parse(const llvm::Function &F);
  llvm::FunctionType *
  type(llvm::LLVMContext &Context,
       llvm::function_ref<unsigned(const ShareType &)> NumElements) const;
};

} // namespace tessera

#endif // TESSERA_BUILTINS_IR_BLOCK_H
