//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Counts bank conflicts and sectors, and prints them when the program ends.
///
//===----------------------------------------------------------------------===//

#include "Machine/Profile.h"
#include "Machine/Grid.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace tessera::sim {

namespace {

/// In passes over the banks, or in sectors.
struct Counts {
  uint64_t Requests = 0, Taken = 0, Needed = 0;
};

/// By file, line and whether it writes.
using Table = std::map<std::tuple<StringRef, unsigned, bool>, Counts>;

struct Profile {
  Table Shared, Global;
  unsigned SectorBytes;
};

} // namespace

static unsigned sectorBytes(const GPU &G) {
  return !G.IsAMD ? 32 : G.Version <= 0x90c ? 64 : 128;
}

static void print(const Table &Lines, const Twine &Title, StringRef Taken,
                  bool ShowsExcess) {
  constexpr auto Row = "{0,12} {1,12} {2,12}  {3,-6} {4}\n";
  errs() << "tessera-sim: profile: " << Title << '\n'
         << formatv(Row, "requests", Taken, ShowsExcess ? "conflicts" : "used",
                    "", "line");
  for (const auto &[Key, C] : Lines) {
    auto [File, Line, Writes] = Key;
    errs() << formatv(Row, C.Requests, C.Taken,
                      ShowsExcess ? C.Taken - C.Needed : C.Needed,
                      Writes ? "store" : "load", File + ":" + Twine(Line));
  }
}

static Profile &profileOf(const GPU &Target) {
  static Profile *All = nullptr;
  if (All)
    return *All;
  std::atexit([] {
    std::fflush(nullptr);
    print(All->Shared, "shared memory, in passes over the banks", "passes",
          true);
    print(All->Global,
          "global memory, in sectors of " + Twine(All->SectorBytes) + " bytes",
          "fetched", false);
  });
  return *(All = new Profile{{}, {}, sectorBytes(Target)});
}

static Counts &countsOf(Table &Lines, const Lane &L, bool Writes) {
  auto Stack = L.grid().Module.linesOf(L.here());
  Counts &C = Stack.empty() ? Lines[{"unknown", 0, Writes}]
                            : Lines[{Stack[0]->File, Stack[0]->Line, Writes}];
  ++C.Requests;
  return C;
}

static unsigned banksFor(const Request &R, const GPU &G) {
  return G.IsAMD &&
                 ((G.Version == 0x950 && !R.Writes) || G.Version >> 4 == 0x125)
             ? 64
             : 32;
}

/// Whether each lane reads the same as lane Id ^ \p Partner, if that reads.
static bool readsInPairs(const Request &R, unsigned Partner) {
  return all_of(seq(32U), [&](unsigned Id) {
    return !(R.Lanes >> Id & R.Lanes >> (Id ^ Partner) & 1) ||
           R.Addresses[Id] == R.Addresses[Id ^ Partner];
  });
}

/// The hardware serves a wave in phases, and only lanes of one phase conflict.
static std::function<unsigned(unsigned)> phasesOf(const Request &R,
                                                  const GPU &G) {
  unsigned Lanes = banksFor(R, G) * 4 / std::max(R.Size, 4U);
  if (!G.IsAMD && !R.Writes && (readsInPairs(R, 1) || readsInPairs(R, 2)))
    Lanes *= 2;
  if (!G.IsAMD || R.Writes || R.Size < 16 || G.Version >= 0x1200)
    return [=](unsigned Id) { return Id / Lanes; };
  // ds_read_b128 serves runs of four lanes from both halves of each 32.
  return [=](unsigned Id) {
    unsigned Run = Id / 4 % 8;
    return Id / 32 * 4 + (Lanes == 16 ? popcount(Run) % 2 : Run % 4 ^ Run / 4);
  };
}

void profileShared(const Lane &L, const Request &R) {
  unsigned Banks = banksFor(R, L.target());
  auto PhaseOf = phasesOf(R, L.target());
  // Lanes that touch one word share a pass.
  SmallDenseSet<std::pair<unsigned, uintptr_t>, 256> Words;
  SmallDenseMap<unsigned, std::array<unsigned, 64>, 8> Depths;
  for (const Lane &Each : L.wave().lanesIn(R.Lanes)) {
    unsigned Phase = PhaseOf(Each.Id);
    uintptr_t First = R.Addresses[Each.Id];
    for (uintptr_t Word = First / 4; Word * 4 < First + R.Size; ++Word)
      Depths[Phase][Word % Banks] += Words.insert({Phase, Word}).second;
  }
  Counts &C = countsOf(profileOf(L.target()).Shared, L, R.Writes);
  C.Needed += Depths.size();
  for (const auto &Phase : Depths)
    C.Taken += *max_element(Phase.second);
}

void profileGlobal(const Lane &L, MutableArrayRef<AddressRange> Bytes,
                   bool Writes) {
  Profile &All = profileOf(L.target());
  Counts &C = countsOf(All.Global, L, Writes);
  sort(Bytes, [](AddressRange A, AddressRange B) { return A.Begin < B.Begin; });
  uintptr_t Reached = 0, Used = 0;
  for (AddressRange R : Bytes) {
    uintptr_t Begin = std::max(R.Begin, Reached), End = R.Begin + R.Size;
    if (Begin >= End)
      continue;
    Used += End - Begin;
    C.Taken +=
        divideCeil(End, All.SectorBytes) -
        std::max(Begin / All.SectorBytes, divideCeil(Reached, All.SectorBytes));
    Reached = End;
  }
  C.Needed += divideCeil(Used, All.SectorBytes);
}

} // namespace tessera::sim
