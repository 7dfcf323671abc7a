//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs one launch of a kernel.
///
//===----------------------------------------------------------------------===//

#include "Machine/Grid.h"
#include "Machine/Deadlock.h"
#include "Machine/Report.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace llvm;

namespace tessera::sim {

Grid::Grid(const Kernel &K, const LaunchShape &Shape, void **Arguments,
           Memory &Mem)
    : Module(K.Module), Info(K.Info), Target(Module.Info.Target),
      Options(Module.Info.Options), Shape(Shape), Mem(Mem),
      IsDebugged(Options.IsDebuggable && isBeingDebugged()), Entry(K.Entry),
      Arguments(Arguments), Random(Options.Seed),
      Clusters(volume(Shape.clusters())) {
  // Blocks that wait for earlier ones need those to have started.
  if (fitsAtOnce(Shape)) {
    Offset = pick(Clusters);
    do
      Stride = 1 + pick(Clusters);
    while (std::gcd(Stride, Clusters) != 1);
  }
  Module.Tables.Current->BlockSize = Shape.BlockSize;
  Module.Tables.Current->GridSize = Shape.GridSize;
}

Dim3 Grid::indexOf(uint32_t BlockSerial) const {
  uint64_t Serial = BlockSerial / Shape.clusterBlocks();
  Dim3 Index =
      unflatten((Serial * Stride + Offset) % Clusters, Shape.clusters());
  Dim3 Within =
      unflatten(BlockSerial % Shape.clusterBlocks(), Shape.ClusterSize);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Index[Axis] = Index[Axis] * Shape.ClusterSize[Axis] + Within[Axis];
  return Index;
}

std::string Grid::describeThread(uint32_t BlockSerial, unsigned Thread) const {
  Dim3 Index = indexOf(BlockSerial),
       Within = unflatten(Thread, Shape.BlockSize);
  return formatv("block ({0:$[,]}), thread ({1:$[,]}), wave {2}, lane {3}",
                 iterator_range(Index), iterator_range(Within),
                 Thread / Target.WaveSize, Thread % Target.WaveSize);
}

void Grid::show(const Block &B) {
  Shown = &B;
  CurrentLane &Current = *Module.Tables.Current;
  Current.Block = B.Index;
  Current.SharedBase = B.Owner.Aperture.Begin;
  Current.DynamicShared = B.Shared[Info.Shared.size()].Bytes.Begin;
  for (auto [Variable, A] : zip(Info.Shared, B.Shared))
    Module.Tables.Shared[Variable] = A.Bytes.Begin;
}

void Grid::enqueue(Wave &W) {
  if (!std::exchange(W.IsQueued, true))
    Queue.push_back(&W);
}

void Grid::blockUntilChange(Lane &L) {
  L.wave().block(L, L.Polls);
  Pollers.push_back(&L);
}

void Grid::holdReport(std::string Text) {
  constexpr uint64_t Patience = 1 << 18;
  if (Held)
    return;
  Held = std::move(Text);
  HeldUntil = Steps + Patience;
}

void Grid::makeHeldReport() const {
  if (Held)
    fail(*Held);
}

bool Grid::wakePollers() {
  auto End = partition_point(
      Pollers, [&](const Lane *L) { return L->Polls.BlockedAt < Changes; });
  bool Any = End != Pollers.begin();
  for (Lane *L : make_range(Pollers.begin(), End))
    L->wave().wake(*L);
  Pollers.erase(Pollers.begin(), End);
  return Any;
}

bool Grid::startCluster() {
  uint64_t Blocks = (Resident.size() + 1) * Shape.clusterBlocks();
  if (Fates.size() == Clusters || Blocks > MaxResidentBlocks ||
      Blocks * volume(Shape.BlockSize) > MaxResidentThreads)
    return false;
  Cluster &C = Resident.emplace_back(*this, Fates.size());
  Fates.push_back(Fate::Running);
  for (Block &B : C.Blocks)
    for (Wave &W : B.Waves)
      enqueue(W);
  return true;
}

std::optional<Dim3> Grid::cancelCluster() {
  // The failures keep one cluster from doing all the work.
  if (Fates.size() == Clusters || Fates.size() % 4 == 0)
    return std::nullopt;
  Fates.push_back(Fate::EndedUnseen);
  return indexOf((Fates.size() - 1) * Shape.clusterBlocks());
}

bool Grid::splitWaves() {
  bool Any = false;
  for (Cluster &C : Resident)
    for (Block &B : C.Blocks)
      for (Wave &W : B.Waves)
        Any |= W.split();
  return Any;
}

/// A lane that finds one mbarrier closed may have other work. If it has done
/// none after many time-outs, it has none.
bool Grid::timeOut() {
  constexpr unsigned MaxTimeOuts = 64;
  bool Any = false;
  if (++TimeOuts <= MaxTimeOuts)
    for (Cluster &C : Resident)
      for (Block &B : C.Blocks)
        for (Lane &L : B.Lanes)
          if (L.BlockedOn && L.BlockedOn->timesOut()) {
            L.wave().wake(L);
            Any = true;
          }
  return Any;
}

/// A lane that counts its tries, or polls between barriers, is never blocked.
/// It gets what a blocked one does when it has made no progress for long.
void Grid::helpBusyWaiters() {
  constexpr uint64_t UntilStart = 1 << 14, UntilSplit = 1 << 22,
                     UntilDeadlock = 1 << 26;
  bool IsPolling = LastRepeatedPoll > LastHelp;
  if (Steps - LastHelp < (IsPolling ? UntilStart : UntilSplit))
    return;
  LastHelp = Steps;
  if (startCluster())
    return noteProgress();
  timeOut();
  if (IsPolling && Steps - LastProgress > UntilSplit && !splitWaves() &&
      Steps - LastProgress > UntilDeadlock)
    reportDeadlock(Resident, Clusters - Fates.size());
}

void Grid::retire(Cluster &C) {
  const Block &First = C.Blocks.front();
  Fates[First.Serial / Shape.clusterBlocks()] =
      C.HasPublished ? Fate::Ended : Fate::EndedUnseen;
  GlobalHistory.compact(First.Lanes.front());
  Shown = nullptr;
  Resident.remove_if([&](const Cluster &Each) { return &Each == &C; });
}

void Grid::run() {
  while (!Resident.empty() || Fates.size() < Clusters) {
    if (Queue.empty() && !wakePollers() && !startCluster() && !splitWaves() &&
        !timeOut())
      reportDeadlock(Resident, Clusters - Fates.size());
    std::swap(Queue.front(), Queue[pick(Queue.size())]);
    Wave &W = *Queue.front();
    Queue.pop_front();
    W.IsQueued = false;
    W.run();
    // A wave that woke itself is in the queue again.
    if (W.IsQueued) {
      wakePollers();
    } else if (W.hasExited()) {
      W.Owner.noteWaveExit();
      if (W.Owner.Owner.hasExited())
        retire(W.Owner.Owner);
    }
    if (Steps > HeldUntil)
      makeHeldReport();
    helpBusyWaiters();
  }
}

} // namespace tessera::sim
