//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds races: two accesses to one byte, at least one of them a store, neither
/// of which happens before the other (Ordering.h).
///
/// Two kinds of pair are no race:
///  - two atomic or volatile accesses, if the scope of each holds both threads;
///  - two plain accesses of one wave, if the order makes no difference because
///    the store leaves the bytes as they are. Lanes take turns at each store,
///    so this holds for all but the first when a wave stores one value. The
///    same goes for two of its bulk stores.
///
/// Each 16 bytes have a list of the loads, and one of the stores, that a later
/// access may still race with. A record stands for all the lanes of a wave that
/// did the same at one time.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_HISTORY_H
#define TESSERA_SIM_MACHINE_HISTORY_H

#include "Machine/Ordering.h"
#include <memory>

namespace tessera::sim {

/// An access, and who makes it.
struct Event {
  const char *Address;
  const Access &What;
  Role By;
  Time When;
  /// More than one if an instruction stores for the wave as a whole.
  LaneMask Lanes;
  /// Whether it is a store that changes nothing.
  bool IsSilent = false;
  /// Whether plain accesses come before it only by way of a proxy fence.
  bool NeedsProxyFence = false;
  /// What happens before it, if that is more than its lane has seen.
  const Past *After = nullptr;
};

/// The accesses to the global memory during one launch, or to the shared memory
/// of one cluster.
class History {
public:
  /// Reports a race with an earlier access.
  void check(Lane &L, const Event &E);
  void record(Lane &L, const Event &E);
  /// Forgets what the blocks that have ended no longer need.
  void compact(const Lane &Any);

  Releases *findReleases(const void *Address);
  Releases &releases(const void *Address) { return Atomics[Address]; }

private:
  static constexpr size_t CellSize = 16, PageSize = 4096;
  static constexpr uint16_t MinLimit = 8;

  struct Record {
    LaneMask Lanes;
    const Place *At;
    uint32_t Block;
    Time When;
    /// An index into Records, or zero.
    uint32_t Next;
    /// A bit for each byte of the cell.
    uint16_t Bytes;
    uint8_t Wave : 5;
    Scope Reach : 3;
    Role By : 7;
    bool IsSilent : 1;
  };
  struct List {
    uint32_t Head = 0;
    /// It is pruned when Length reaches Limit.
    uint16_t Length = 0, Limit = MinLimit;
  };
  struct Cell {
    List Loads, Stores;
  };
  using Page = std::array<Cell, PageSize / CellSize>;

  template <typename Function> void forEachCell(const Event &E, Function Visit);
  template <typename Function> void removeIf(List &From, Function Holds);
  bool merge(List &Into, const Record &New, bool IsStore);
  void prune(List &Long, const Lane &Any);
  [[noreturn]] static void report(Lane &L, const Event &E, const Record &Old,
                                  LaneMask Unordered, bool OldIsStore,
                                  bool LacksOnlyFence);

  llvm::DenseMap<uintptr_t, std::unique_ptr<Page>> Pages;
  std::array<std::pair<uintptr_t, Page *>, 64> RecentPages = {};
  std::vector<Record> Records{1};
  uint32_t Free = 0;
  /// The lists that have been pruned since compact().
  std::vector<List *> Crowded;
  llvm::DenseMap<const void *, Releases> Atomics;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_HISTORY_H
