//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the pass plugin leaves in device code for the rest of the simulator.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_PROGRAM_MARKS_H
#define TESSERA_SIM_PROGRAM_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace tessera::sim {

/// A function that gives a byte of a local variable that nothing has written.
constexpr llvm::StringLiteral UnwrittenByte = "__tessera_sim_unwritten";

/// Marks the source location of the copy of an aggregate, and so of the loads
/// and stores that the optimiser makes of it.
constexpr unsigned CopyDiscriminator = 0x5a5a;

/// Starts the names of the functions that check the rules of <tessera/wmma.h>.
/// The header itself calls two of them.
constexpr llvm::StringLiteral RulePrefix = "__tessera_sim_rule.";

/// The operands of the check of a load or store. A line is a row of a row-major
/// tile, or a column of a column-major one.
enum TileOperand {
  TilePointer,
  TileStride,
  /// The lines and the length of each that the extent allows.
  ExtentLines,
  ExtentLength,
  /// The same of the whole tile.
  TileLines,
  TileLength,
  ElementBits,
  /// What an extent within a line must be a multiple of.
  Granule,
  /// What the pointer must be a multiple of, and the stride in bytes.
  PointerAlignment,
  StrideAlignment
};

} // namespace tessera::sim

#endif // TESSERA_SIM_PROGRAM_MARKS_H
