//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Allocates tensor memory, and finds the races in it.
///
//===----------------------------------------------------------------------===//

#include "Instructions/PTX/TensorMemory.h"
#include "Machine/MBarrier.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim::ptx {

SmallVector<Block *, 2> TensorMemory::blocksOf(const Lane &L, unsigned Count) {
  Block &Own = L.block();
  if (unsigned Before = std::exchange(of(Own).GroupSize, Count);
      Before && Before != Count)
    L.report(
        "all tcgen05 instructions of a kernel must have the same .cta_group");
  if (Count == 1)
    return {&Own};
  std::deque<Block> &All = Own.Owner.Blocks;
  if (All.size() % 2)
    L.report(formatv(
        "{0} needs clusters with an even number of blocks, and this has {1}",
        L.action().Name, All.size()));
  return {&All[Own.Rank & ~1U], &All[Own.Rank | 1]};
}

// Allocation

/// Some kernels take the first address to be 0, so only a seed makes it
/// another.
std::optional<unsigned> TensorMemory::findRoom(const Lane &L,
                                               unsigned Count) const {
  for (unsigned Step = 0; Step != Columns; Step += Count) {
    unsigned First = L.grid().Options.Seed ? Columns - Count - Step : Step;
    if (none_of(Allocations, [&](const auto &A) {
          return A.first < First + Count && First < A.first + A.second.Count;
        }))
      return First;
  }
  return std::nullopt;
}

/// The first block of a pair to come allocates for both.
bool TensorMemory::tryToAllocate(Lane &L) {
  auto Count = L.get<unsigned>(1);
  if (Promised.empty()) {
    std::optional<unsigned> First = findRoom(L, Count);
    if (!First)
      return false;
    for (Block *B : blocksOf(L, GroupSize)) {
      TensorMemory &M = of(*B);
      M.Allocations[*First] = {Count, &L, L.here()};
      M.Promised.push_back(*First);
      for (unsigned Row : seq(Rows)) {
        std::memset(M.data({Row, *First}), PoisonByte, 4 * Count);
        std::memset(M.shadow({Row, *First}), UnwrittenShadow, 4 * Count);
      }
    }
  }
  unsigned First = Promised.front();
  Promised.pop_front();
  if (Allocations[First].Count != Count)
    L.report(
        "the two blocks of a pair must allocate the same number of columns");
  Allocations[First] = {Count, &L, L.here()};
  constexpr std::array<char, sizeof First> Written = {};
  L.write(L.get<char *>(0), &First, Written.data(),
          {sizeof First, sizeof First, Space::Shared, true}, nullptr,
          L.wave().all());
  return true;
}

void TensorMemory::allocate(Lane &L) {
  auto Count = L.get<unsigned>(1);
  if (Count < 32 || Count > Columns || !isPowerOf2_32(Count))
    L.report(
        formatv("the {0} columns of {1} are no power of two from 32 to {2}",
                Count, L.action().Name, Columns));
  if (!MayAllocate)
    L.report(
        "tcgen05.alloc follows the block's tcgen05.relinquish_alloc_permit");
  if (unsigned Last = std::exchange(LastCount, Count); Count > Last)
    L.report(formatv("tcgen05.alloc may not ask for more columns than the one "
                     "before: {0} after {1}",
                     Count, Last));
  if (tryToAllocate(L))
    return;
  Waiting.push_back(&L);
  for (Lane &Each : L.peers())
    L.wave().block(Each, *this);
}

void TensorMemory::free(Lane &L) {
  auto First = L.get<unsigned>(0), Count = L.get<unsigned>(1);
  auto Found = Allocations.find(First);
  if (Found == Allocations.end() || Found->second.Count != Count)
    L.report(formatv(
        "tcgen05.dealloc is given {0} columns at {1:x}, which is no allocation",
        Count, First));
  TensorAccess A = TensorAccess::next(L, TensorAccess::Free);
  for (unsigned Row = 0; Row != Rows; Row += Band)
    access(A, {Row, First}, Count);
  Allocations.erase(Found);
  erase_if(Waiting, [&](Lane *Waiter) {
    if (!tryToAllocate(*Waiter))
      return false;
    for (Lane &Each : Waiter->peers())
      Each.wave().wake(Each);
    return true;
  });
}

std::string TensorMemory::describe(const Lane &L) const {
  unsigned Taken = 0;
  for (const Allocated &A : make_second_range(Allocations))
    Taken += A.Count;
  return formatv("waits for {0} columns of tensor memory, but its block holds "
                 "{1} of the {2}",
                 L.get<unsigned>(1), Taken, Columns);
}

void TensorMemory::finish(Block &Own) {
  if (Allocations.empty())
    return;
  const Allocated &A = Allocations.begin()->second;
  A.By->returnTo(A.At);
  A.By->report(formatv("tensor memory left allocated: block ({0:$[,]}) exits "
                       "with {1} columns",
                       iterator_range(Own.Index), A.Count),
               "\n  note: each tcgen05.alloc needs a tcgen05.dealloc, or later "
               "blocks wait for ever");
}

// Order

TensorAccess TensorAccess::next(Lane &L, Kind What) {
  TensorAccess A{What, &L};
  A.When = TensorMemory::of(L.block()).Counts[L.wave().Id]++;
  A.Issued = L.Knows.Now;
  return A;
}

/// CUTLASS also overwrites a product's A and scales by the next product or
/// copy, for which the document promises nothing.
static bool arePipelined(const TensorAccess &Old, const TensorAccess &New) {
  if (Old.isByWarp() || New.isByWarp() || New.What == TensorAccess::Free)
    return false;
  return Old.What != TensorAccess::Sum ||
         (New.What == TensorAccess::Sum && Old.Key == New.Key);
}

[[noreturn]] static void report(StringRef Fault, const TensorAccess &Old,
                                const TensorAccess &New, Cell At,
                                const Twine &Advice) {
  Lane &L = *New.By;
  if (L.here() != New.At)
    L.returnTo(New.At);
  const Grid &G = L.grid();
  L.reportRace(
      formatv("{0}: {1} at lane {2}, column {3} of tensor memory", Fault,
              L.action().Name, At.Row, At.Column),
      formatv("\n  races with the asynchronous {0}\n  of {1}{2}\n  note: {3}",
              Old.writes() ? "write" : "read",
              G.describeThread(Old.By->block().Serial,
                               Old.By->wave().firstThread() + Old.By->Id),
              G.Module.describe(Old.At), Advice.str()));
}

void TensorMemory::order(const TensorAccess &Old, const TensorAccess &New,
                         Cell At) {
  bool IsPipelined = arePipelined(Old, New);
  if (IsPipelined && Old.By == New.By)
    return;
  bool IsByWarp = New.isByWarp() || New.What == TensorAccess::Free;
  ArrayRef<Lane> Lanes = IsByWarp ? New.By->peers() : ArrayRef(*New.By);
  auto Knows = [&](auto ClockOf, Role R, Time When) {
    return any_of(Lanes, [&](const Lane &L) {
      return ClockOf(L.Knows).knows(Old.By->agent(R), 1, When);
    });
  };
  auto Seen = [](const Knowledge &K) -> const Clock & { return K.Seen.All; };
  auto AtFence = [](const Knowledge &K) -> const Clock & {
    return K.AtTensorFence;
  };
  auto AtWait = [](const Knowledge &K) -> const Clock & {
    return K.AtLastWait;
  };

  Role Ends = Old.What == TensorAccess::Load    ? Role::TensorLoads
              : Old.What == TensorAccess::Store ? Role::TensorStores
                                                : Role::Products;
  bool HasBothFences =
      Knows(AtFence, Old.isByWarp() ? Role::FencedMoves : Role::FencedProducts,
            Old.When);
  bool IsAfterFence = Knows(AtFence, Ends, Old.When);
  if (IsPipelined ? HasBothFences || IsAfterFence
                  : IsAfterFence && (HasBothFences || !Old.isByWarp()))
    return;

  bool IsSameWarp = &Old.By->wave() == &New.By->wave();
  constexpr StringLiteral Fences =
      "tcgen05.fence::before_thread_sync or a commit must precede the barrier "
      "between the two, and tcgen05.fence::after_thread_sync must follow it";
  // Only a block that executes no fence gets what CUTLASS relies on.
  auto Tolerate = [&](const std::function<void()> &Report) {
    TensorMemory &Own = of(New.By->block());
    if (Own.HasFences)
      Report();
    if (!Own.Lapse)
      Own.Lapse = Report;
  };
  if (!IsAfterFence && !Knows(Seen, Ends, Old.When)) {
    bool IsLater = IsSameWarp || Knows(Seen, Role::Loads, Old.Issued);
    if (IsPipelined && IsLater)
      report("missing fence", Old, New, At, Fences);
    auto Report = [=] {
      report(IsLater ? "missing wait" : "race", Old, New, At,
             Old.isByWarp()
                 ? Twine("it ends only at its warp's tcgen05.wait::") +
                       (Old.writes() ? "st" : "ld") +
                       ", which a barrier must follow if the warps differ"
                 : Twine("it ends only when a later tcgen05.commit of that "
                         "thread has ended the phase of its mbarrier"));
    };
    // Where its sums overlap, CUTLASS waits only for a warp's first loads, and
    // frees them once it has used the results of the rest.
    if (IsLater && New.What == TensorAccess::Free &&
        Old.What == TensorAccess::Load && !IsSameWarp && Knows(Seen, Ends, 0))
      return Tolerate(Report);
    Report();
  }
  if (New.What == TensorAccess::Free || (Old.isByWarp() && IsSameWarp))
    return;
  auto Report = [=] { report("missing fence", Old, New, At, Fences); };
  if (!Knows(AtWait, Ends, Old.When))
    Report();
  Tolerate(Report);
}

void TensorMemory::access(const TensorAccess &A, Cell First, unsigned Width) {
  // Neighbouring allocations may be used as one.
  for (unsigned Column = First.Column; Column < First.Column + Width;) {
    auto Next = Allocations.upper_bound(Column);
    if (First.Row >= Rows || Next == Allocations.begin() ||
        Column >= (--Next)->first + Next->second.Count)
      A.By->report(formatv("access outside an allocation: {0} at lane {1}, "
                           "column {2} of tensor memory",
                           A.By->action().Name, First.Row, Column));
    Column = Next->first + Next->second.Count;
  }
  if (!A.By->grid().Options.FindsRaces)
    return;

  // Neighbouring columns mostly have the same past.
  std::array<std::pair<const Lane *, Time>, 2> Checked = {};
  auto Check = [&](const TensorAccess &Old, unsigned Column) {
    if (std::pair<const Lane *, Time> Which{Old.By, Old.When};
        std::exchange(Checked[Old.writes()], Which) != Which)
      order(Old, A, {First.Row, Column});
  };
  for (unsigned Column : seq(First.Column, First.Column + Width)) {
    auto &[Write, Reads] = Latest[Column * (Rows / Band) + First.Row / Band];
    if (Write)
      Check(*Write, Column);
    if (!A.writes()) {
      erase_if(Reads, [&](const TensorAccess &R) {
        return R.By == A.By && R.What == A.What;
      });
      Reads.push_back(A);
      continue;
    }
    for (const TensorAccess &Read : Reads)
      Check(Read, Column);
    Reads.clear();
    Write = A.What == TensorAccess::Free ? std::nullopt : std::optional(A);
  }
}

void TensorMemory::wait(Lane &L, TensorAccess::Kind What) {
  Past Ended;
  Ended.All.raise(L.agent(What == TensorAccess::Load ? Role::TensorLoads
                                                     : Role::TensorStores),
                  1, Counts[L.wave().Id]);
  scatter(Ended, L.wave(), L.Active);
}

void TensorMemory::noteFence() {
  HasFences = true;
  if (Lapse)
    Lapse();
}

/// It composes with relaxed operations too, as a release fence would.
void TensorMemory::fenceBefore(Lane &L) {
  noteFence();
  Clock Own;
  Own.raise(L.peers()[0].agent(Role::FencedMoves), 1, Counts[L.wave().Id]);
  Own.raise(L.agent(Role::FencedProducts), 1, Counts[L.wave().Id]);
  L.Knows.Seen.All.join(Own);
  for (Knowledge::Fence &F : L.Knows.Fences) {
    F.Seen.All = L.Knows.Seen.All;
    F.Until = std::max<Time>(F.Until, 1);
  }
}

void TensorMemory::fenceAfter(Lane &L) {
  noteFence();
  L.Knows.AtTensorFence = L.Knows.Seen.All;
  for (const Knowledge::Fence &F : L.Knows.Fences)
    L.Knows.AtTensorFence.join(F.Pending.All);
}

void TensorMemory::commit(Lane &L, char *Barrier) {
  Time When = Counts[L.wave().Id]++;
  MBarrier::at(L, Barrier, Space::Cluster, Role::Products, When)
      .signalLater(L, {[Before = pastOfArrival(L, false),
                        Who = L.agent(Role::Products), When](Past &Known) {
                         Known.join(Before);
                         Known.All.raise(Who, 1, When + 1);
                       },
                       /*Bytes=*/0, /*Arrivals=*/1});
}

void readAsynchronously(const TensorAccess &A, const char *Bytes,
                        unsigned Size) {
  A.By->access({Bytes,
                {Size, Size, Space::Cluster},
                Role::Products,
                A.When,
                A.By->bit(),
                /*IsSilent=*/false,
                /*NeedsProxyFence=*/true});
}

uint64_t checkedDescriptor(const Lane &L, unsigned Operand) {
  uint64_t Descriptor = L.integer(Operand);
  unsigned Mode = Descriptor >> 61;
  const char *Fault =
      (Descriptor >> 46 & 7) != 1 ? "its bits 46 to 48 must hold 1"
      : Mode % 2 && Mode != 1     ? "its bits 61 to 63 name no swizzle"
      : Descriptor >> 52 & 1 ? "an absolute leading address is not modelled"
                             : nullptr;
  if (Fault)
    L.report(formatv("bad descriptor {0:x} of shared memory: {1}", Descriptor,
                     Fault));
  return Descriptor;
}

} // namespace tessera::sim::ptx
