//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves clocks between lanes.
///
//===----------------------------------------------------------------------===//

#include "Machine/Ordering.h"
#include "Machine/Grid.h"

using namespace llvm;

namespace tessera::sim {

static auto scopesUpTo(Scope Reach) {
  static constexpr Scope All[] = {Scope::Wave, Scope::Block, Scope::Cluster,
                                  Scope::Grid};
  return ArrayRef(All).take_front(size_t(Reach));
}

uint64_t domainOf(Scope Reach, uint32_t BlockSerial, unsigned WaveId,
                  unsigned ClusterBlocks) {
  uint64_t Number = Reach == Scope::Wave ? uint64_t(BlockSerial) << 8 | WaveId
                    : Reach == Scope::Block   ? BlockSerial
                    : Reach == Scope::Cluster ? BlockSerial / ClusterBlocks
                                              : 0;
  return Number << 8 | unsigned(Reach);
}

static uint64_t domainOf(Scope Reach, const Lane &L) {
  return domainOf(Reach, L.block().Serial, L.wave().Id,
                  L.grid().Shape.clusterBlocks());
}

static Agent firstAgent(const Wave &W, Role R) {
  return agentOf(W.Owner.Serial, R, W.firstThread());
}

static bool isTracked(const Wave &W) {
  return W.Owner.grid().Options.FindsRaces;
}

void fence(Lane &L, Ordering Order) {
  Knowledge &K = L.Knows;
  if (Order.Acquires)
    for (Scope Reach : scopesUpTo(Order.Reach))
      K.Seen.join(std::exchange(K.at(Reach).Pending, {}));
  if (!Order.Releases)
    return;
  ++K.Now;
  for (Scope Reach : scopesUpTo(Order.Reach)) {
    K.at(Reach).Seen = K.Seen;
    K.at(Reach).Until = K.Now;
  }
  K.HasUnfencedStores &= Order.Reach < Scope::Block;
}

void observe(Lane &L, const Releases &Variable, Ordering Order) {
  for (Scope Reach : scopesUpTo(Order.Reach))
    if (auto It = Variable.find(domainOf(Reach, L)); It != Variable.end())
      (Order.Acquires ? L.Knows.Seen : L.Knows.at(Reach).Pending)
          .join(It->second);
}

void publish(Lane &L, Releases &Variable, Ordering Order) {
  Knowledge &K = L.Knows;
  K.Now += Order.Releases;
  Clock Released;
  Time Until = 0;
  for (Scope Reach : scopesUpTo(Order.Reach)) {
    Time Covered = Order.Releases ? K.Now : K.at(Reach).Until;
    if (!Covered)
      break;
    if (std::exchange(Until, Covered) != Covered) {
      Released = Order.Releases ? K.Seen : K.at(Reach).Seen;
      for (Role R : {Role::Stores, Role::Loads})
        Released.raise(L.agent(R), 1, Until);
    }
    Variable[domainOf(Reach, L)].join(Released);
    L.block().Owner.HasPublished |= Reach == Scope::Grid;
  }
}

/// Moves \p Lanes on to one time, later than all that they have done.
static Time advance(Wave &W, LaneMask Lanes) {
  Time Now = 0;
  for (Lane &L : W.lanesIn(Lanes))
    Now = std::max(Now, L.Knows.Now + 1);
  for (Lane &L : W.lanesIn(Lanes)) {
    L.Knows.Now = Now;
    L.Knows.HasNewLoads = false;
  }
  return Now;
}

/// Calls \p Change for each lane's clock, but once for neighbours that share
/// one.
template <typename Function>
static void changeClocks(Wave &W, LaneMask Lanes, Function Change) {
  std::optional<Clock> Before;
  Clock After;
  for (Lane &L : W.lanesIn(Lanes)) {
    if (!Before || !Before->isCopyOf(L.Knows.Seen)) {
      Before = After = L.Knows.Seen;
      Change(After);
    }
    L.Knows.Seen = After;
  }
}

void gather(Clock &Gathered, Wave &W, LaneMask Lanes, Publishes What) {
  if (!isTracked(W) || What == Publishes::Nothing)
    return;
  Time Now = advance(W, Lanes);
  Clock All;
  const Clock *Last = nullptr;
  LaneMask Complete = Lanes;
  for (Lane &L : W.lanesIn(Lanes)) {
    Knowledge &K = L.Knows;
    if (!Last || !Last->isCopyOf(K.Seen))
      All.join(K.Seen);
    Last = &K.Seen;
    // A thread's stores are complete when it has exited.
    if (What == Publishes::FencedStores && K.HasUnfencedStores &&
        W.isLive(L.Id)) {
      All.raise(L.agent(Role::Stores), 1, K.at(Scope::Block).Until);
      Complete &= ~L.bit();
    }
  }
  All.raiseEach(firstAgent(W, Role::Stores), Complete, Now);
  All.raiseEach(firstAgent(W, Role::Loads), Lanes, Now);
  Gathered.join(All);
}

void scatter(const Clock &Gathered, Wave &W, LaneMask Lanes) {
  if (!Gathered.empty())
    changeClocks(W, Lanes, [&](Clock &C) { C.join(Gathered); });
}

void synchronize(Wave &W, LaneMask Lanes) {
  Clock Gathered;
  gather(Gathered, W, Lanes);
  scatter(Gathered, W, Lanes);
}

void orderLoads(Wave &W, LaneMask Lanes) {
  if (none_of(W.lanesIn(Lanes), [](Lane &L) { return L.Knows.HasNewLoads; }))
    return;
  Time Now = advance(W, Lanes);
  changeClocks(W, Lanes, [&](Clock &C) {
    C.raiseEach(firstAgent(W, Role::Loads), Lanes, Now);
  });
}

} // namespace tessera::sim
