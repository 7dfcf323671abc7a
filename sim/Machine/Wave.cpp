//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the lanes of one wave, and brings them together.
///
//===----------------------------------------------------------------------===//

#include "Machine/Wave.h"
#include "Machine/Grid.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static LaneMask noLanes(const Lane &) { return 0; }
static LaneMask liveLanes(const Lane &L) { return L.wave().live(); }
static LaneMask allLanes(const Lane &L) {
  return maskTrailingOnes<LaneMask>(L.target().WaveSize);
}

LaneMask lanesOfMask(const Lane &L, unsigned I) {
  auto Mask = L.get<uint32_t>(I);
  if (!(Mask & L.bit()))
    L.report(formatv("the mask {0:x} of {1} lacks the lane that executes it",
                     Mask, L.action().Name));
  return Mask & liveLanes(L);
}

static constexpr Meeting Active{noLanes};
static constexpr Meeting Rejoined{noLanes, false, /*RunsOnce=*/true,
                                  /*IsInstruction=*/false};
static constexpr Meeting Live{liveLanes, false, /*RunsOnce=*/true};
static constexpr Meeting Anywhere{liveLanes, true, true};
static constexpr Meeting Whole{allLanes, false, true};
const Meeting *const ActiveLanes = &Active, *const Reconvergence = &Rejoined,
                     *const LiveLanes = &Live,
                     *const LiveLanesAnywhere = &Anywhere,
                     *const WholeWave = &Whole;

Wave::Wave(Block &Owner, unsigned Id, MutableArrayRef<Lane> Lanes)
    : Owner(Owner), Id(Id), Lanes(Lanes), Live(all()), Ready(Live) {
  for (auto [Index, L] : enumerate(Lanes)) {
    L.InWave = this;
    L.InBlock = &Owner;
    L.InGrid = &Owner.grid();
    L.Id = Index;
    L.Thread = unflatten(firstThread() + Index, L.grid().Shape.BlockSize);
    L.Stack.start(runLane);
  }
}

void Wave::runLane() {
  Lane &L = *Lane::Running;
  L.grid().runThread();
  L.exit();
}

void Wave::remove(Lane &L) {
  Live &= ~L.bit();
  Ready &= ~L.bit();
  L.grid().noteProgress();
}

void Wave::resume(Lane &L) {
  L.grid().step(L);
  Lane::Running = &L;
  L.Stack.resume();
  Lane::Running = nullptr;
}

void Wave::run() {
  constexpr unsigned MaxRounds = 1024;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    LaneMask Later =
        maskTrailingZeros<LaneMask>(Owner.grid().pick(Lanes.size()));
    for (LaneMask Part : {Ready & Later, Ready & ~Later})
      for (Lane &L : lanesIn(Part))
        resume(L);
    if (!Ready && !meet())
      return;
  }
  // Lanes that never stop must not starve those that need only each other.
  meet();
  Owner.grid().enqueue(*this);
}

void Wave::execute(Lane &L) {
  const Operation &Op = L.action().Op;
  if (Op.Meets) {
    Ready &= ~L.bit();
    Gathering |= L.bit();
  } else {
    L.beginOperation();
    Op.Run(L);
  }
  if (!(Ready & L.bit()))
    L.yield();
}

void Wave::block(Lane &L, const WaitPoint &On) {
  L.BlockedOn = &On;
  Ready &= ~L.bit();
}

void Wave::wake(Lane &L) {
  L.BlockedOn = nullptr;
  Ready |= L.bit();
  Owner.grid().enqueue(*this);
}

LaneMask Wave::companyOf(const Lane &Leader) const {
  const Meeting &M = *Leader.action().Op.Meets;
  LaneMask Group = 0;
  for (const Lane &L : lanesIn(Gathering))
    if (M.IsAtAnySite
            ? (L.At == Leader.At || L.action().Name == Leader.action().Name) &&
                  (!L.numOperands() ||
                   L.get<uint32_t>(M.Key) == Leader.get<uint32_t>(M.Key))
            : L.At == Leader.At && L.Caller == Leader.Caller)
      Group |= L.bit();
  return Group;
}

void Wave::reportMissing(const Lane &Leader) const {
  LaneMask Missing =
      Leader.action().Op.Meets->Needs(Leader) & ~companyOf(Leader);
  unsigned First = countr_zero(Missing);
  bool IsElsewhere = First < Lanes.size() && isLive(First);
  Leader.report(
      formatv("{0} of {1} lanes miss the wave-wide operation {2}: lane {3} {4}",
              popcount(Missing), Leader.target().WaveSize, Leader.action().Name,
              First,
              IsElsewhere            ? "took another path"
              : First < Lanes.size() ? "has exited"
                                     : "lies beyond the end of the block"),
      IsElsewhere && Lanes[First].action().Op.Meets->IsInstruction
          ? formatv("\n  lane {0} waits for {1}{2}", First,
                    Lanes[First].action().Name,
                    Owner.grid().Module.describe(Lanes[First].here()))
                .str()
          : "");
}

void Wave::release(Lane &Leader, LaneMask Group) {
  const Meeting &M = *Leader.action().Op.Meets;
  Gathering &= ~Group;
  Ready |= Group;
  for (Lane &L : lanesIn(Group)) {
    L.Active = Group;
    L.beginOperation();
    if (M.IsInstruction || Group != L.bit())
      L.Polls.interrupt();
  }
  if (M.IsInstruction)
    orderLoads(*this, Group);
  for (Lane &L : lanesIn(M.RunsOnce ? Group & -Group : Group))
    L.action().Op.Run(L);
  if (M.IsInstruction)
    orderLoads(*this, Group);
}

/// Runs the earliest operation that has all its lanes. Returns false if none
/// has them yet.
bool Wave::meet() {
  bool MoreMayCome = Live != Gathering;
  IsSplit &= MoreMayCome;
  const Lane *Stuck = nullptr;
  for (LaneMask Left = Gathering; Left;) {
    Lane *Leader = &Lanes[countr_zero(Left)];
    LaneMask Group = companyOf(*Leader);
    if (Left & ~Group) {
      for (Lane &L : lanesIn(Left & ~Group))
        if (isBefore(L.here(), Leader->here()))
          Leader = &L;
      Group = companyOf(*Leader);
    }
    const Meeting &M = *Leader->action().Op.Meets;
    LaneMask Needed = M.Needs(*Leader);
    if (Needed ? !(Needed & ~Group) : !MoreMayCome || IsSplit) {
      release(*Leader, Group);
      return true;
    }
    // The other lanes are past this site, so they can join it only at another.
    if (!MoreMayCome && !M.IsAtAnySite)
      reportMissing(*Leader);
    Stuck = Stuck ? Stuck : Leader;
    Left &= ~Group;
  }
  if (Stuck && !MoreMayCome)
    reportMissing(*Stuck);
  return false;
}

bool Wave::split() {
  if (IsSplit || !Gathering)
    return false;
  IsSplit = true;
  Owner.grid().enqueue(*this);
  return true;
}

std::string Wave::describeWait(const Lane &L) const {
  if (L.BlockedOn)
    return L.BlockedOn->describe(L);
  if (Gathering & L.bit())
    return L.action().Op.Meets->IsInstruction
               ? "waits for other lanes at " + L.action().Name
               : "waits for other lanes";
  return L.Polls.isRepeating() ? L.Polls.describe(L) : "";
}

} // namespace tessera::sim
