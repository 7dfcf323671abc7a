//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How a product is cut into tiles whose sums stay in registers.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PLAN_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PLAN_H

#include "IR/Operation.h"
#include "llvm/Support/MathExtras.h"

namespace tessera::matrix {

/// Bands of rows of the result, each of which is computed from left to right in
/// tiles. A tile takes steps along k, and then it is finished.
struct Panel {
  /// There are Count bands of Rows rows, from row First on.
  unsigned First = 0, Rows = 0, Count = 1;
  /// The columns of a tile. One tile may have fewer.
  unsigned Columns = 1;
  /// The positions of the widest vector of sums.
  unsigned Width = 1;
  /// How many positions share the terms of one element. With 8 rows and a
  /// spread of 2, a vector of 16 holds the sums over even k and over odd k,
  /// side by side.
  unsigned Spread = 1;
  /// Whether rows with a spread lie in the order that suits shuffles inside 128
  /// bits, as opposed to from top to bottom.
  bool DealsRows = false;
  /// How many sets of sums take turns, to hide the latency of a small tile.
  unsigned Chains = 1;
  /// The steps before the loop along k, and in each trip of it.
  unsigned Peeled = 0, Unroll = 1;
  /// The steps that share one load along k, from a row of a transposed A or
  /// from a column of B.
  unsigned Group = 1;
  /// If not 0, the rows of a transposed A are so short that one load takes
  /// several. Each load fills this many positions, and all steps are one group.
  unsigned FlatLoad = 0;
  /// Whether a transposed A is widened only after it has been turned, so that a
  /// load has twice the steps.
  bool WidensLate = false;
  /// Whether multiplications pick B's elements from a register, as opposed to
  /// each being broadcast from memory.
  bool IndexesB = false;
  /// Whether the narrowest tile comes first, and copies the band of A in the
  /// form that the steps read.
  bool IsPacked = false;
  /// Whether that copy is instead made by a loop of its own, before any tile.
  bool PacksApart = false;
  /// Whether a ragged last vector repeats rows of the one before, up to a power
  /// of two, so that it is loaded and stored in one piece.
  bool ReachesBack = false;
  /// Whether sums start as C, as opposed to having C added at the end.
  bool StartsFromC = false;

  /// The vectors that hold one column of a tile.
  unsigned vectors() const { return llvm::divideCeil(Rows * Spread, Width); }
  unsigned narrowestTile(unsigned N) const { return (N - 1) % Columns + 1; }

  /// The registers for the operands of a tile of \p Count columns that reads a
  /// transposed A. Through a group of steps it holds all of A's, or all of B's.
  unsigned registersHoldingA() const {
    return vectors() * Group + 1 + WidensLate;
  }
  unsigned registersHoldingB(unsigned Count) const {
    return (IndexesB ? Count : Count * Group) + Group + (Spread < Width);
  }
};

/// Invariants:
///  1. The panels cover each row of the result once, from top to bottom.
///  2. A panel's width and spread are powers of two, the second no greater.
///  3. No tile is empty, or wider than the result.
///  4. Each trip of a loop along k gives every chain the same number of steps.
///  5. A dense plan is one tile with no loop.
///  6. If a panel's tiles take groups of steps, no trip splits one.
struct Plan {
  llvm::SmallVector<Panel, 2> Panels;
  /// Whether there is one tile, whose vectors run on from column to column.
  bool IsDense = false;
  /// Whether there are no loops at all.
  bool IsStraight = false;
  /// How many instructions a straight plan takes.
  unsigned StraightLength = 0;
  /// Whether memory is accessed without masks. A load must wait long for a
  /// masked store, and in a small product nothing hides that wait.
  bool AvoidsMasks = false;
  /// Whether A is read along its rows, and transposed in registers.
  bool TurnsA = false;

  llvm::Error verify(Shape Size) const;

  /// The steps that a tile of \p Band takes together.
  unsigned groupOf(const Panel &Band) const {
    return Band.IndexesB || !Band.IsPacked ? Band.Group : 1;
  }
  bool hasOneTile(Shape Size) const {
    return Panels[0].Rows == Size.M && Panels[0].Columns == Size.N;
  }
};

/// What the planner must know of the statement around a product.
struct ProductContext {
  /// Whether reading A takes more than a load.
  bool IsAComputed = false;
  /// Whether neighbours in a row of A are side by side, and whether each row is
  /// followed by the next.
  bool IsATransposed = false, IsADense = false;
  /// The instructions to read one vector of A, and to finish one of the result.
  unsigned LengthOfA = 1, LengthOfResult = 1;
  /// Whether neighbours in a column of B are far apart.
  bool IsBTransposed = false;
  /// Whether each column of B takes a register for its address.
  bool IsBStrided = false;
  /// Whether B is read from a copy that has just been stored.
  bool IsBPrepared = false;
  /// How many operands are transposed first, each in loops of its own.
  unsigned Transpositions = 0;
  /// Whether the result, or what is added to it, is held in registers.
  bool KeepsSums = false;
  /// Whether sums start as a value in memory of their own type.
  bool ResumesSums = false;
  /// Whether no position may compute anything but the product's own terms.
  bool IsStrict = false;
  /// Whether the basic block already has so many products without loops that
  /// another would slow the compiler down.
  bool IsCrowded = false;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PLAN_H
