//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How a target multiplies a word of A by the same terms of B.
///
/// With a dot product that fits the types, that takes one instruction.
/// Otherwise a word is split into parts that do fit: its even and its odd
/// bytes, as 16-bit integers; or each of its terms. A is split in the loop
/// along k, where each vector serves a whole row of the tile, and B beforehand.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_PANELS_WORDS_H
#define TESSERA_LOWER_MATRIX_PRODUCT_PANELS_WORDS_H

#include "Lower/Matrix/Product/Multiplier.h"
#include "Lower/Matrix/Product/Panels/Panels.h"

namespace tessera::matrix {

struct WordMultiplier {
  PanelOp Op;
  /// It multiplies one part. If it has a biased A, the top bits of A are
  /// flipped; B is never biased.
  Multiplier Mul;
  unsigned Parts = 1;
  /// If not null, a block is summed in 16 bits by this instruction, and Mul
  /// widens those sums. That is exact only for 4-bit elements.
  const DotInstruction *Pairs = nullptr;
  /// Whether parts are extended from 16 bits, which the multiplication then
  /// does.
  bool IsWidening = false;
  /// How a part of B reaches every position. Left to itself, the back end
  /// spends a multiplier's slot on that: on Neon, and for floats on some of
  /// SVE's cores.
  enum { Splat, SplatOfInteger, ElementOfRegister } Broadcast = Splat;
  /// Whether converting _Float16 takes an instruction, as opposed to a call.
  bool ConvertsHalves = true;

  static WordMultiplier choose(PanelOp Op, const VectorUnit &Unit,
                               llvm::LLVMContext &Context);

  /// Whether the parts of B must be computed, as opposed to lying in memory.
  bool splitsB() const { return Parts > 1 && bitsOf(Op.B) < 32; }
  /// By how much the elements of A that are multiplied exceed their values.
  int excessOfA() const;

  /// Words and their parts are held in vectors of the sums' type.
  llvm::Value *partOfA(Builder &B, llvm::Value *Words, unsigned Part) const;
  llvm::Value *partOfB(Builder &B, llvm::Value *Words, unsigned Part) const;
  /// Fills a vector of type \p T with the part of B that lies at \p Address.
  llvm::Value *broadcast(Builder &B, llvm::Value *Address,
                         llvm::VectorType *T) const;
  /// The floats whose 16 bits \p Bits holds.
  llvm::Value *widen(Builder &B, llvm::Value *Bits) const;
  /// Adds the products of two parts to \p Sums.
  llvm::Value *multiplyAdd(Builder &B, llvm::Value *Sums, llvm::Value *X,
                           llvm::Value *Y) const;
  /// The sums of a run of steps start as begin(), and are worth end().
  llvm::Value *begin(llvm::Value *Initial) const;
  llvm::Value *end(Builder &B, llvm::Value *Sums, llvm::Value *Initial) const;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_PANELS_WORDS_H
