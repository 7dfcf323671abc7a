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

/// All that \p L has seen, and what it has done in \p Own.
static Clock upToNow(Lane &L, ArrayRef<Role> Own) {
  Clock All = L.Knows.Seen.All;
  ++L.Knows.Now;
  for (Role R : Own)
    All.raise(L.agent(R), 1, L.Knows.Now);
  return All;
}

void fenceProxy(Lane &L, Space Where) {
  if (!isTracked(L.wave()))
    return;
  Clock All = upToNow(L, {Role::Stores, Role::Loads});
  if (Where != Space::Global)
    L.Knows.Seen.FencedShared.join(All);
  if (Where == Space::Global || Where == Space::Generic)
    L.Knows.Seen.FencedGlobal.join(All);
}

Past pastOfArrival(Lane &L, bool Releases) {
  if (!isTracked(L.wave()))
    return {};
  Past Known = L.Knows.Seen;
  Known.All = upToNow(L, Role::Loads);
  Known.All.raise(L.agent(Role::Stores), 1,
                  Releases ? L.Knows.Now : L.Knows.at(Scope::Block).Until);
  return Known;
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
  Past Released;
  Time Until = 0;
  for (Scope Reach : scopesUpTo(Order.Reach)) {
    Time Covered = Order.Releases ? K.Now : K.at(Reach).Until;
    if (!Covered)
      break;
    if (std::exchange(Until, Covered) != Covered) {
      Released = Order.Releases ? K.Seen : K.at(Reach).Seen;
      for (Role R : {Role::Stores, Role::Loads})
        Released.All.raise(L.agent(R), 1, Until);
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
  std::optional<Past> Before;
  Past After;
  for (Lane &L : W.lanesIn(Lanes)) {
    if (!Before || !Before->isCopyOf(L.Knows.Seen)) {
      Before = After = L.Knows.Seen;
      Change(After);
    }
    L.Knows.Seen = After;
  }
}

void gather(Past &Gathered, Wave &W, LaneMask Lanes, Publishes What) {
  if (!isTracked(W) || What == Publishes::Nothing)
    return;
  Time Now = advance(W, Lanes);
  Past Own;
  const Past *Last = nullptr;
  LaneMask Complete = Lanes;
  for (Lane &L : W.lanesIn(Lanes)) {
    Knowledge &K = L.Knows;
    if (!Last || !Last->isCopyOf(K.Seen))
      Own.join(K.Seen);
    Last = &K.Seen;
    // A thread's stores are complete when it has exited.
    if (What == Publishes::FencedStores && K.HasUnfencedStores &&
        W.isLive(L.Id)) {
      Own.All.raise(L.agent(Role::Stores), 1, K.at(Scope::Block).Until);
      Complete &= ~L.bit();
    }
  }
  Own.All.raiseEach(firstAgent(W, Role::Stores), Complete, Now);
  Own.All.raiseEach(firstAgent(W, Role::Loads), Lanes, Now);
  Gathered.join(Own);
}

void scatter(const Past &Gathered, Wave &W, LaneMask Lanes) {
  if (!Gathered.All.empty())
    changeClocks(W, Lanes, [&](Past &C) { C.join(Gathered); });
}

void synchronize(Wave &W, LaneMask Lanes) {
  Past Gathered;
  gather(Gathered, W, Lanes);
  scatter(Gathered, W, Lanes);
}

void orderLoads(Wave &W, LaneMask Lanes) {
  if (none_of(W.lanesIn(Lanes), [](Lane &L) { return L.Knows.HasNewLoads; }))
    return;
  Time Now = advance(W, Lanes);
  changeClocks(W, Lanes, [&](Past &C) {
    C.All.raiseEach(firstAgent(W, Role::Loads), Lanes, Now);
  });
}

void consumeLoads(ArrayRef<Wave *> Waves) {
  Past Loaded;
  for (Wave *W : Waves) {
    bool HasLoaded = false;
    for (Lane &L : W->Lanes)
      HasLoaded |= std::exchange(L.Knows.HasUnconsumedLoads, false);
    if (HasLoaded)
      Loaded.All.raiseEach(firstAgent(*W, Role::Loads), W->all(),
                           advance(*W, W->all()));
  }
  Loaded.FencedShared = Loaded.All;
  for (Wave *W : Waves)
    scatter(Loaded, *W, W->all());
}

} // namespace tessera::sim
