//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs one launch of a kernel.
///
/// Waves wait in a queue until they run. One cluster is resident at first, and
/// the next starts when it ends, or when it cannot go on without others. So
/// most launches need the stacks of one block, and yet a block may wait for a
/// later one.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_GRID_H
#define TESSERA_SIM_MACHINE_GRID_H

#include "Machine/Block.h"
#include <list>
#include <random>

namespace tessera::sim {

inline uint64_t volume(Dim3 Size) {
  return uint64_t(Size[0]) * Size[1] * Size[2];
}

inline Dim3 unflatten(uint64_t Index, Dim3 Size) {
  return {unsigned(Index % Size[0]), unsigned(Index / Size[0] % Size[1]),
          unsigned(Index / Size[0] / Size[1])};
}

struct LaunchShape {
  /// In blocks, in threads and in blocks.
  Dim3 GridSize, BlockSize, ClusterSize;
  size_t DynamicShared;
  /// Whether the program gave the cluster's size.
  bool HasClusters = false;
  bool IsCooperative = false;
  /// Eight bytes of zeros, for the barrier of a cooperative grid.
  void *Workspace = nullptr;

  unsigned clusterBlocks() const { return volume(ClusterSize); }
  Dim3 clusters() const {
    return {GridSize[0] / ClusterSize[0], GridSize[1] / ClusterSize[1],
            GridSize[2] / ClusterSize[2]};
  }
};

enum class Fate : uint8_t {
  Running,
  Ended,
  /// It released nothing, so none of its accesses happens before another's.
  EndedUnseen
};

class Grid {
public:
  /// No more than these can wait for each other.
  static constexpr unsigned MaxResidentThreads = 65536,
                            MaxResidentBlocks = 2048;

  static bool fitsAtOnce(const LaunchShape &Shape) {
    uint64_t Blocks = volume(Shape.GridSize);
    return Blocks <= MaxResidentBlocks &&
           Blocks * volume(Shape.BlockSize) <= MaxResidentThreads;
  }

  /// \p Arguments has a pointer to each, in the parameter space.
  Grid(const Kernel &K, const LaunchShape &Shape, void **Arguments,
       Memory &Mem);
  void run();

  Code &Module;
  const KernelInfo &Info;
  const GPU &Target;
  const Settings &Options;
  const LaunchShape Shape;
  Memory &Mem;
  History GlobalHistory;
  /// Whether a report must lead a debugger back to device code.
  const bool IsDebugged;

  Dim3 indexOf(uint32_t BlockSerial) const;
  Fate fateOf(uint32_t BlockSerial) const {
    return Fates[BlockSerial / Shape.clusterBlocks()];
  }
  std::string describeThread(uint32_t BlockSerial, unsigned Thread) const;

  /// Keeps the next cluster from starting, and returns the index of its first
  /// block. That may fail even if there is one.
  std::optional<Dim3> cancelCluster();

  void runThread() const { Entry(Arguments); }
  void enqueue(Wave &W);
  /// A number below \p Count, by the seed.
  size_t pick(size_t Count) { return Options.Seed ? Random() % Count : 0; }

  /// Shows \p L to device code and to a debugger.
  void show(const Lane &L) {
    if (Shown != &L.block())
      show(L.block());
    Module.Tables.Current->Thread = L.Thread;
    Module.Tables.Current->PrivateBase = L.Stack.Aperture.Begin;
  }
  /// Precedes each turn of a lane.
  void step(const Lane &L) {
    ++Steps;
    show(L);
  }
  uint64_t steps() const { return Steps; }

  /// Counts the stores that changed shared or global memory.
  uint64_t changes() const { return Changes; }
  void noteChange(bool IsProgress) {
    ++Changes;
    if (IsProgress)
      noteProgress();
  }
  void noteProgress() {
    LastProgress = LastHelp = Steps;
    TimeOuts = 0;
  }
  void noteRepeatedPoll() { LastRepeatedPoll = Steps; }
  void blockUntilChange(Lane &L);

  /// Keeps the first such report, until no race has turned up to explain it.
  void holdReport(std::string Text);
  void makeHeldReport() const;

private:
  void show(const Block &B);
  bool wakePollers();
  bool startCluster();
  bool splitWaves();
  bool timeOut();
  void helpBusyWaiters();
  void retire(Cluster &C);

  void (*const Entry)(void **);
  void **const Arguments;
  std::mt19937_64 Random;
  /// The cluster with serial S is number (S * Stride + Offset) % Clusters.
  uint64_t Clusters, Stride = 1, Offset = 0;

  std::list<Cluster> Resident;
  std::vector<Fate> Fates;
  std::deque<Wave *> Queue;
  std::vector<Lane *> Pollers;
  const Block *Shown = nullptr;
  std::optional<std::string> Held;
  uint64_t HeldUntil = UINT64_MAX;
  uint64_t Steps = 0, Changes = 0;
  /// How often waits have timed out since the last progress.
  unsigned TimeOuts = 0;
  /// The steps at which these last happened.
  uint64_t LastProgress = 0, LastRepeatedPoll = 0, LastHelp = 0;
};

inline const GPU &Lane::target() const { return grid().Target; }
inline llvm::MutableArrayRef<Lane> Lane::peers() const { return wave().Lanes; }
inline const Place *Lane::here() const {
  return grid().Module.place(*At, Caller);
}
inline unsigned Wave::firstThread() const {
  return Id * Owner.grid().Target.WaveSize;
}
inline Agent Lane::agent(Role R) const {
  return agentOf(block().Serial, R, wave().firstThread() + Id);
}

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_GRID_H
