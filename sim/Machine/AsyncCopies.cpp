//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A lane's asynchronous copies.
///
//===----------------------------------------------------------------------===//

#include "Machine/AsyncCopies.h"
#include "Machine/Grid.h"

using namespace llvm;

namespace tessera::sim {

void AsyncCopies::issue(Lane &L, char *To, const char *From, unsigned Size,
                        unsigned Read) {
  Copy C{To, Size, Now, {}, {}};
  if (Read) {
    L.access({From, {Read, Size, Space::Global}, By, Now, L.bit()});
    std::memcpy(C.Data.data(), From, Read);
    std::memcpy(C.Shadow.data(), shadowOf(From), Read);
  }
  L.access({To, {Size, Size, Space::Shared, true}, By, Now, L.bit()});
  poison(To, Size);
  InFlight.push_back(C);
}

void AsyncCopies::adopt(Lane &L, const char *To, const char *From,
                        unsigned Size) const {
  auto Note = [&](const char *Address, Space Where, bool Writes) {
    Access A{Size, 1, Where, Writes};
    L.check(Address, A);
    if (History *H = L.historyOf(Address))
      H->record(L, {Address, A, By, Now, L.bit()});
  };
  Note(To, Space::Shared, true);
  if (From)
    Note(From, Space::Global, false);
}

bool AsyncCopies::takeStore(const void *To) {
  auto Found = find_if(Expected, [&](const auto &E) { return E.first == To; });
  if (Found == Expected.end())
    return false;
  Expected.erase(Found);
  return true;
}

void AsyncCopies::wait(Lane &L, unsigned Pending) {
  if (Groups.size() <= Pending)
    return;
  auto End = Groups.end() - Pending;
  finish(L, End[-1], L.Knows.Seen);
  Groups.erase(Groups.begin(), End);
}

void AsyncCopies::finish(Lane &L, Time Until, Past &Known) {
  // A store that comes after its wait is an ordinary one.
  erase_if(Expected, [&](const auto &E) { return E.second < Until; });
  erase_if(InFlight, [&](const Copy &C) {
    if (C.When >= Until)
      return false;
    std::memcpy(C.To, C.Data.data(), C.Size);
    std::memcpy(shadowOf(C.To), C.Shadow.data(), C.Size);
    L.grid().noteChange(true);
    return true;
  });
  if (L.grid().Options.FindsRaces)
    Known.All.raise(L.agent(By), 1, Until);
}

} // namespace tessera::sim
