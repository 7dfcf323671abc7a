//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A lane's copies by TMA.
///
//===----------------------------------------------------------------------===//

#include "Machine/BulkCopies.h"
#include "Machine/Grid.h"
#include "Machine/MBarrier.h"
#include "Machine/Profile.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tessera::sim {

/// Checks and reads the source, and checks the destination. Returns what writes
/// it.
static std::function<void()> start(Lane &L, BulkCopy C, Role Reader,
                                   Role Writer, Time When) {
  std::string Data, Shadow;
  for (const BulkCopy::Piece &P : C.Pieces) {
    if (P.Read && C.From != Space::Generic)
      L.access({P.From,
                {P.Read, 1, C.From},
                Reader,
                When,
                L.bit(),
                /*IsSilent=*/false,
                /*NeedsProxyFence=*/true});
    if (P.Read) {
      Data.append(P.From, P.Read);
      Shadow.append(shadowOf(P.From), P.Read);
    }
    Data.append(C.Fill.data(), P.Size - P.Read);
    Shadow.append(P.Size - P.Read, '\0');
  }
  if (L.grid().Options.Profiles &&
      (C.To == Space::Global || C.From == Space::Global)) {
    bool Writes = C.To == Space::Global;
    auto Bytes = map_to_vector(C.Pieces, [&](const BulkCopy::Piece &P) {
      return AddressRange{reinterpret_cast<uintptr_t>(Writes ? P.To : P.From),
                          P.Read};
    });
    profileGlobal(L, Bytes, Writes);
  }
  // A plain copy may hold structs, and so gaps.
  if (C.To == Space::Global && !Data.empty())
    L.noteResult(Shadow.data(), Shadow.size(), /*IsCopy=*/!C.IsTensor);

  // CUTLASS has every lane of a wave issue the same store.
  bool IsRepeated = false;
  if (C.To == Space::Global && !C.IsReduction && !Data.empty()) {
    uint64_t &Last = L.wave().BulkStores[C.Pieces[0].To],
             Now = xxh3_64bits(Data);
    IsRepeated = std::exchange(Last, Now) == Now;
  }
  for (const BulkCopy::Piece &P : C.Pieces) {
    // cuda::memcpy_async refills a buffer by a plain bulk copy, with no fence.
    L.access(
        {P.To,
         {P.Size, 1, C.To, true, {C.IsReduction ? Scope::Grid : Scope::None}},
         Writer,
         When,
         L.bit(),
         IsRepeated,
         /*NeedsProxyFence=*/C.IsTensor});
    if (C.To != Space::Global && !C.IsReduction)
      poison(P.To, P.Size);
  }

  return
      [C = std::move(C), Data = std::move(Data), Shadow = std::move(Shadow)] {
        size_t Offset = 0;
        for (const BulkCopy::Piece &P : C.Pieces) {
          if (C.Combine)
            C.Combine(P.To, &Data[Offset], P.Size);
          else
            std::memcpy(P.To, &Data[Offset], P.Size);
          for (char &Bits : MutableArrayRef(shadowOf(P.To), P.Size))
            Bits = Shadow[Offset++] | (C.IsReduction ? Bits : 0);
        }
      };
}

void BulkCopies::issue(Lane &L, BulkCopy C, char *Barrier) {
  size_t Index = find(Signalled, Barrier) - Signalled.begin();
  if (Index == Signalled.size())
    Signalled.push_back(Barrier);
  // Two barriers that share a role can hide a race, but invent none.
  constexpr auto First = unsigned(Role::Transfers);
  auto By = Role(First + Index % (Roles - First));
  Time When = Transfers++;
  MBarrier &Signals = MBarrier::at(L, Barrier, C.To, By, When);
  Cluster &All = L.block().Owner;
  if ((All.blockAt(Barrier)->Rank ^ All.blockAt(C.Pieces.front().To)->Rank) >
      unsigned(C.MaySignalPeer))
    L.report(L.action().Name + " needs its mbarrier in the " +
             (C.MaySignalPeer ? "pair" : "block") + " of its destination");
  unsigned Bytes = 0;
  for (const BulkCopy::Piece &P : C.Pieces)
    Bytes += P.Size;

  Signals.signalLater(L, {[Write = start(L, std::move(C), By, By, When),
                           Who = L.agent(By), When](Past &Known) {
                            Write();
                            Known.All.raise(Who, 1, When + 1);
                          },
                          Bytes});
}

void BulkCopies::issue(Lane &L, BulkCopy C) {
  InGroups.push_back({Committed, start(L, std::move(C), Role::BulkReads,
                                       Role::BulkWrites, Committed)});
}

void BulkCopies::land(Lane &L, Time Until) {
  auto End =
      partition_point(InGroups, [&](const auto &C) { return C.first < Until; });
  for (const auto &Copy : make_range(InGroups.begin(), End)) {
    Copy.second();
    L.grid().noteChange(true);
  }
  InGroups.erase(InGroups.begin(), End);
}

void BulkCopies::wait(Lane &L, unsigned Pending, bool OnlyReads) {
  if (Committed <= Pending)
    return;
  Time Until = Committed - Pending;
  L.Knows.Seen.All.raise(L.agent(Role::BulkReads), 1, Until);
  if (OnlyReads)
    return;
  L.Knows.Seen.All.raise(L.agent(Role::BulkWrites), 1, Until);
  land(L, Until);
}

} // namespace tessera::sim
