//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds races.
///
//===----------------------------------------------------------------------===//

#include "Machine/History.h"
#include "Machine/Grid.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

template <typename Function>
void History::forEachCell(const Event &E, Function Visit) {
  auto Begin = reinterpret_cast<uintptr_t>(E.Address);
  uintptr_t End = Begin + E.What.Size;
  for (uintptr_t At = alignDown(Begin, CellSize); At < End; At += CellSize) {
    uintptr_t Number = At / PageSize;
    auto &[RecentNumber, Recent] =
        RecentPages[(Number ^ Number >> 6) % RecentPages.size()];
    if (RecentNumber != Number) {
      std::unique_ptr<Page> &Found = Pages[Number];
      if (!Found)
        Found = std::make_unique<Page>();
      RecentNumber = Number;
      Recent = Found.get();
    }
    Visit((*Recent)[At % PageSize / CellSize],
          uint16_t(maskTrailingOnes<uint32_t>(std::min(End - At, CellSize)) &
                   maskTrailingZeros<uint32_t>(std::max(Begin, At) - At)));
  }
}

template <typename Function>
void History::removeIf(List &From, Function Holds) {
  for (uint32_t *Link = &From.Head; *Link;) {
    Record &R = Records[*Link];
    if (!Holds(R)) {
      Link = &R.Next;
      continue;
    }
    Free = std::exchange(*Link, std::exchange(R.Next, Free));
    --From.Length;
  }
}

void History::report(Lane &L, const Event &E, const Record &Old,
                     LaneMask Unordered, bool OldIsStore, bool LacksOnlyFence) {
  const Grid &G = L.grid();
  bool IsSameBlock = Old.Block == L.block().Serial;
  const char *Advice =
      LacksOnlyFence
          ? "TMA, wgmma and tcgen05 follow a plain access only by way of "
            "fence.proxy.async, and then a barrier if the threads differ"
      : Old.By == Role::Products && G.Target.hasTensorMemory()
          ? "tcgen05 reads until a later tcgen05.commit of that thread has "
            "ended the phase of its mbarrier"
      : Old.By == Role::Products
          ? "wgmma reads until the wgmma.wait_group that covers it"
      : Old.By >= Role::Transfers
          ? "the copy ends only with the phase of its mbarrier, which must "
            "expect all of its bytes"
      : isAsynchronous(Old.By)
          ? "a copy needs a wait that covers it, and then a barrier before "
            "other threads touch its memory"
      : Old.Reach != Scope::None && E.What.Order.Reach != Scope::None
          ? "each atomic access needs a scope that holds both threads"
      : isAsynchronous(E.By) ||
              (!IsSameBlock && SharedRange.contains(E.Address))
          ? "a barrier or an mbarrier must lie between the two"
      : !IsSameBlock
          ? "blocks are ordered only by a fence before an atomic store, with a "
            "fence after the atomic load that sees it"
      : Old.Wave == L.wave().Id
          ? "lanes of one wave need __syncwarp() between the two"
          : "waves need __syncthreads() between the two";
  L.reportRace(
      formatv("{0}: {1} of {2} bytes at {3}",
              LacksOnlyFence ? "missing fence" : "race", L.action().Name,
              E.What.Size, L.describe(E.Address)),
      formatv("\n  races with the {0}{1}\n  of {2}{3}\n  note: {4}",
              isAsynchronous(Old.By) ? "asynchronous " : "",
              OldIsStore ? "write" : "read",
              G.describeThread(Old.Block, Old.Wave * G.Target.WaveSize +
                                              countr_zero(Unordered)),
              G.Module.describe(Old.At), Advice));
}

void History::check(Lane &L, const Event &E) {
  uint32_t Serial = L.block().Serial;
  unsigned WaveId = L.wave().Id, WaveSize = L.target().WaveSize;
  const Past &Seen = E.After ? *E.After : L.Knows.Seen;
  auto Compare = [&](const Record &Old, bool OldIsStore) {
    if (Scope Reach = std::min(Old.Reach, E.What.Order.Reach);
        Reach != Scope::None) {
      unsigned Blocks = L.grid().Shape.clusterBlocks();
      if (Reach == Scope::Grid ||
          domainOf(Reach, Old.Block, Old.Wave, Blocks) ==
              domainOf(Reach, Serial, WaveId, Blocks))
        return;
    }
    LaneMask Unordered = Old.Lanes;
    bool IsPlain = !isAsynchronous(Old.By);
    if (Old.Block == Serial && Old.Wave == WaveId) {
      if (E.IsSilent && (isAsynchronous(E.By) ? Old.By == E.By : IsPlain))
        return;
      if (IsPlain && Old.IsSilent && !E.What.Writes && !E.NeedsProxyFence)
        return;
      Unordered &= IsPlain ? ~L.bit() : ~LaneMask(0);
    }
    // The lanes of a plain store stored one value, so any of them will do.
    bool AnyWillDo = Old.By == Role::Stores && Old.Reach == Scope::None;
    auto Require = [&](const Clock &Known, LaneMask Lanes, bool IsFence) {
      Lanes &= ~Known.knows(agentOf(Old.Block, Old.By, Old.Wave * WaveSize),
                            Lanes, Old.When);
      if (AnyWillDo ? Lanes == Old.Lanes : Lanes)
        report(L, E, Old, Lanes, OldIsStore, IsFence);
    };
    Require(Seen.All, Unordered, false);
    if (E.NeedsProxyFence && IsPlain)
      Require(SharedRange.contains(E.Address) ? Seen.FencedShared
                                              : Seen.FencedGlobal,
              Old.Lanes, true);
  };
  forEachCell(E, [&](const Cell &C, uint16_t Bytes) {
    for (uint32_t I = C.Stores.Head; I; I = Records[I].Next)
      if (Records[I].Bytes & Bytes)
        Compare(Records[I], true);
    for (uint32_t I = C.Loads.Head; I && E.What.Writes; I = Records[I].Next)
      if (Records[I].Bytes & Bytes)
        Compare(Records[I], false);
  });
}

/// A wave's lanes run one after another, so its records are the first.
bool History::merge(List &Into, const Record &New, bool IsStore) {
  for (uint32_t I = Into.Head, Tried = 0; I && Tried < CellSize;
       I = Records[I].Next, ++Tried) {
    Record &Old = Records[I];
    if (Old.Block != New.Block || Old.Wave != New.Wave)
      return false;
    if (Old.When == New.When && Old.Bytes == New.Bytes && Old.By == New.By &&
        Old.Reach == New.Reach &&
        // The optimiser may have made several stores of one line.
        (Old.At == New.At ||
         (IsStore && Old.At->At->Info->Line == New.At->At->Info->Line))) {
      Old.Lanes |= New.Lanes;
      Old.IsSilent &= New.IsSilent;
      return true;
    }
  }
  return false;
}

void History::record(Lane &L, const Event &E) {
  Record New{E.Lanes, L.here(),  L.block().Serial,     E.When,
             0,       0,         uint8_t(L.wave().Id), E.What.Order.Reach,
             E.By,    E.IsSilent};
  // Whatever would race with an access before a plain store races with that.
  bool Supersedes = E.What.Writes && !E.IsSilent && New.Reach == Scope::None;
  forEachCell(E, [&](Cell &C, uint16_t Bytes) {
    if (Supersedes)
      for (List *Old : {&C.Loads, &C.Stores})
        removeIf(*Old, [&](Record &R) { return !(R.Bytes &= ~Bytes); });
    List &Into = E.What.Writes ? C.Stores : C.Loads;
    New.Bytes = Bytes;
    if (merge(Into, New, E.What.Writes))
      return;
    New.Next = Into.Head;
    if (Free) {
      Into.Head = std::exchange(Free, Records[Free].Next);
      Records[Into.Head] = New;
    } else {
      Into.Head = Records.size();
      Records.push_back(New);
    }
    if (++Into.Length >= Into.Limit) {
      prune(Into, L);
      if (!SharedRange.contains(E.Address))
        Crowded.push_back(&Into);
    }
  });
}

/// Dropping a record can hide a race, but never makes a false report. Only the
/// two limits here do that: the other records that go are redundant.
void History::prune(List &Long, const Lane &Any) {
  constexpr unsigned MaxOfEndedBlocks = 64, MaxLength = 16384;
  SmallDenseMap<uint64_t, LaneMask, 64> Newer;
  std::array<uint16_t, size_t(Scope::Grid) + 1> NeverOrdered = {};
  unsigned OfEndedBlocks = 0, Kept = 0;
  removeIf(Long, [&](const Record &R) {
    Fate State = Any.grid().fateOf(R.Block);
    // Nothing can come after such a block, so one record of a byte is enough.
    if (State == Fate::EndedUnseen) {
      uint16_t &Bytes = NeverOrdered[size_t(R.Reach)];
      return !(R.Bytes & ~std::exchange(Bytes, Bytes | R.Bytes));
    }
    // What comes after a lane's later access comes after its earlier one.
    uint64_t Kind = uint64_t(R.Block) << 32 | unsigned(R.Bytes) << 16 |
                    R.Wave << 11 | unsigned(R.By) << 4 |
                    unsigned(R.Reach) << 1 | R.IsSilent;
    LaneMask &Lanes = Newer[Kind];
    return !(R.Lanes & ~std::exchange(Lanes, Lanes | R.Lanes)) ||
           (State == Fate::Ended && ++OfEndedBlocks > MaxOfEndedBlocks) ||
           ++Kept > MaxLength;
  });
  Long.Limit = std::max<unsigned>(MinLimit, 2 * Long.Length);
}

void History::compact(const Lane &Any) {
  llvm::sort(Crowded);
  Crowded.erase(unique(Crowded), Crowded.end());
  for (List *Long : Crowded)
    prune(*Long, Any);
  Crowded.clear();
}

Releases *History::findReleases(const void *Address) {
  auto It = Atomics.find(Address);
  return It == Atomics.end() ? nullptr : &It->second;
}

} // namespace tessera::sim
