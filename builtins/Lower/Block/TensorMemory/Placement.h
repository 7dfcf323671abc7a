//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides which values lie in tensor memory, where, and when they move.
///
///  1. A product's result lies there. So does a phi of such results, if all
///     threads take the same path to it, and it is added to again or has no
///     other values but zeros.
///  2. A value that ordinary code uses is read into registers once, as late as
///  the
///     whole team still takes one path.
///  3. A value shares its columns with the product that adds to it, and with
///  its
///     phis, unless both are needed at one time. Together they make a web. What
///     enters a web from elsewhere is written, unless it is zero.
///  4. Webs that are never needed at one time share an area.
///  5. An area that is read only when its sums are final gets a second set of
///     columns, if there is room. Its next products then run while it is read.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_PLACEMENT_H
#define TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_PLACEMENT_H

#include "Lower/Block/Team.h"
#include "Lower/Block/TensorMemory/TeamCode.h"

namespace tessera {

/// Some columns of tensor memory.
struct Area {
  unsigned First = 0, Width = 0;
  /// How many sets of Width columns it has, which are used in turn.
  unsigned Sets = 1;
  /// Whether it holds matrices of several shapes, whose products may overtake
  /// each other.
  bool IsMixed = false;
};

/// What happens to an area at an instruction.
struct Step {
  enum Kind {
    /// It now stands for zeros, whatever it holds.
    Clear,
    /// The team writes the operand of At, as sums or as an A.
    Write,
    WriteFactor,
    /// The team reads the value of At.
    Read,
    Multiply
  } What;
  llvm::Instruction *At;
  unsigned Place;
  ShareType Type;
  /// For a product: its operation, and the area of an A that was held.
  const BlockOp *Op = nullptr;
  std::optional<unsigned> FactorPlace = {};
  /// For a read or a write: whether the team may not be the next to use the
  /// area.
  bool IsLast = false;
};

struct Placement {
  static constexpr unsigned Columns = 512;

  std::vector<Area> Areas;
  std::vector<Step> Steps;
  /// The instructions that only stand for what lies in tensor memory.
  llvm::SmallVector<llvm::Instruction *> Abstract;
  /// After the areas come the columns that each product's scales take in turn.
  unsigned FirstOfScales = 0;
  /// The columns that all those take.
  unsigned Width = 0;

  /// Marks the steps other than \p Products by a `freeze`. Width may exceed
  /// what there is.
  static Placement of(const TeamCode &Code, const BlockCalls &Products);
};

} // namespace tessera

#endif // TESSERA_BUILTINS_LOWER_BLOCK_TENSORMEMORY_PLACEMENT_H
