//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// NVIDIA's barrier in shared memory, after the PTX ISA's section on mbarrier.
///
//===----------------------------------------------------------------------===//

#include "Machine/MBarrier.h"
#include "Machine/Grid.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

constexpr int MaxCount = (1 << 20) - 1;
/// The bytes of a barrier in use. Anything else there has destroyed it.
constexpr uint64_t Valid = 0x7265697272614274;

namespace {
struct MBarriers final : BlockState {
  std::map<const char *, MBarrier> ByAddress;
};
} // namespace

/// A generic address must be a shared one too.
static Access accessTo(Space Where, bool Writes) {
  return {8, 8, Where == Space::Shared ? Where : Space::Cluster, Writes};
}

static MBarrier &find(Lane &L, char *Address) {
  return L.block()
      .Owner.blockAt(Address)
      ->state<MBarriers>()
      .ByAddress[Address];
}

static void store(Lane &L, char *Address, Space Where, uint64_t Value) {
  constexpr std::array<char, sizeof Value> Written = {};
  L.write(Address, &Value, Written.data(), accessTo(Where, true));
}

void MBarrier::initialize(Lane &L, char *Address, Space Where, unsigned Count) {
  if (Count < 1 || Count > MaxCount)
    L.report(formatv("the count {0} of an mbarrier must be from 1 to {1}",
                     Count, MaxCount));
  store(L, Address, Where, Valid);
  MBarrier &B = find(L, Address) = {};
  B.Address = Address;
  B.Expected = B.Pending = Count;
}

MBarrier &MBarrier::at(Lane &L, char *Address, Space Where) {
  return at(L, Address, Where, Role::Loads, L.Knows.Now);
}

/// The operations race with plain stores and not with each other, as loads do.
MBarrier &MBarrier::at(Lane &L, char *Address, Space Where, Role By,
                       Time When) {
  L.access({Address, accessTo(Where, false), By, When, L.bit()});
  if (isUnwritten(Address, sizeof Valid))
    L.reportUnwritten("the state of an mbarrier");
  MBarrier &B = find(L, Address);
  if (!B.Address || std::memcmp(Address, &Valid, sizeof Valid) != 0)
    L.report(formatv("{0} finds no mbarrier at {1}: none was initialised "
                     "there, or it has been overwritten",
                     L.action().Name, L.describe(Address)));
  return B;
}

void MBarrier::invalidate(Lane &L, Space Where) { store(L, Address, Where, 0); }

void MBarrier::count(Lane &L, unsigned Arrivals) {
  if (!Arrivals)
    return;
  if (!IsSeen)
    L.report(formatv("early arrival: no thread has seen phase {0} of the "
                     "mbarrier at {1} end, and this is for the next",
                     Phase - 1, L.describe(Address)));
  if (Arrivals > Pending)
    L.report(formatv("too many arrivals: {0} more at the mbarrier at {1}, "
                     "whose phase {2} lacks {3}",
                     Arrivals, L.describe(Address), Phase, Pending),
             "\n  note: its count is too small, or this thread has not waited "
             "for its turn");
  Pending -= Arrivals;
}

/// Ends the phase if it can, with as few signals as the sleepers need.
void MBarrier::settle(Lane &L) {
  L.grid().noteChange(true);
  while ((Pending || Bytes) && !Sleepers.empty() && !Signals.empty()) {
    Signal S = std::move(Signals.front());
    Signals.pop_front();
    S.Finish(Gathered);
    Bytes -= S.Bytes;
    count(L, S.Arrivals);
  }
  if (Pending || Bytes)
    return;
  ++Phase;
  Pending = Expected;
  IsSeen = false;
  Completed = Gathered;
  LastPassed.reset();
  for (Lane *Sleeper : std::exchange(Sleepers, {}))
    if (Sleeper->BlockedOn == this)
      Sleeper->wave().wake(*Sleeper);
}

void MBarrier::arrive(Lane &L, unsigned Count, const Past &Known) {
  Gathered.join(Known);
  count(L, Count);
  settle(L);
}

void MBarrier::expectFewer(Lane &L, unsigned Count) {
  if (Count > Expected)
    L.report("more threads leave an mbarrier than it expects");
  Expected -= Count;
}

void MBarrier::expectBytes(Lane &L, int64_t More) {
  Bytes += More;
  if (std::abs(Bytes) > MaxCount)
    L.report(formatv("an mbarrier can count {0} bytes, and this makes {1}",
                     MaxCount, Bytes));
  if (More < 0)
    settle(L);
}

void MBarrier::signalLater(Lane &L, Signal S) {
  Signals.push_back(std::move(S));
  settle(L);
}

bool MBarrier::test(Lane &L, bool Parity, bool Acquires) {
  auto IsOver = [&] { return Phase % 2 != Parity; };
  if (!IsOver() && std::exchange(L.HasFailedWait, true)) {
    Sleepers.push_back(&L);
    if (!Signals.empty())
      settle(L);
    if (!IsOver()) {
      L.wave().block(L, *this);
      L.yield();
      erase(Sleepers, &L);
    }
  }
  if (!IsOver())
    return false;

  L.HasFailedWait = false;
  IsSeen = true;
  if (!Acquires) {
    L.Knows.at(Scope::Block).Pending.join(Completed);
  } else if (LastPassed && LastPassed->first.isCopyOf(L.Knows.Seen)) {
    L.Knows.Seen = LastPassed->second;
  } else {
    Past Before = L.Knows.Seen;
    L.Knows.Seen.join(Completed);
    LastPassed = {Before, L.Knows.Seen};
  }
  L.Knows.AtLastWait = L.Knows.Seen.All;
  return true;
}

std::string MBarrier::describe(const Lane &L) const {
  return formatv("waits for phase {0} of the mbarrier at {1}, which lacks {2} "
                 "of {3} arrivals and {4} {5} bytes{6}",
                 Phase, L.describe(Address), Pending, Expected,
                 Bytes < 0 ? "has got" : "expects", std::abs(Bytes),
                 Bytes < 0 ? " too many" : " more");
}

} // namespace tessera::sim
