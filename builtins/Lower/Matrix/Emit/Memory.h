//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loads and stores the cells of matrices that lie in memory.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_LOWER_MATRIX_EMIT_MEMORY_H
#define TESSERA_LOWER_MATRIX_EMIT_MEMORY_H

#include "Lower/Matrix/Analysis/View.h"
#include "Lower/Matrix/Emit/Shuffles.h"
#include "Target/VectorUnit.h"
#include <map>

namespace tessera::matrix {

/// Whether a load may take elements of the matrix that were not asked for. That
/// saves masks and shuffles, but stalls if they have only just been stored.
enum class Reach {
  Exact,
  /// Each run of elements has a load of its own, which may go past its end.
  Ahead,
  /// Besides, the scattered cells of a tiny matrix share a few loads.
  Wide
};

/// Never touches a byte outside a view's elements. It remembers its loads, so
/// one object must not be used to read a cell both before and after a store.
class Memory {
public:
  Memory(Builder &B, const VectorUnit &Unit) : B(B), Unit(Unit) {}

  llvm::Value *load(const View &From, Origin At, const CellVector &L,
                    Reach How);
  void store(const View &To, Origin At, const CellVector &L,
             llvm::Value *Vector);

  /// Later loads read memory again, which is cheaper than a spill.
  void forget() { Known.clear(); }

  /// Makes exact accesses from plain ones, however many that takes.
  void avoidMasks() { AvoidsMasks = true; }

  /// Neighbouring positions that one instruction can store.
  struct Run {
    unsigned First, Count;
  };
  llvm::SmallVector<Run> runs(const View &To, const CellVector &L) const;

  /// The stride of \p V in elements.
  llvm::Value *stride(const View &V);
  /// The lowest address in \p V, and the one behind the highest.
  std::pair<llvm::Value *, llvm::Value *> bounds(const View &V);

private:
  bool shouldMask(const View &V, unsigned Count, Reach How) const;
  llvm::Value *address(const View &V, Origin At, Cell First);
  llvm::Value *loadRun(const View &V, Origin At, Cell First, unsigned Count);
  Run chooseLoad(const View &V, Origin At, Run Needed, unsigned Wanted,
                 bool IsSparse, Reach How) const;
  llvm::Value *&remembered(const View &V, Origin At, Cell First,
                           unsigned Count);

  Builder &B;
  const VectorUnit &Unit;
  bool AvoidsMasks = false;
  /// Addresses (with a count of 0) and loads, by block, view, origin and cell.
  using Key = std::tuple<llvm::BasicBlock *, llvm::Value *, llvm::Value *,
                         llvm::Type *, unsigned, llvm::Value *, llvm::Value *,
                         unsigned, unsigned, unsigned>;
  std::map<Key, llvm::Value *> Known;
};

} // namespace tessera::matrix

#endif // TESSERA_LOWER_MATRIX_EMIT_MEMORY_H
