//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A resident cluster, its blocks and their shared memory.
///
/// A cluster has one aperture of shared addresses. As on a GPU, a block's rank
/// in its cluster is at bit 24 of them, and its variables lie close together
/// below.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_BLOCK_H
#define TESSERA_SIM_MACHINE_BLOCK_H

#include "Machine/Barrier.h"
#include "Machine/Wave.h"
#include <deque>
#include <map>

namespace tessera::sim {

class Cluster;

/// Where a block has met data that nothing wrote. That is a mistake only if a
/// result depends on it, and then these places explain the report.
class UnwrittenTrail {
public:
  /// \p Describe says what the lane does, in words that follow "thread 3 ".
  void note(const Lane &L, llvm::function_ref<std::string()> Describe);
  std::string describe(const Lane &L) const;

private:
  struct Step {
    const Place *At;
    const Lane *By;
    std::string What;
  };
  std::vector<Step> Steps;
};

/// State that an instruction's model keeps for each block.
struct BlockState {
  virtual ~BlockState() = default;
  /// Reports what can be judged only when all lanes have exited.
  virtual void finish(Block &) {}
};

class Block {
public:
  static constexpr unsigned RankShift = 24;

  Block(Cluster &Owner, uint32_t Serial, unsigned Rank);
  Block(const Block &) = delete;

  Cluster &Owner;
  /// Blocks are numbered in the order in which they start.
  const uint32_t Serial;
  const unsigned Rank;
  const Dim3 Index;
  Grid &grid() const;

  std::vector<Lane> Lanes;
  std::deque<Wave> Waves;
  /// The kernel's variables, its dynamic shared memory, and what the system
  /// keeps.
  std::vector<Allocation> Shared;
  UnwrittenTrail Unwritten;

  /// Where its shared addresses start.
  char *window() const;
  /// Its own place for what \p Pointer leads to in any block of the cluster.
  char *counterpartOf(const void *Pointer) const {
    return window() + reinterpret_cast<uintptr_t>(Pointer) % (1 << RankShift);
  }
  Allocation *findShared(const void *Pointer, size_t Size);
  Barrier &barrier(unsigned Number);
  bool hasExited() const { return Exited == Waves.size(); }
  void noteWaveExit();

  /// The block's one object of type \p T.
  template <typename T> T &state() {
    static char Key;
    std::unique_ptr<BlockState> &State = States[&Key];
    if (!State)
      State = std::make_unique<T>();
    return static_cast<T &>(*State);
  }

private:
  std::map<unsigned, Barrier> Barriers;
  llvm::SmallDenseMap<const char *, std::unique_ptr<BlockState>> States;
  unsigned Exited = 0;
};

class Cluster {
public:
  Cluster(Grid &Owner, uint32_t Serial);
  Cluster(const Cluster &) = delete;
  ~Cluster();

  Grid &Owner;
  const AddressRange Aperture;
  std::deque<Block> Blocks;
  History SharedHistory;
  /// Whether any of its threads has released anything to the whole grid.
  bool HasPublished = false;

  /// The block in whose window \p Pointer lies, or null.
  Block *blockAt(const void *Pointer) {
    uintptr_t Rank = (reinterpret_cast<uintptr_t>(Pointer) - Aperture.Begin) >>
                     Block::RankShift;
    return Rank < Blocks.size() ? &Blocks[Rank] : nullptr;
  }
  Barrier &barrier();
  bool hasExited() const;
  void noteWaveExit();

private:
  std::optional<Barrier> AllWaves;
};

inline Grid &Block::grid() const { return Owner.Owner; }
inline char *Block::window() const {
  return Owner.Aperture.data() + (Rank << RankShift);
}

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_BLOCK_H
