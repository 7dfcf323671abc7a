//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device's global memory: which bytes a kernel may touch, and what they
/// are.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_MEMORY_H
#define TESSERA_SIM_MACHINE_MEMORY_H

#include "Machine/Addresses.h"
#include <deque>
#include <map>

namespace tessera::sim {

/// Who made an allocation, which says who may touch and free it.
enum class Origin { Variable, Device, DeviceHeap, Managed, Pinned };

struct Allocation {
  AddressRange Bytes = {};
  Space Where = Space::Global;
  /// A variable's name.
  llvm::StringRef Name = {};
  Origin From = Origin::Variable;
  /// For each chunk, when Memory::prepare() last saw it.
  std::vector<uint32_t> Prepared = {};

  bool contains(const void *Pointer, size_t Size) const {
    return Size <= Bytes.Size &&
           reinterpret_cast<uintptr_t>(Pointer) - Bytes.Begin <=
               Bytes.Size - Size;
  }
  /// How far \p Pointer lies outside.
  uintptr_t distanceTo(const void *Pointer) const;
  /// Says where \p Pointer lies relative to this allocation.
  std::string describe(const void *Pointer) const;
};

class Memory {
public:
  static constexpr size_t Capacity = size_t(8) << 30;

  /// Returns unwritten memory, or null if there is not enough.
  void *allocate(size_t Size, Origin From);
  void release(const Allocation &A);
  /// Releases all that allocate() gave.
  void releaseAll();
  size_t available() const { return Capacity - Used; }

  /// Makes memory that something else owns accessible, until remove().
  void add(const Allocation &A) { Live[A.Bytes.Begin] = A; }
  void remove(uintptr_t Begin);

  /// The allocation that holds all of the bytes, or null.
  Allocation *find(const void *Pointer, size_t Size) {
    Allocation *&Recent =
        Cache[reinterpret_cast<uintptr_t>(Pointer) / ChunkSize % Cache.size()];
    if (!Recent || !Recent->contains(Pointer, Size))
      Recent = search(Pointer, Size);
    return Recent;
  }
  /// The allocation that starts at \p Pointer, or null.
  Allocation *startingAt(const void *Pointer);
  /// Says where \p Pointer lies relative to the nearest allocation.
  std::string describe(const void *Pointer) const;

  /// Brings these bytes of \p A and their shadow up to date. It must precede
  /// each access: memory is poisoned only when it is first touched, and the
  /// host's own stores leave the shadow as it was.
  void prepare(Allocation &A, const void *Pointer, size_t Size) {
    if (A.Prepared.empty())
      return;
    size_t Offset = static_cast<const char *>(Pointer) - A.Bytes.data();
    for (size_t C = Offset / ChunkSize; C * ChunkSize < Offset + Size; ++C)
      if (A.Prepared[C] < Visits)
        prepareChunk(A, C);
  }

  /// While one of these lives, the simulator can touch \p Range. At other times
  /// host code that touches the device's memory faults, as on a real machine.
  class Visit {
  public:
    Visit(Memory &Mem, AddressRange Range);
    Visit(const Visit &) = delete;
    ~Visit();

  private:
    Memory &Mem;
    AddressRange Range;
  };

private:
  static constexpr size_t ChunkSize = 64 << 10;

  /// Addresses are never used twice, so a dangling pointer stays invalid.
  struct Arena {
    AddressRange Range;
    size_t Used = 0, Mapped = 0;
  };

  Allocation *search(const void *Pointer, size_t Size);
  void prepareChunk(Allocation &A, size_t Chunk);
  void protect(AddressRange Range, bool IsOpen) const;

  std::map<uintptr_t, Allocation> Live;
  std::array<Allocation *, 64> Cache = {};
  Arena OnDevice{DeviceRange}, HostVisible{HostVisibleRange};
  /// The host-visible memory that was freed last, and faults.
  std::deque<AddressRange> Quarantine;
  size_t Used = 0;
  uint32_t Visits = 1;
  unsigned Visitors = 0;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_MEMORY_H
