//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A block's tensor memory, and the order of the accesses to it, after the PTX
/// ISA's memory consistency model for tcgen05.
///
/// Each access takes effect when it is issued, and is checked against the
/// earlier ones. Of two that conflict, the first must have ended: by its
/// tcgen05.wait, or by a commit and the phase of its mbarrier. Only products
/// and copies may instead follow each other in a pipeline.
///
/// Between threads, and after any commit, the document also asks for tcgen05's
/// two fences. CUTLASS has none, and relies on mbarriers alone. So an mbarrier
/// stands in for them in a block that executes no such fence.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_INSTRUCTIONS_PTX_TENSORMEMORY_H
#define TESSERA_SIM_INSTRUCTIONS_PTX_TENSORMEMORY_H

#include "Instructions/PTX/PTX.h"

namespace tessera::sim::ptx {

/// An address in tensor memory. Its rows are called lanes in the PTX ISA.
struct Cell {
  unsigned Row, Column;
  static Cell of(uint64_t Address) {
    return {unsigned(Address >> 16 & 0xffff), unsigned(Address & 0xffff)};
  }
};

struct TensorAccess {
  enum Kind : uint8_t {
    /// By a warp.
    Load,
    Store,
    /// By a thread: a product's A or scales, its sums, and tcgen05.cp.
    Factor,
    Sum,
    Copy,
    Free
  } What;
  Lane *By;
  /// Two products form a pipeline if this, their shape and address, is equal.
  uint64_t Key = 0;
  const Place *At = By->here();
  /// Its number among its warp's, and the time of its thread.
  Time When = 0, Issued = 0;

  /// The next access of \p L, or of its warp.
  static TensorAccess next(Lane &L, Kind What);
  bool isByWarp() const { return What <= Store; }
  bool writes() const { return What != Load && What != Factor; }
};

class TensorMemory final : public BlockState, public WaitPoint {
public:
  static constexpr unsigned Rows = 128, Columns = 512;
  /// Accesses are tracked for bands of this many rows.
  static constexpr unsigned Band = 16;

  static TensorMemory &of(Block &B) { return B.state<TensorMemory>(); }
  /// The one or two blocks on which the instruction of \p L works.
  static llvm::SmallVector<Block *, 2> blocksOf(const Lane &L, unsigned Count);

  /// For the warp of \p L, whose operands are those of the instruction.
  void allocate(Lane &L);
  void free(Lane &L);
  void relinquish() { MayAllocate = false; }

  /// Checks and records \p A for \p Width columns of the band of \p First.
  void access(const TensorAccess &A, Cell First, unsigned Width);
  char *data(Cell C) { return &Bytes[(C.Row * Columns + C.Column) * 4]; }
  char *shadow(Cell C) { return data(C) + Rows * Columns * 4; }

  /// tcgen05.wait, for \p What, and the two fences.
  void wait(Lane &L, TensorAccess::Kind What);
  void fenceBefore(Lane &L);
  void fenceAfter(Lane &L);
  /// Makes the mbarrier at \p Barrier await the products and copies of \p L.
  void commit(Lane &L, char *Barrier);

  void finish(Block &) override;
  std::string describe(const Lane &L) const override;

private:
  friend TensorAccess;
  struct Allocated {
    unsigned Count;
    Lane *By;
    const Place *At;
  };
  struct Accesses {
    std::optional<TensorAccess> Write;
    llvm::SmallVector<TensorAccess, 1> Reads;
  };

  std::optional<unsigned> findRoom(const Lane &L, unsigned Count) const;
  bool tryToAllocate(Lane &L);
  void order(const TensorAccess &Old, const TensorAccess &New, Cell At);
  void noteFence();

  std::vector<char> Bytes = std::vector<char>(2 * Rows * Columns * 4);
  /// By column, and then by band.
  std::vector<Accesses> Latest = std::vector<Accesses>(Columns * Rows / Band);
  /// By first column.
  std::map<unsigned, Allocated> Allocations;
  /// What the other block of the pair has allocated for both.
  std::deque<unsigned> Promised;
  std::vector<Lane *> Waiting;
  unsigned GroupSize = 0, LastCount = Columns;
  bool MayAllocate = true, HasFences = false;
  /// How many accesses each warp has issued.
  std::array<Time, MaxBlockThreads / 32> Counts = {};
  /// The report of the first fence that an mbarrier has stood in for.
  std::function<void()> Lapse;
};

/// Checks and records that a product or a copy reads \p Size bytes of shared
/// memory.
void readAsynchronously(const TensorAccess &A, const char *Bytes,
                        unsigned Size);

/// Reports a descriptor of shared memory that breaks a rule.
uint64_t checkedDescriptor(const Lane &L, unsigned Operand);

} // namespace tessera::sim::ptx

#endif // TESSERA_SIM_INSTRUCTIONS_PTX_TENSORMEMORY_H
