//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device's memory: which bytes a kernel may touch, and what they are.
///
/// Device pointers are host pointers. AMD's shared and private pointers have 32
/// bits, and CUDA code narrows shared pointers to 32 bits too, so shared memory
/// and the lanes' stacks lie at fixed addresses below 4 GiB.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_MEMORY_H
#define TESSERA_SIM_MACHINE_MEMORY_H

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

namespace tessera::sim {

/// The address spaces of LLVM IR, on which NVPTX and AMDGPU agree.
enum class Space : unsigned {
  Generic = 0,
  Global = 1,
  Shared = 3,
  Constant = 4,
  Private = 5
};

/// Fills memory that nothing has written: a NaN in every floating type.
constexpr unsigned char PoisonByte = 0xff;

/// Unused bytes between allocations, so that an overrun hits no neighbour.
constexpr size_t RedZone = 64 << 10;

constexpr uintptr_t SharedBase = 0x08000000;
constexpr size_t SharedArenaSize = 0x10000000;
constexpr uintptr_t DynamicSharedBase = SharedBase + RedZone;
constexpr uintptr_t StaticSharedBase = SharedBase + (1 << 20);
constexpr uintptr_t StackBase = SharedBase + SharedArenaSize;

/// Maps zeroed pages at exactly \p Address.
void mapFixed(uintptr_t Address, size_t Size);

struct Allocation {
  uintptr_t Begin = 0;
  size_t Size = 0;
  Space Where = Space::Global;
  /// The variable's name. Empty for memory from allocate().
  std::string Name;

  bool contains(uintptr_t Address, size_t Bytes) const {
    return Bytes <= Size && Address - Begin <= Size - Bytes;
  }
  char *data() const { return reinterpret_cast<char *>(Begin); }
};

class Memory {
public:
  static constexpr size_t Capacity = size_t(8) << 30;

  /// Returns poisoned global memory, or null if there is not enough.
  void *allocate(size_t Size);
  /// Returns false unless \p Pointer is a live result of allocate().
  bool release(void *Pointer);
  size_t available() const { return Capacity - Used; }

  /// Makes memory that something else owns accessible, until remove().
  void add(const Allocation &A) { Live[A.Begin] = A; }
  void remove(const Allocation &A) { Live.erase(A.Begin); }

  /// The allocation that holds all of the bytes, or null.
  const Allocation *find(const void *Pointer, size_t Size) const;
  /// Says where \p Pointer lies relative to the nearest allocation.
  std::string describe(const void *Pointer) const;

private:
  std::map<uintptr_t, Allocation> Live;
  size_t Used = 0;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_MEMORY_H
