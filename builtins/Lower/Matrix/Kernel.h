//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits a product, with the expression around it, as register-blocked code.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_KERNEL_H
#define TESSERA_LOWER_MATRIX_KERNEL_H

#include "Lower/Matrix/Factor.h"
#include "Lower/Matrix/Plan.h"

namespace tessera::matrix {

/// For each band of rows:
///  1. Copy its part of A, if the plan says so, in the order it will be read.
///  2. For each tile, step along k: load the band's vectors of A, and multiply
///     each by a broadcast of each column's elements of B.
///  3. Add up the lanes and chains that share an element, and add C.
///  4. Evaluate the rest of the expression on those sums, and write it.
class Kernel {
public:
  Kernel(Reader &Tree, const Product &P, bool KeepsSums);

  const Plan &plan() const { return Chosen; }
  const Multiplier &multiplier() const { return Mul; }

  /// Computes \p Expression, a lanewise function of the product.
  void emit(llvm::Value *Expression, const View &To);
  Pieces emit(llvm::Value *Expression);

private:
  /// The band of rows that is being computed.
  struct Band {
    const Panel &Form;
    Counter From;
    /// The row of each lane of each vector in a column of sums.
    Layout Rows;
    std::optional<View> Packed;
  };
  using ColumnReader = llvm::function_ref<llvm::Value *(
      Counter Step, unsigned Offset, unsigned Sum)>;

  void emitPanels();
  void emitPanel(const Panel &Form);
  void emitTile(const Band &Rows, Counter From, unsigned First, unsigned Count,
                llvm::ArrayRef<llvm::Value *> Initial);
  void forEachStep(const Panel &Form, unsigned Unroll,
                   llvm::MutableArrayRef<llvm::Value *> Carried,
                   llvm::function_ref<void(Counter, unsigned)> Body);
  void pack(const Band &Rows, const View &To);
  Vectors readA(const Band &Rows, Counter Step, unsigned Offset);
  Vectors accumulate(const Band &Rows, Vectors Sums, ColumnReader ReadB);
  Vectors initialSums(const Band &Rows);
  Counter scaled(Counter Step, const Panel &Form);
  void addUpLanes(Layout &L, Vectors &Sums);
  void finish(Origin At, const Layout &L, const Vectors &Sums, bool AddsC);

  Reader &Tree;
  Builder &B;
  const Product &P;
  Multiplier Mul;
  Factor Left, Right;
  bool KeepsSums;
  Plan Chosen;
  bool PreparesLeft, PreparesRight;
  /// The counter of k for each counter of steps.
  llvm::DenseMap<llvm::Value *, llvm::Value *> Scaled;

  llvm::Value *Expression = nullptr;
  /// Where the result goes: to memory, or else to registers.
  const View *InMemory = nullptr;
  Pieces InRegisters;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_KERNEL_H
