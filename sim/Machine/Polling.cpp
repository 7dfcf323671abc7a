//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tells a lane that waits in a loop from one that works in a loop.
///
//===----------------------------------------------------------------------===//

#include "Machine/Polling.h"
#include "Machine/Grid.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tessera::sim {

void Polling::visit(Lane &L, const char *Address, size_t Size,
                    const char *StackPointer) {
  L.yield();
  Grid &G = L.grid();
  uint64_t Value = 0;
  if (Address) {
    L.check(Address, L.action().Memory);
    std::memcpy(&Value, Address, std::min(Size, sizeof Value));
  }
  auto *Last = find_if(Recent, [&](const Visit &V) {
    return V.At == L.At && V.Address == Address;
  });
  if (Last == Recent.end() || Last->Value != Value) {
    Visit &New = Last == Recent.end() ? Recent[Next++ % Recent.size()] : *Last;
    New = {L.At, Address, Value};
    Repeated = Repeated == &New ? nullptr : Repeated;
    return;
  }
  if (Address) {
    Repeated = Last;
    G.noteRepeatedPoll();
  }
  // Device code is compiled without optimisation, which keeps no value in a
  // register from one iteration to the next.
  uint64_t State = hash_combine(
      xxh3_64bits(StringRef(StackPointer, L.Stack.Top - StackPointer)),
      G.changes(), Meetings);
  if (std::exchange(Last->State, State) != State)
    return;
  BlockedAt = G.changes();
  G.blockUntilChange(L);
  L.yield();
}

std::string Polling::describe(const Lane &L) const {
  if (!Repeated)
    return "repeats a loop that only a change of memory could end";
  return formatv("polls {0}, which stays {1}", L.describe(Repeated->Address),
                 Repeated->Value);
}

} // namespace tessera::sim
