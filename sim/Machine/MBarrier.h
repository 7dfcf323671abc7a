//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's barrier in shared memory, which counts arrivals and bytes.
///
/// The copies that signal it end as late as they can: when a lane would
/// otherwise sleep on it. A lane's first look at a phase that is not over fails
/// at once, as a time-out may, so a wait that is not in a loop shows.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_MBARRIER_H
#define TESSERA_SIM_MACHINE_MBARRIER_H

#include "Machine/Ordering.h"
#include "Machine/Polling.h"
#include <deque>
#include <functional>
#include <vector>

namespace tessera::sim {

class MBarrier final : public WaitPoint {
public:
  static void initialize(Lane &L, char *Address, Space Where, unsigned Count);
  /// The barrier at \p Address, for one operation of \p L's.
  static MBarrier &at(Lane &L, char *Address, Space Where);
  /// The same for an asynchronous operation, which is \p By's at \p When.
  static MBarrier &at(Lane &L, char *Address, Space Where, Role By, Time When);
  void invalidate(Lane &L, Space Where);

  /// What an arrival returns: the phase's parity at bit 63, and below it the
  /// arrivals that it lacks.
  uint64_t state() const { return Phase << 63 | Pending; }
  void arrive(Lane &L, unsigned Count, const Past &Known);
  /// Changes the arrivals that later phases need, and that this one does.
  void expectFewer(Lane &L, unsigned Count);
  void expectOneMore() { ++Pending; }
  /// \p Bytes is negative for those that have come.
  void expectBytes(Lane &L, int64_t Bytes);

  /// The end of an asynchronous operation.
  struct Signal {
    /// Makes its results appear, and adds it to what the phase makes known.
    std::function<void(Past &)> Finish;
    unsigned Bytes = 0, Arrivals = 0;
  };
  void signalLater(Lane &L, Signal S);

  /// Whether the last phase of this parity is over. The lane may sleep first.
  bool test(Lane &L, bool Parity, bool Acquires);

  std::string describe(const Lane &L) const override;
  bool timesOut() const override { return true; }

private:
  void count(Lane &L, unsigned Arrivals);
  void settle(Lane &L);

  char *Address = nullptr;
  uint64_t Phase = 0;
  unsigned Expected = 0, Pending = 0;
  int64_t Bytes = 0;
  /// Whether any lane has seen the last phase end.
  bool IsSeen = true;
  /// What this phase and the earlier ones make known.
  Past Gathered, Completed;
  /// What the last lane to pass knew before and after, for the next to share.
  std::optional<std::pair<Past, Past>> LastPassed;
  std::deque<Signal> Signals;
  std::vector<Lane *> Sleepers;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_MBARRIER_H
