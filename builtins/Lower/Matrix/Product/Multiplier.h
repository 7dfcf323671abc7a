//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instruction that does a product's multiplications, and the form in which
/// it wants its operands.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_MULTIPLIER_H
#define TESSERA_LOWER_MATRIX_PRODUCT_MULTIPLIER_H

#include "Lower/Matrix/Analysis/Operations.h"
#include "Target/VectorUnit.h"

namespace tessera::matrix {

struct Multiplier {
  /// Null for an ordinary multiplication and addition.
  const DotInstruction *Dot = nullptr;
  /// Whether the instruction takes B before A.
  bool IsSwapped = false;
  /// Whether an operand has the wrong sign for the instruction. Flipping its
  /// top bit then adds bias() to every element, which the kernel takes back.
  bool IsABiased = false, IsBBiased = false;
  bool IsFused = false;
  /// Whether operands that are narrower than their sums are extended by zeros.
  bool IsUnsigned = false;
  /// The elements that the instruction reads, and those that it sums in.
  llvm::Type *Operand = nullptr, *Sum = nullptr;
  /// The most and the fewest sums in one vector. A scalable one has a multiple
  /// of Width.
  unsigned Width = 1, MinWidth = 1;

  static Multiplier choose(const Product &P, const VectorUnit &Unit);
  /// Takes \p Instruction, with its operands' type and its widths.
  void use(const DotInstruction &Instruction, bool Swaps,
           const VectorUnit &Unit);

  /// How many products go into each position at once.
  unsigned depth() const { return Dot ? Dot->depth() : 1; }
  bool needsAddition() const {
    return Dot ? Dot->Arguments == DotInstruction::NoSum
               : !IsFused && !isWidening();
  }
  /// Whether each sum takes one product of narrower integers.
  bool isWidening() const { return !Dot && Operand != Sum; }
  /// Whether each operation expands to many instructions, or to calls.
  bool isEmulated() const {
    return Sum->is16bitFPTy() || Sum->getScalarSizeInBits() > 64;
  }
  llvm::StringRef name() const;

  llvm::Constant *bias(llvm::ElementCount Length) const;
  llvm::Constant *bias(unsigned Length) const {
    return bias(llvm::ElementCount::getFixed(Length));
  }
  /// The vector of sums to which adding changes nothing, not even a zero's
  /// sign.
  llvm::Value *zero(Builder &B, llvm::ElementCount Length) const;
  llvm::Value *zero(Builder &B, unsigned Length) const {
    return zero(B, llvm::ElementCount::getFixed(Length));
  }
  /// Returns \p Sums plus the products of \p X, from A, and \p Y, from B.
  llvm::Value *multiplyAdd(Builder &B, llvm::Value *Sums, llvm::Value *X,
                           llvm::Value *Y) const;
};

/// Converts the elements of \p V to \p Element, which is of the same kind.
llvm::Value *convert(Builder &B, llvm::Value *V, llvm::Type *Element,
                     bool IsSigned = true);
/// Converts _Float16 to float in integer arithmetic.
llvm::Value *widenHalves(Builder &B, llvm::Value *Halves);

llvm::Value *add(Builder &B, llvm::Value *X, llvm::Value *Y);

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_MULTIPLIER_H
