//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How one matrix instruction, issued several times, covers a product.
///
///  1. Both operands are read as "outer x K": A as it is, and B transposed.
///  2. An operand stays in its lanes. Comparing its lane bits with those of the
///     instruction says which real row each of the instruction's rows is.
///  3. Likewise for K, which is padded with zeros to whole steps. Each of the
///     instruction's terms must then be the same real term in A and in B.
///  4. The maps of rows give the layout in which the sums come out. The tables
///     make it the accumulator's own; for shapes below a tile, it may differ.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_COVERING_H
#define TESSERA_TARGET_COVERING_H

#include "Target/MatrixUnits.h"

namespace tessera {

/// One operand, cut into the pieces that an instruction takes.
class CoveredOperand {
public:
  /// Both layouts are "outer x K". Fails if a lane would need another's data.
  static std::optional<CoveredOperand> of(Layout Held, Layout Wanted);

  /// How many instructions in a row add to each element.
  unsigned steps() const {
    return llvm::divideCeil(HeldTerms.size(), WantedTerms.size());
  }
  /// The first real row of each piece.
  llvm::ArrayRef<unsigned> origins() const { return Origins; }
  /// How far the instruction's row \p Row lies from the origin of its piece.
  unsigned realRow(unsigned Row) const;
  /// The real k for each of the instruction's; -1 for padding.
  llvm::SmallVector<int> realTerms(unsigned Step) const;
  /// The elements that a lane hands over. One past its last stands for zero.
  llvm::SmallVector<int, 16> indices(unsigned Origin, unsigned Step) const;

private:
  CoveredOperand(Layout Held, Layout Wanted);
  bool mapRows();
  std::optional<unsigned> heldTerm(Coord Element, unsigned Step) const;

  Layout Held, Wanted;
  /// The values of k among a lane's elements, in order.
  llvm::SmallVector<unsigned> HeldTerms, WantedTerms;
  llvm::SmallVector<unsigned> Origins;
  /// The real row bit, or zero, for each row bit of the instruction.
  llvm::SmallVector<std::pair<unsigned, unsigned>> RowMap;
};

struct Covering {
  /// The instruction's A and B.
  CoveredOperand Left, Right;
  /// How the fragment holds the sums, and how the instructions do.
  Layout Accumulator, Sums;
  /// Whether it computes Dᵀ = Bᵀ Aᵀ. Both layouts are then those of Dᵀ.
  bool IsTransposed;

  /// Fails if \p Form does not give the product of \p A and \p B.
  static std::optional<Covering> of(const MatrixUnit &Unit,
                                    const InstructionForm &Form,
                                    const Fragment &A, const Fragment &B,
                                    const Fragment &C, bool IsTransposed);

  unsigned steps() const { return Left.steps(); }
  unsigned numTiles() const {
    return Left.origins().size() * Right.origins().size();
  }
  bool shufflesSums() const { return Sums.LaneBits != Accumulator.LaneBits; }
};

} // namespace tessera

#endif // TESSERA_TARGET_COVERING_H
