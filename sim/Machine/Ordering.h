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
///  3. a release to an acquire that reads its value or a later update of it, if
///     all their scopes hold both threads. A release is a releasing store, or a
///     fence and then an atomic or volatile one; an acquire is the reverse;
///  4. the wait for an asynchronous operation, from that operation;
///  5. any instruction at which lanes meet, from their loads alone. The models
///     promise no order there, but those loads have their values by then.
///
/// TMA, wgmma and tcgen05 reach memory by another path, the async proxy. The
/// chain from a plain access to one of theirs must also pass a proxy fence.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_ORDERING_H
#define TESSERA_SIM_MACHINE_ORDERING_H

#include "Machine/Clock.h"
#include "Machine/Code.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera::sim {

class Wave;

/// Each lane is several agents, since its loads can be ordered without its
/// stores, and its asynchronous operations end only when it waits for them.
enum class Role : uint8_t {
  Stores,
  Loads,
  /// cp.async.
  Copies,
  /// AMD's loads straight into LDS.
  LoadsIntoShared,
  /// The two ends of its bulk copies to global memory.
  BulkReads,
  BulkWrites,
  /// The wgmma of the warpgroup that it leads, or its own tcgen05.mma and cp.
  Products,
  /// The tcgen05.ld and st of the warp that it leads.
  TensorLoads,
  TensorStores,
  /// Those, and its products, as far as tcgen05's fence has followed them.
  FencedMoves,
  FencedProducts,
  /// This and the rest: its copies that signal one mbarrier.
  Transfers
};
constexpr unsigned Roles = 128;

inline bool isAsynchronous(Role R) { return R > Role::Loads; }

inline Agent agentOf(uint32_t BlockSerial, Role R, unsigned Thread) {
  return (Agent(BlockSerial) * Roles + unsigned(R)) * MaxBlockThreads + Thread;
}

/// What happens before some point.
struct Past {
  Clock All;
  /// The plain accesses among those that a proxy fence has followed.
  Clock FencedShared, FencedGlobal;

  void join(const Past &Other) {
    All.join(Other.All);
    FencedShared.join(Other.FencedShared);
    FencedGlobal.join(Other.FencedGlobal);
  }
  bool isCopyOf(const Past &Other) const {
    return All.isCopyOf(Other.All) &&
           FencedShared.isCopyOf(Other.FencedShared) &&
           FencedGlobal.isCopyOf(Other.FencedGlobal);
  }
};

/// Names the threads that \p Reach holds for a thread of this wave.
uint64_t domainOf(Scope Reach, uint32_t BlockSerial, unsigned WaveId,
                  unsigned ClusterBlocks);

/// What the releases of one atomic variable have left for its acquires, by
/// domain.
using Releases = llvm::SmallDenseMap<uint64_t, Past, 4>;

/// One lane's part of the order.
struct Knowledge {
  /// What happens before the lane's next access, other than its own.
  Past Seen;
  /// The time of that access.
  Time Now = 0;
  bool HasNewLoads = false, HasUnconsumedLoads = false,
       HasUnfencedStores = false;

  /// For each scope: what the last release fence covered, and what the next
  /// acquire fence will bring.
  struct Fence {
    Past Seen;
    Time Until = 0;
    Past Pending;
  };
  std::array<Fence, size_t(Scope::Grid)> Fences;

  /// What it had seen at its last tcgen05.fence::after_thread_sync, and at its
  /// last wait on an mbarrier.
  Clock AtTensorFence, AtLastWait;

  Fence &at(Scope Reach) { return Fences[size_t(Reach) - 1]; }
};

void fence(Lane &L, Ordering Order);
/// Of shared memory, of global memory, or of both if \p Where is generic.
void fenceProxy(Lane &L, Space Where);
/// What an arrival of \p L at an mbarrier makes known.
Past pastOfArrival(Lane &L, bool Releases);

/// The ordering that an atomic or volatile load and store bring.
void observe(Lane &L, const Releases &Variable, Ordering Order);
void publish(Lane &L, Releases &Variable, Ordering Order);

/// Which of their stores the lanes that arrive at a barrier make known.
enum class Publishes { Nothing, FencedStores, AllStores };

/// Adds to \p Gathered all that \p Lanes have done and seen.
void gather(Past &Gathered, Wave &W, LaneMask Lanes,
            Publishes What = Publishes::AllStores);
/// Lets \p Lanes see \p Gathered.
void scatter(const Past &Gathered, Wave &W, LaneMask Lanes);

/// A barrier among \p Lanes.
void synchronize(Wave &W, LaneMask Lanes);
/// Rule 5.
void orderLoads(Wave &W, LaneMask Lanes);
/// Rule 5 at a matrix instruction, which needs the values that \p Waves have
/// loaded. CUTLASS lets TMA overwrite those with no proxy fence.
void consumeLoads(llvm::ArrayRef<Wave *> Waves);

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_ORDERING_H
