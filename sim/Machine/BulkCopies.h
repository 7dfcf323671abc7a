//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A lane's copies by TMA.
///
/// A copy reads its source at once and writes its destination when it ends:
/// with the phase of an mbarrier, or at the wait for its group. Until then, a
/// destination in shared memory holds poison.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_BULKCOPIES_H
#define TESSERA_SIM_MACHINE_BULKCOPIES_H

#include "Machine/Ordering.h"
#include <functional>
#include <vector>

namespace tessera::sim {

struct BulkCopy {
  /// Of its \p Size bytes, the first \p Read come from the source, and the rest
  /// from Fill.
  struct Piece {
    char *To;
    const char *From;
    unsigned Size, Read;
  };
  std::vector<Piece> Pieces;
  std::array<char, 16> Fill = {};
  /// A source in registers is generic.
  Space To = Space::Cluster, From = Space::Global;
  bool IsTensor = false;
  /// Makes the destination's new bytes from the source's and its own.
  std::function<void(char *To, const char *From, unsigned Size)> Combine;
  bool IsReduction = false;
  /// Whether the mbarrier may lie in either block of the destination's pair.
  bool MaySignalPeer = false;
};

class BulkCopies {
public:
  /// \p C is to signal the mbarrier at \p Barrier.
  void issue(Lane &L, BulkCopy C, char *Barrier);
  /// Adds \p C to the next group.
  void issue(Lane &L, BulkCopy C);
  void commit() { ++Committed; }
  /// Ends all groups but the newest \p Pending, or only their reads.
  void wait(Lane &L, unsigned Pending, bool OnlyReads);
  /// A GPU does not abandon the copies of a thread that exits.
  void finish(Lane &L) { land(L, UINT32_MAX); }

private:
  void land(Lane &L, Time Until);

  std::vector<std::pair<Time, std::function<void()>>> InGroups;
  Time Committed = 0, Transfers = 0;
  /// The mbarriers that it has signalled, in the order of their roles.
  std::vector<const char *> Signalled;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_BULKCOPIES_H
