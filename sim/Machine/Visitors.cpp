//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The accesses that other blocks of a cluster make to one block's shared
/// memory.
///
//===----------------------------------------------------------------------===//

#include "Machine/Visitors.h"
#include "Machine/Grid.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

[[noreturn]] static void report(const Lane &L, const Block &Target,
                                bool IsEarly) {
  L.reportRace(
      formatv("race: {0} touches the shared memory of block ({1:$[,]}), which "
              "may {2}",
              L.action().Name, iterator_range(Target.Index),
              IsEarly ? "not have started" : "have exited"),
      IsEarly ? "\n  note: the cluster's barrier must come first"
              : "\n  note: that block must wait for this access, at the "
                "cluster's barrier or an mbarrier");
}

void Visitors::note(Lane &L, const Event &E) {
  Block *Target = L.block().Owner.blockAt(E.Address);
  if (!Target || Target == &L.block())
    return;
  if (Target->hasExited())
    report(L, *Target, /*IsEarly=*/false);
  auto &Last = Target->state<Visitors>().Last;
  if (Last.insert_or_assign(L.agent(E.By), Visit{&L, L.here(), E.When})
          .second &&
      none_of(Target->Waves, [&](const Wave &W) {
        return L.Knows.Seen.All.knows(W.Lanes[0].agent(Role::Loads), W.all(),
                                      0);
      }))
    report(L, *Target, /*IsEarly=*/true);
}

void Visitors::finish(Block &Own) {
  Clock Seen;
  for (const Lane &L : Own.Lanes)
    Seen.join(L.Knows.Seen.All);
  for (auto [Who, V] : Last)
    if (!Seen.knows(Who, 1, V.When)) {
      V.By->returnTo(V.At);
      report(*V.By, Own, /*IsEarly=*/false);
    }
}

} // namespace tessera::sim
