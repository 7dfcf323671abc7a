//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Evaluates any cells of any matrix in a statement's tree.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_READER_H
#define TESSERA_LOWER_MATRIX_EMIT_READER_H

#include "Lower/Matrix/Analysis/Statements.h"
#include "Lower/Matrix/Emit/Memory.h"

namespace tessera::matrix {

/// What the statements of one function share while they are emitted.
struct Emission {
  const Machine &Target;
  const Shapes &Matrices;
  /// The instructions of the products without loops, in the block at hand.
  unsigned StraightLength = 0;
  /// The matrices that have been computed into registers.
  llvm::DenseMap<llvm::Value *, Pieces> InRegisters{0};
};

/// How a matrix is being read: in which extent, and from where.
struct Window {
  Extent Size;
  Origin At;
  Reach How = Reach::Exact;

  Window transposed() const {
    return {Size.transposed(), At.transposed(), How};
  }
};

class Reader {
public:
  /// \p B must stand before all of the statement's code.
  Reader(Builder &B, Emission &Shared, const Statement &S);

  Vectors read(llvm::Value *V, const Window &W, llvm::ArrayRef<CellVector> L);
  llvm::Value *readOne(llvm::Value *V, const Window &W, const CellVector &L) {
    return read(V, W, L).front();
  }

  /// Reads \p V, given that \p Vector holds those cells of \p Known.
  llvm::Value *readGiven(llvm::Value *V, const Window &W, const CellVector &L,
                         llvm::Value *Known, llvm::Value *Vector);

  /// \p Vector, which holds \p L, made safe for arithmetic: where exceptions
  /// matter, its holes must raise none of their own.
  llvm::Value *quiet(llvm::Value *Vector, const CellVector &L);

  /// Whether any instruction of the tree under \p V satisfies \p Predicate.
  bool contains(llvm::Value *V,
                llvm::function_ref<bool(llvm::Instruction *)> Predicate) const;

  /// Whether \p V reaches each of its operands through a transposition, so that
  /// neighbours in a row are neighbours there. With \p IsTransposed, the same
  /// for its transpose.
  bool runsAlongRows(llvm::Value *V, bool IsTransposed = false) const;

  /// About how many instructions each vector of \p V takes, with a product
  /// counted as the conversion of its sums.
  unsigned lengthOf(llvm::Value *V) const;

  /// Reads \p Size cells of \p V in loops, in blocks that suit it. They are all
  /// of it, or else start at the origin of \p Within. With \p IsDense, the
  /// blocks may be those of one long column.
  using BlockConsumer =
      llvm::function_ref<void(const Window &, const Layout &, const Vectors &)>;
  void readAll(llvm::Value *V, Extent Size, bool IsDense, llvm::Type *Widest,
               BlockConsumer Consume, const Window *Within = nullptr);

  /// The place that lies \p At from the origin of \p W.
  Window inside(const Window &W, Origin At);

  Builder &builder() { return B; }
  Memory &memory() { return Access; }
  Emission &shared() { return Shared; }

private:
  Vectors readElementwise(llvm::Instruction &I, const Window &W,
                          llvm::ArrayRef<CellVector> L);
  Vectors readTransposed(llvm::Value *V, const Window &W,
                         llvm::ArrayRef<CellVector> L);
  llvm::Value *insert(llvm::Instruction &Insert, const Window &W,
                      const CellVector &L, llvm::Value *Vector);
  llvm::Value *readLeaf(llvm::Value *V, const Window &W, const CellVector &L);
  const Pieces &piecesOf(llvm::Value *V);
  View spill(llvm::Value *V);

  Builder &B;
  Emission &Shared;
  const Statement &S;
  Memory Access;
  /// Where the statement's code starts: behind this instruction, if not null.
  llvm::BasicBlock *Head;
  llvm::Instruction *Before;
  llvm::DenseMap<llvm::Value *, View> Spilled;
  std::pair<llvm::Value *, llvm::Value *> Given;
  /// The sums of counters, by block and terms.
  llvm::DenseMap<std::tuple<llvm::BasicBlock *, llvm::Value *, llvm::Value *>,
                 llvm::Value *>
      Offsets;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_READER_H
