//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the lanes of one wave, and brings them together.
///
/// A lane runs until it reaches a store, or an operation that needs other
/// lanes. When no lane can run, those that are furthest behind in the program
/// go on together, which is how diverged lanes reconverge on a GPU.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_WAVE_H
#define TESSERA_SIM_MACHINE_WAVE_H

#include "Machine/Lane.h"
#include "llvm/ADT/bit.h"
#include "llvm/ADT/iterator.h"

namespace tessera::sim {

class Wave {
public:
  Wave(Block &Owner, unsigned Id, llvm::MutableArrayRef<Lane> Lanes);

  Block &Owner;
  const unsigned Id;
  const llvm::MutableArrayRef<Lane> Lanes;

  unsigned firstThread() const;
  LaneMask all() const { return ~LaneMask(0) >> (64 - Lanes.size()); }
  LaneMask live() const { return Live; }
  bool isLive(unsigned LaneId) const { return Live >> LaneId & 1; }
  bool hasExited() const { return !Live; }

  struct LaneIterator
      : llvm::iterator_facade_base<LaneIterator, std::forward_iterator_tag,
                                   Lane> {
    LaneIterator(Lane *First, LaneMask Left) : First(First), Left(Left) {}
    Lane &operator*() const { return First[llvm::countr_zero(Left)]; }
    LaneIterator &operator++() { return Left &= Left - 1, *this; }
    bool operator==(const LaneIterator &I) const { return Left == I.Left; }

    Lane *First;
    LaneMask Left;
  };
  llvm::iterator_range<LaneIterator> lanesIn(LaneMask Mask) const {
    return {{Lanes.data(), Mask}, {Lanes.data(), 0}};
  }

  /// Runs lanes until none can go on, or for long enough.
  void run();
  /// Runs the operation that the running lane has reached, when all are there.
  void execute(Lane &L);
  /// Lets the other lanes catch up with the running one.
  void takeTurns(Lane &L) const {
    if (Ready != L.bit())
      L.yield();
  }

  /// A lane that is blocked stops when it next yields, or its operation ends.
  void block(Lane &L, const WaitPoint &On);
  void wake(Lane &L);
  /// Notes that \p L has exited.
  void remove(Lane &L);

  /// Lets lanes go on that wait only to reconverge with lanes that are stuck.
  /// Returns false if there are none.
  bool split();
  /// What \p L waits for, in words that follow "thread 3 ". Empty if it runs.
  std::string describeWait(const Lane &L) const;

  bool IsQueued = false;
  /// A hash of the last bulk store by any lane, by where it starts.
  llvm::DenseMap<const char *, uint64_t> BulkStores;

private:
  static void runLane();
  void resume(Lane &L);
  /// The lanes that have reached the same operation as \p Leader.
  LaneMask companyOf(const Lane &Leader) const;
  bool meet();
  void release(Lane &Leader, LaneMask Group);
  [[noreturn]] void reportMissing(const Lane &Leader) const;

  /// Each live lane is ready, gathering for an operation, or blocked.
  LaneMask Live, Ready, Gathering = 0;
  bool IsSplit = false;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_WAVE_H
