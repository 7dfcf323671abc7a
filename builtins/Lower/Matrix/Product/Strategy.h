//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Chooses how a product is emitted, and reports the choice.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_STRATEGY_H
#define TESSERA_LOWER_MATRIX_PRODUCT_STRATEGY_H

#include "IR/Panels.h"
#include "Lower/Matrix/Product/Kernel.h"

namespace llvm {
class OptimizationRemark;
class OptimizationRemarkEmitter;
} // namespace llvm

namespace tessera::matrix {

/// The first of these that applies emits a product:
///  1. Panels: calls of the operation on panels, if the target has a tile unit,
///     MMLA or scalable vectors, and the product is large enough to repay them.
///  2. Vectors: one Kernel, if its copies of the factors fit on the stack.
///  3. Blocks: a Kernel for each block of the product.
class Strategy {
public:
  /// \p Expression is what to compute: an elementwise function of \p P.
  Strategy(Reader &Tree, const Product &P, llvm::Value *Expression,
           bool KeepsSums, llvm::OptimizationRemarkEmitter &Remarks);

  /// Whether the result can only be written to memory.
  bool needsMemory() const { return Chosen != Kind::Vectors; }
  /// Whether all operands are read before any of the result is written.
  bool readsFirst() const {
    return !needsMemory() && Whole->plan().hasOneTile(P.Size);
  }

  void emit(const View &To);
  /// Only if the result does not need memory.
  Pieces emit();

private:
  enum class Kind { Panels, Vectors, Blocks };
  struct PanelChoice {
    PanelOp Op;
    /// For the remark.
    llvm::StringRef Instruction, Registers;
  };

  std::optional<PanelChoice> choosePanels() const;
  void
  report(llvm::StringRef Instruction,
         llvm::function_ref<void(llvm::OptimizationRemark &)> Detail) const;
  void report(const Kernel &Code) const;

  Reader &Tree;
  const Product &P;
  llvm::Value *Expression;
  llvm::OptimizationRemarkEmitter &Remarks;
  std::optional<PanelChoice> OnPanels;
  std::optional<Kernel> Whole;
  Kind Chosen = Kind::Panels;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_STRATEGY_H
