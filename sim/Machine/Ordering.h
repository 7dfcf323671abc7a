//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Happens-before, after PTX's memory consistency model and LLVM's for AMDGPU.
///
/// An access happens before another if a chain of these leads from it:
///  1. the order of one lane's program;
///  2. a barrier, from the lanes that arrive to those that wait;
///  3. a release (a fence, then an atomic or volatile store; or a releasing
///  store)
///     to an acquire (such a load, then a fence; or an acquiring load) that
///     reads its value or a later update of it, if all four scopes hold both
///     threads;
///  4. the wait for an asynchronous operation, from that operation;
///  5. any instruction at which lanes of a wave meet, from their loads alone.
///  The
///     models promise no order there, but those loads have their values by
///     then.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_ORDERING_H
#define TESSERA_SIM_MACHINE_ORDERING_H

#include "Machine/Clock.h"
#include "Machine/Code.h"

namespace tessera::sim {

class Wave;

/// Each lane is three agents, since its loads can be ordered without its
/// stores, and its asynchronous copies end only when it waits for them.
enum class Role : uint8_t { Stores, Loads, Copies };

inline Agent agentOf(uint32_t BlockSerial, Role R, unsigned Thread) {
  return (Agent(BlockSerial) * 4 + unsigned(R)) * MaxBlockThreads + Thread;
}

/// Names the threads that \p Reach holds for a thread of this wave.
uint64_t domainOf(Scope Reach, uint32_t BlockSerial, unsigned WaveId,
                  unsigned ClusterBlocks);

/// What the releases of one atomic variable have left for its acquires, by
/// domain.
using Releases = llvm::SmallDenseMap<uint64_t, Clock, 4>;

/// One lane's part of the order.
struct Knowledge {
  /// What happens before the lane's next access, other than its own.
  Clock Seen;
  /// The time of that access.
  Time Now = 0;
  bool HasNewLoads = false, HasUnfencedStores = false;

  /// For each scope: what the last release fence covered, and what the next
  /// acquire fence will bring.
  struct Fence {
    Clock Seen;
    Time Until = 0;
    Clock Pending;
  };
  std::array<Fence, size_t(Scope::Grid)> Fences;

  Fence &at(Scope Reach) { return Fences[size_t(Reach) - 1]; }
};

void fence(Lane &L, Ordering Order);

/// The ordering that an atomic or volatile load and store bring.
void observe(Lane &L, const Releases &Variable, Ordering Order);
void publish(Lane &L, Releases &Variable, Ordering Order);

/// Which of their stores the lanes that arrive at a barrier make known.
enum class Publishes { Nothing, FencedStores, AllStores };

/// Adds to \p Gathered all that \p Lanes have done and seen.
void gather(Clock &Gathered, Wave &W, LaneMask Lanes,
            Publishes What = Publishes::AllStores);
/// Lets \p Lanes see \p Gathered.
void scatter(const Clock &Gathered, Wave &W, LaneMask Lanes);

/// A barrier among \p Lanes.
void synchronize(Wave &W, LaneMask Lanes);
/// Rule 5.
void orderLoads(Wave &W, LaneMask Lanes);

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_ORDERING_H
