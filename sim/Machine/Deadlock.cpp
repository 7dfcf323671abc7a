//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says who waits for what.
///
//===----------------------------------------------------------------------===//

#include "Machine/Deadlock.h"
#include "Machine/Grid.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {
namespace {

/// Threads that do the same at one place.
struct Party {
  const Lane *First;
  std::string What;
  /// The runs of their numbers, in the first block that has any.
  SmallVector<std::pair<unsigned, unsigned>> Runs = {};
  const Block *LastBlock = nullptr;
  unsigned Blocks = 0;

  void add(const Lane &L) {
    Blocks += std::exchange(LastBlock, &L.block()) != &L.block();
    unsigned Thread = L.wave().firstThread() + L.Id;
    if (Blocks > 1)
      return;
    if (Runs.empty() || Runs.back().second + 1 != Thread)
      Runs.push_back({Thread, Thread});
    Runs.back().second = Thread;
  }

  std::string describe() const {
    constexpr size_t MaxRuns = 6;
    SmallVector<std::string> Numbers;
    for (auto [From, To] : ArrayRef(Runs).take_front(MaxRuns))
      Numbers.push_back(utostr(From) + (From == To ? "" : "-" + utostr(To)));
    if (Runs.size() > MaxRuns)
      Numbers.push_back("...");
    bool IsOne = Runs.size() == 1 && Runs[0].first == Runs[0].second;
    return formatv(
        "\n  {0} {1} of block ({2:$[,]}) {3}{4}{5}",
        IsOne ? "thread" : "each of threads", join(Numbers, ", "),
        iterator_range(First->block().Index), What,
        Blocks > 1 ? formatv("; so do threads of {0} more blocks", Blocks - 1)
                   : std::string(),
        First->grid().Module.describe(First->here()));
  }
};

} // namespace

void reportDeadlock(std::list<Cluster> &Resident, uint64_t NotStarted) {
  Resident.front().Owner.makeHeldReport();
  constexpr size_t MaxParties = 12;
  std::vector<Party> Parties;
  bool HasMore = false;
  auto Add = [&](const Lane &L) {
    std::string What = L.wave().describeWait(L);
    What = What.empty() ? "runs without changing memory" : What;
    auto Same = find_if(Parties, [&](const Party &P) {
      return P.First->here() == L.here() &&
             (P.What == What || L.Polls.isRepeating());
    });
    if (Same != Parties.end())
      Same->add(L);
    else if (Parties.size() < MaxParties)
      Parties.emplace_back(Party{&L, What}).add(L);
    else
      HasMore = true;
  };
  for (Cluster &C : Resident)
    for (Block &B : C.Blocks)
      for (Wave &W : B.Waves)
        for_each(W.lanesIn(W.live()), Add);

  std::string Text;
  for (const Party &P : Parties)
    Text += P.describe();
  if (HasMore)
    Text += "\n  and others wait elsewhere";
  const Lane &First = *Parties.front().First;
  if (NotStarted)
    Text += formatv("\n  {0} blocks cannot start: at most {1} blocks and {2} "
                    "threads run at once",
                    NotStarted * First.grid().Shape.clusterBlocks(),
                    Grid::MaxResidentBlocks, Grid::MaxResidentThreads);
  First.report("deadlock: no thread can go on", Text);
}

} // namespace tessera::sim
