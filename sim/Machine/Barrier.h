//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A barrier among the waves of a block or of a cluster.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_BARRIER_H
#define TESSERA_SIM_MACHINE_BARRIER_H

#include "Machine/Ordering.h"
#include "Machine/Polling.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace tessera::sim {

class Barrier final : public WaitPoint {
public:
  /// Gives a lane the number of true votes, and of the threads that voted.
  using Delivery = void (*)(Lane &, unsigned Votes, unsigned Voters);

  Barrier(std::string Name, llvm::SmallVector<Wave *> Members)
      : Name(std::move(Name)), Members(std::move(Members)) {}

  /// Counts in the wave of \p L. The barrier opens when waves with room for
  /// \p Threads have arrived; if that is zero, all that have not exited.
  void arrive(Lane &L, unsigned Threads, Publishes What, unsigned Votes = 0);
  /// Blocks the wave of \p L, unless the barrier has opened since it arrived.
  void wait(Lane &L, Delivery Deliver = nullptr);
  /// Opens the barrier if a wave that has exited was all that it lacked.
  void reconsider();

  std::string describe(const Lane &L) const override;

private:
  struct Phase {
    llvm::SmallPtrSet<Wave *, 8> Arrived;
    unsigned Expected = 0, Threads = 0, Votes = 0, Voters = 0;
    Past Gathered;
  };

  void pass(Wave &W, Delivery Deliver) const;

  std::string Name;
  llvm::SmallVector<Wave *> Members;
  Phase Current, Last;
  llvm::SmallVector<std::pair<Wave *, Delivery>> Waiting;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_BARRIER_H
