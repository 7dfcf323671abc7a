//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says which elements of a matrix each lane of a wave holds.
///
/// A layout is written as the row or column bit that each bit of the element
/// index, and then each bit of the lane number, selects; least significant
/// first. NVIDIA's 16x8 accumulator is
///
///     "c0 r3 | c1 c2 r0 r1 r2"
///
/// Element 3 (0b11) sets c0 and r3, and lane 6 (0b00110) sets c2 and r0. So
/// element 3 of lane 6 lies in row 8 + 1 and column 1 + 4. A lane bit written
/// "0" selects nothing: lanes that differ only there hold copies.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_TARGET_LAYOUT_H
#define TESSERA_TARGET_LAYOUT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <tuple>

namespace tessera {

/// A place in a matrix, the offset between two places, or a matrix's size.
struct Coord {
  unsigned Row = 0, Col = 0;

  Coord transposed() const { return {Col, Row}; }
  bool isWithin(Coord Size) const { return Row < Size.Row && Col < Size.Col; }
  bool overlaps(Coord Bits) const {
    return (Row & Bits.Row) || (Col & Bits.Col);
  }
  Coord without(Coord Bits) const { return {Row & ~Bits.Row, Col & ~Bits.Col}; }
  explicit operator bool() const { return Row || Col; }
  Coord operator+(Coord Other) const {
    return {Row + Other.Row, Col + Other.Col};
  }
  Coord operator-(Coord Other) const {
    return {Row - Other.Row, Col - Other.Col};
  }
  bool operator==(Coord Other) const {
    return Row == Other.Row && Col == Other.Col;
  }
  bool operator!=(Coord Other) const { return !(*this == Other); }
  /// In row-major order.
  bool operator<(Coord Other) const {
    return std::tie(Row, Col) < std::tie(Other.Row, Other.Col);
  }
};

/// Element e of a lane lies at Elements[e] plus LaneBits[i] for each bit i that
/// is set in the lane's number. Invariants:
///  1. Each lane bit is one bit of the row or of the column, or else zero.
///  2. No two lane bits overlap, and no lane bit overlaps an element.
///  3. The elements are distinct, and with the lanes they fill the matrix.
/// Elements are listed, not given by bits, so that 48 rows can be described.
struct Layout {
  llvm::SmallVector<Coord, 16> Elements;
  llvm::SmallVector<Coord, 6> LaneBits;

  static Layout parse(llvm::StringRef Text);

  unsigned size() const { return Elements.size(); }
  /// The rows and columns of the matrix.
  Coord extent() const;
  /// Fails unless the invariants hold for a matrix of size \p Size, in a wave
  /// of \p WaveSize lanes.
  llvm::Error verify(Coord Size, unsigned WaveSize) const;
  /// The index of \p Element, which must be present.
  int indexOf(Coord Element) const;

  /// The same registers, read as the transposed matrix.
  Layout transposed() const;
  /// With each place moved by \p Move, which must take sums of bits to sums.
  Layout renumbered(llvm::function_ref<Coord(Coord)> Move) const;
  /// The layout of one column: lanes that differed in columns hold copies.
  Layout rowsOnly() const;
  /// The rows of this layout, of each of which a lane holds all \p Count
  /// columns.
  Layout withColumns(unsigned Count) const;

  /// Whether each two elements are neighbours in a row, so that they can share
  /// a byte.
  bool hasPairs() const;

  /// The layout of the pairs of columns of which a lane holds any element.
  Layout ofPairs() const;

  /// Without the elements that have \p Bit set.
  Layout without(Coord Bit) const;

  /// This layout of one tile, cut down or repeated to \p Size, row of tiles
  /// after row of tiles. A lane bit that is cut off takes over an element bit
  /// of its own axis; failing that, of the other axis unless \p AllowCopies.
  Layout fittedTo(Coord Size, bool AllowCopies) const;
};

} // namespace tessera

#endif // TESSERA_TARGET_LAYOUT_H
