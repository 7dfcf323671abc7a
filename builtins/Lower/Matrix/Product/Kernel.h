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

#ifndef TESSERA_LOWER_MATRIX_PRODUCT_KERNEL_H
#define TESSERA_LOWER_MATRIX_PRODUCT_KERNEL_H

#include "Lower/Matrix/Emit/Loops.h"
#include "Lower/Matrix/Emit/Temporaries.h"
#include "Lower/Matrix/Product/Factor.h"
#include "Lower/Matrix/Product/Planner.h"
#include "Lower/Matrix/Product/Stepping.h"

namespace tessera::matrix {

/// Makes a product one block of a larger one. It adds to the sums so far.
struct ProductBlock {
  /// Where its factors lie in those of the whole.
  Window A, B;
  View Sums;
  bool IsCompact;
};

/// The value of \p Expression in the cells \p L, where the terms of \p P add up
/// to \p Sums. They lack C if \p AddsC.
llvm::Value *finishSums(Reader &Tree, const Product &P, llvm::Value *Expression,
                        const Window &W, const CellVector &L, llvm::Value *Sums,
                        bool AddsC);

/// For each band of rows:
///  1. For each tile, step along k: load the band's vectors of A, and multiply
///     each by a broadcast of each column's elements of B. If the plan packs A,
///     the first tile also stores those vectors, and the others load its copy.
///     A transposed A is loaded along k, for a group of steps at a time.
///  2. Add up the positions and chains that share an element, and add C.
///  3. Evaluate the rest of the expression on those sums, and write it.
class Kernel {
public:
  /// \p Expression is what to compute: an elementwise function of the product.
  Kernel(Reader &Tree, const Product &P, llvm::Value *Expression,
         bool KeepsSums, const ProductBlock *Block = nullptr);

  const Plan &plan() const { return Chosen; }
  const Multiplier &multiplier() const { return Mul; }

  /// Whether its copies of the factors are small enough for the stack, of which
  /// they may take \p Frame bytes.
  bool fitsStack(uint64_t Frame = MaxStackFrame) const;

  void emit(const View &To);
  Pieces emit();

private:
  /// The band of rows that is being computed.
  struct Band {
    const Panel &Form;
    Counter From;
    /// The row of each position of each vector in a column of sums.
    Layout Rows;
    std::optional<View> Packed;
    /// Whether Packed is yet to be written.
    bool IsPacking;

    bool readsCopy() const { return Packed && !IsPacking; }
  };
  using ColumnReader = llvm::function_ref<llvm::Value *(
      Counter Step, unsigned Offset, unsigned Sum)>;

  View packedView(const Panel &Form) const;
  void emitPanels();
  void emitPanel(const Panel &Form);
  Layout rowsOf(Panel Form, unsigned First) const;
  void packApart(const Band &Rows);
  void emitTile(const Band &Rows, Counter From, unsigned First, unsigned Count,
                llvm::ArrayRef<llvm::Value *> Initial);
  void forEachGroup(const Band &Rows,
                    llvm::MutableArrayRef<llvm::Value *> Carried,
                    llvm::function_ref<void(Span)> Body);

  Stepping stepsOf(const Panel &Form) const {
    return {Form, Mul, P.Size.K, Chosen.TurnsA};
  }
  Vectors readA(const Band &Rows, unsigned Index, Span Group);
  llvm::Value *readB(const Panel &Form, Origin At, unsigned Step, Span Tile,
                     unsigned Index);
  Vectors accumulate(const Band &Rows, Vectors Sums, ColumnReader ReadB);
  Vectors initialSums(const Band &Rows);
  Counter scaled(Counter Step, const Panel &Form);
  llvm::Value *resumedSums(Origin At, const CellVector &L);
  bool mayWriteEarly() const;
  void finish(Origin At, const Layout &L, const Vectors &Sums, bool AddsC);

  Reader &Tree;
  Builder &B;
  const Product &P;
  llvm::Value *Expression;
  const ProductBlock *Block;
  Multiplier Mul;
  Factor Left, Right;
  bool KeepsSums;
  Plan Chosen;
  bool PreparesLeft, PreparesRight;
  /// Whether the tiles find neighbours in a column of B far apart.
  bool IsBTransposed;
  /// The counter of k for each counter of steps.
  llvm::DenseMap<llvm::Value *, llvm::Value *> Scaled;

  /// Where the result goes: to memory, or else to registers.
  const View *InMemory = nullptr;
  Pieces InRegisters;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_PRODUCT_KERNEL_H
