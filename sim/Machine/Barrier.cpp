//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A barrier among the waves of a block or of a cluster.
///
//===----------------------------------------------------------------------===//

#include "Machine/Barrier.h"
#include "Machine/Grid.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

static std::string describeCount(unsigned Threads) {
  return Threads ? std::to_string(Threads) + " threads" : "all threads";
}

void Barrier::arrive(Lane &L, unsigned Threads, Publishes What,
                     unsigned Votes) {
  Wave &W = L.wave();
  unsigned WaveSize = L.target().WaveSize, All = Members.size() * WaveSize;
  auto Count = [&](unsigned N) { return N ? N : All; };
  if (Current.Threads && Count(Current.Expected) != Count(Threads))
    L.report(formatv("mismatched barrier: this thread expects {0} at {1}, but "
                     "those that came before it expect {2}",
                     describeCount(Threads), Name,
                     describeCount(Current.Expected)));
  Current.Expected = Threads;
  Current.Arrived.insert(&W);
  Current.Threads += WaveSize;
  Current.Votes += Votes;
  Current.Voters += popcount(L.Active);
  // An exit counts as an arrival.
  gather(Current.Gathered, W, W.all(), What);
  reconsider();
}

void Barrier::reconsider() {
  auto IsAwaited = [&](Wave *W) {
    return !W->hasExited() && !Current.Arrived.contains(W);
  };
  if (!Current.Threads ||
      (Current.Expected ? Current.Threads < Current.Expected
                        : any_of(reverse(Members), IsAwaited)))
    return;
  if (!Current.Expected)
    for (Wave *W : Members)
      if (W->hasExited())
        gather(Current.Gathered, *W, W->all());
  Last = std::exchange(Current, {});
  for (auto [W, Deliver] : std::exchange(Waiting, {})) {
    pass(*W, Deliver);
    for (Lane &L : W->lanesIn(W->live()))
      W->wake(L);
  }
}

void Barrier::wait(Lane &L, Delivery Deliver) {
  Wave &W = L.wave();
  if (!Current.Arrived.contains(&W))
    return pass(W, Deliver);
  Waiting.push_back({&W, Deliver});
  for (Lane &Each : W.lanesIn(W.live()))
    W.block(Each, *this);
}

void Barrier::pass(Wave &W, Delivery Deliver) const {
  scatter(Last.Gathered, W, W.live());
  if (Deliver)
    for (Lane &L : W.lanesIn(W.live()))
      Deliver(L, Last.Votes, Last.Voters);
}

std::string Barrier::describe(const Lane &L) const {
  unsigned Expected =
      Current.Expected
          ? Current.Expected
          : L.target().WaveSize * count_if(Members, [&](Wave *W) {
              return !W->hasExited() || Current.Arrived.contains(W);
            });
  return formatv("waits at {0}, which {1} of {2} threads have reached", Name,
                 Current.Threads, Expected);
}

} // namespace tessera::sim
