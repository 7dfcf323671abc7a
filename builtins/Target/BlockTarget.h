//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a target offers to block operations. Sema and the lowering both ask
/// here, so that what the one accepts, the other can compile.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_TARGET_BLOCKTARGET_H
#define TESSERA_BUILTINS_TARGET_BLOCKTARGET_H

#include "IR/Block.h"
#include "Target/WaveTarget.h"

namespace tessera {

/// How tiles get from global to shared memory. The header knows the numbers.
enum class Feed {
  /// By loads into registers, and stores a step later.
  Registers,
  /// By asynchronous copies, which end in groups.
  Groups,
  /// By asynchronous copies, which a wave counts one by one.
  Counted,
  /// By TMA, with a warpgroup of its own.
  Boxes
};

/// How a team's waves share an accumulator. A wave holds what a wmma fragment
/// of the size Own would, but its rows and columns are renumbered:
///
///  - The waves take turns at each 16 rows, as those of a wgmma do.
///  - If IsPaired, those turns are dealt out so that in each 128 rows, the
///    waves w and w + 4 have the 32 from 32 * w. A wave reaches no others in
///    tensor memory.
///  - Each Woven tiles side by side take turns at each column. A lane's
///    columns of B then lie side by side, and one load brings them all.
struct Arrangement {
  static constexpr unsigned Edge = 16;

  /// Wave w is number w % Down of those above one another.
  unsigned Down, Across;
  Coord Own;
  /// The edge of the tiles of the matrix unit that holds it.
  unsigned UnitEdge;
  unsigned Woven;
  bool IsPaired;

  /// How far a row or a column of the fragment lies from the wave's first.
  unsigned realRow(unsigned Row) const {
    return dealt(Row / Edge * Edge * Down + Row % Edge);
  }
  /// The row that is given out in the turn of \p Row.
  unsigned dealt(unsigned Row) const {
    return IsPaired ? (Row & ~0x70) | (Row & 0x30) << 1 | (Row & 0x40) >> 2
                    : Row;
  }
  unsigned realColumn(unsigned Column) const {
    return Column - Column % (UnitEdge * Woven) + Column % UnitEdge * Woven +
           Column / UnitEdge % Woven;
  }
};

class BlockTarget {
public:
  explicit BlockTarget(const Processor &Machine);

  /// The target of each wave. Its layouts are never secret.
  const WaveTarget &waves() const { return Waves; }
  WaveTarget waves(const Arrangement &A) const {
    return WaveTarget::withKnownLayouts(Machine, A.UnitEdge);
  }
  bool has(Capability C) const { return Waves.has(C); }

  Feed feed() const;
  /// The most shared memory that a block can have.
  unsigned sharedBytes() const;
  /// Consecutive blocks go to this many dies in turn, each with its own cache.
  unsigned dies() const;

  /// What each bit of an offset within a panel, from bit 7 up, flips in bits 4
  /// to 6. The offset of a byte in memory is its own with all those flips.
  llvm::ArrayRef<uint8_t> swizzleOf(const TileType &T) const;

  Arrangement arrange(const ShareType &S) const;
  /// A lane's share of \p S before renumbering, and after it.
  Layout nominalLayoutOf(const ShareType &S) const;
  Layout layoutOf(const ShareType &S) const;
  /// The length of a thread's share of \p S.
  unsigned numElements(const ShareType &S) const;
  /// Whether each wave's share of \p S is made of whole boxes: 16 rows of a
  /// panel of a tile of that shape.
  bool storesBoxes(const ShareType &S) const;

  /// The type that the declaration of \p Op must have here.
  llvm::FunctionType *typeOf(const BlockOp &Op,
                             llvm::LLVMContext &Context) const;
  /// Fails, in words for the user, if \p Op cannot be compiled here.
  llvm::Error check(const BlockOp &Op) const;

private:
  unsigned unitEdgeFor(const ShareType &S, unsigned Down, Coord Own) const;

  const Processor &Machine;
  WaveTarget Waves;
};

} // namespace tessera

#endif // TESSERA_BUILTINS_TARGET_BLOCKTARGET_H
