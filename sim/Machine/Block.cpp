//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A resident cluster, its blocks and their shared memory.
///
//===----------------------------------------------------------------------===//

#include "Machine/Block.h"
#include "Machine/Grid.h"
#include "Machine/Report.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessera::sim {

void UnwrittenTrail::note(const Lane &L, function_ref<std::string()> Describe) {
  const Place *At = L.here();
  if (none_of(reverse(Steps), [&](const Step &S) {
        return S.At->At->Info->Line == At->At->Info->Line &&
               &S.By->wave() == &L.wave();
      }))
    Steps.push_back({At, &L, Describe()});
}

std::string UnwrittenTrail::describe(const Lane &L) const {
  SmallVector<const Step *> Shown(make_pointer_range(Steps));
  auto IsElsewhere = [&](const Step *S) { return &S->By->wave() != &L.wave(); };
  if (!all_of(Shown, IsElsewhere))
    erase_if(Shown, IsElsewhere);
  if (Shown.empty())
    return "\n  note: look for a local variable or a fragment that was never "
           "set";
  std::string Text;
  for (const Step *S : ArrayRef(Shown).take_back(6))
    Text += formatv("\n  note: thread ({0:$[,]}) {1}{2}",
                    iterator_range(S->By->Thread), S->What,
                    L.grid().Module.describe(S->At));
  return Text;
}

/// Lays out the kernel's shared memory in the window at \p Begin. What the GPU
/// does not need of the window is left between the variables, so that an
/// overrun hits no neighbour.
static std::vector<Allocation> layOutShared(const Grid &G, uintptr_t Begin) {
  // NVIDIA's descriptors keep 18 bits of an address.
  size_t Window = G.Target.IsAMD ? 512 << 10 : 256 << 10;
  constexpr size_t Reserved = 1024, MinAlignment = 128;
  size_t Count = G.Info.Shared.size() + 1;
  size_t Needed =
      G.Info.StaticSharedBytes + G.Shape.DynamicShared + (Count + 2) * Reserved;
  size_t Gap = Window > Needed ? (Window - Needed) / (Count + 1) : 0;

  std::vector<Allocation> Shared;
  uintptr_t Next = Begin + Reserved;
  auto Add = [&](Extent Bytes, StringRef Name) {
    // On a GPU, tiles of whole swizzle patterns follow each other with no gap.
    size_t Least = Bytes.Size % Reserved ? MinAlignment : Reserved;
    Next = alignTo(Next + Gap, std::max<size_t>(Bytes.Alignment, Least));
    Shared.push_back({{Next, Bytes.Size}, Space::Shared, Name});
    poison(Shared.back().Bytes.data(), Bytes.Size);
    Next += Bytes.Size;
  };
  for (unsigned I : G.Info.Shared)
    Add(G.Module.Info.Shared[I].Bytes, G.Module.Info.Shared[I].Name);
  Add({G.Shape.DynamicShared, Reserved}, "extern");
  Next = Begin + (1 << 20);
  Add({Reserved, Reserved}, "reserved");
  return Shared;
}

Block::Block(Cluster &Owner, uint32_t Serial, unsigned Rank)
    : Owner(Owner), Serial(Serial), Rank(Rank), Index(grid().indexOf(Serial)),
      Lanes(volume(grid().Shape.BlockSize)),
      Shared(layOutShared(grid(), Owner.Aperture.Begin + (Rank << RankShift))) {
  unsigned WaveSize = grid().Target.WaveSize;
  for (size_t First = 0; First < Lanes.size(); First += WaveSize)
    Waves.emplace_back(
        *this, Waves.size(),
        MutableArrayRef(Lanes).drop_front(First).take_front(WaveSize));
}

Allocation *Block::findShared(const void *Pointer, size_t Size) {
  auto It = partition_point(
      Shared, [&](const Allocation &A) { return A.Bytes.data() <= Pointer; });
  return It != Shared.begin() && (--It)->contains(Pointer, Size) ? &*It
                                                                 : nullptr;
}

Barrier &Block::barrier(unsigned Number) {
  auto It = Barriers.find(Number);
  if (It == Barriers.end())
    It = Barriers
             .try_emplace(Number, "barrier " + std::to_string(Number),
                          to_vector(make_pointer_range(Waves)))
             .first;
  return It->second;
}

void Block::noteWaveExit() {
  ++Exited;
  for (Barrier &B : make_second_range(Barriers))
    B.reconsider();
  Owner.noteWaveExit();
  if (hasExited())
    for (auto &State : make_second_range(States))
      State->finish(*this);
}

/// For each aperture that has been used: whether it is now, and how many of its
/// windows are mapped.
static std::vector<std::pair<bool, unsigned>> Apertures;

static AddressRange takeAperture(unsigned Windows) {
  size_t Number =
      find_if(Apertures, [](auto A) { return !A.first; }) - Apertures.begin();
  Apertures.resize(std::max(Apertures.size(), Number + 1));
  auto &[IsTaken, Mapped] = Apertures[Number];
  IsTaken = true;
  uintptr_t Begin = SharedRange.Begin + Number * SharedAperture;
  // Each variable may need some bytes for its alignment.
  constexpr size_t MappedBytes = 2 << 20;
  for (; Mapped < Windows; ++Mapped)
    if (!mapWithShadow({Begin + (Mapped << Block::RankShift), MappedBytes}))
      fail("cannot map the blocks' shared memory: " + sys::StrError());
  return {Begin, SharedAperture};
}

Cluster::Cluster(Grid &Owner, uint32_t Serial)
    : Owner(Owner), Aperture(takeAperture(Owner.Shape.clusterBlocks())) {
  unsigned Size = Owner.Shape.clusterBlocks();
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    Blocks.emplace_back(*this, Serial * Size + Rank, Rank);
}

Cluster::~Cluster() {
  Apertures[(Aperture.Begin - SharedRange.Begin) / SharedAperture].first =
      false;
}

Barrier &Cluster::barrier() {
  if (!AllWaves) {
    SmallVector<Wave *> Waves;
    for (Block &B : Blocks)
      append_range(Waves, make_pointer_range(B.Waves));
    AllWaves.emplace("the cluster's barrier", Waves);
  }
  return *AllWaves;
}

bool Cluster::hasExited() const {
  return all_of(Blocks, [](const Block &B) { return B.hasExited(); });
}

void Cluster::noteWaveExit() {
  if (AllWaves)
    AllWaves->reconsider();
}

} // namespace tessera::sim
