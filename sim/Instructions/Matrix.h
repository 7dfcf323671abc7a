//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What every matrix instruction does: gather three matrices from a wave's
/// registers, multiply and add, and scatter the result.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_MATRIX_H
#define TESSERA_SIM_INSTRUCTIONS_MATRIX_H

#include "Instructions/Instructions.h"
#include "Instructions/Number.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

namespace tessera::sim {

struct Coordinate {
  unsigned Row, Column;
};

/// A whole matrix, in row-major order.
struct Matrix {
  unsigned Columns;
  llvm::SmallVector<double, 512> Values;
  /// The indices of the elements that depend on something that nothing wrote.
  llvm::SmallVector<unsigned> Unwritten;

  static Matrix zeros(unsigned Rows, unsigned Columns) {
    return {Columns, llvm::SmallVector<double, 512>(Rows * Columns), {}};
  }
  unsigned rows() const { return Values.size() / Columns; }
  void scale(double Factor) {
    for (double &X : Values)
      X *= Factor;
  }
  /// Cuts each row of an A, or each column of a B, into \p Blocks, and
  /// multiplies each by the byte that \p Find gives. A scale has no sign.
  void scaleBlocks(
      bool IsA, unsigned Blocks, Format Type,
      llvm::function_ref<const char *(unsigned Line, unsigned Block)> Find);
};

/// One matrix, spread over the registers of a wave.
struct Fragment {
  Format Type;
  unsigned Rows, Columns;
  /// The operand at which each lane's elements begin.
  unsigned Operand;
  /// How many elements each lane holds.
  unsigned Elements;
  /// Which element of the matrix each is. Copies of one must be equal.
  std::function<Coordinate(unsigned Lane, unsigned Element)> Locate;
  /// Element E lies in slot E * SlotStride + FirstSlot of the registers.
  unsigned SlotStride = 1, FirstSlot = 0;
  /// The lanes from this one on hold nothing.
  unsigned Lanes = 64;
  /// Locate's results as row-major indices, by lane and then by element.
  std::shared_ptr<std::vector<unsigned>> Table =
      std::make_shared<std::vector<unsigned>>();

  unsigned slot(unsigned E) const { return E * SlotStride + FirstSlot; }

  /// What one lane's registers take.
  unsigned bytes() const { return Elements * SlotStride * bitsOf(Type) / 8; }
  llvm::ArrayRef<unsigned> indices(unsigned WaveSize) const;

  /// \p Name is for reports.
  Matrix gather(llvm::ArrayRef<Lane> Wave, char Name) const;
};

/// Products are exact. They are summed in double, in the order of K, and the
/// sum is rounded once.
struct Summation { /// Whether the result is clamped to the finite values of D's
                   /// type.
  bool Saturates = false;
  /// Whether exclusive or takes the place of multiplication.
  bool CountsDifferences = false;

  /// Adds \p Left times \p Right to \p Sum, which is to be rounded to \p Type.
  /// \p OwnerOf gives the lane to report for an element.
  /// \returns the elements that depend on something that nothing wrote.
  llvm::BitVector add(const Matrix &Left, const Matrix &Right, Matrix &Sum,
                      Format Type,
                      llvm::function_ref<const Lane &(unsigned)> OwnerOf) const;
};

/// D = A * B + C.
struct MatrixProduct {
  Fragment A, B, C, D;
  Summation Sums = {};

  void run(llvm::MutableArrayRef<Lane> Wave) const;
  /// The same with operands that the caller has gathered.
  void run(llvm::MutableArrayRef<Lane> Wave, const Matrix &Left,
           const Matrix &Right, Matrix Sum) const;
  Operation operation() const {
    return tracks([*this](Lane &L) { run(L.peers()); }, WholeWave);
  }
};

} // namespace tessera::sim

#endif // TESSERA_SIM_INSTRUCTIONS_MATRIX_H
