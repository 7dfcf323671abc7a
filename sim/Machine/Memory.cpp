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

#include "Machine/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <sys/mman.h>

using namespace llvm;

namespace tessera::sim {

/// Unused bytes between allocations, so that an overrun hits no neighbour. It
/// is a multiple of any page size.
constexpr size_t RedZone = 64 << 10;

/// Fills host-visible memory, in which whatever differs from it has been
/// written. It is a NaN in every floating type, but none that a program makes.
constexpr uint64_t Untouched = 0xfff5ffa7fff3ffb1;

/// Each quarantined range takes two of the process's 65,530 mappings.
constexpr size_t MaxQuarantined = 1024;

static bool isHostVisible(Origin From) {
  return From == Origin::Managed || From == Origin::Pinned;
}

uintptr_t Allocation::distanceTo(const void *Pointer) const {
  auto Address = reinterpret_cast<uintptr_t>(Pointer);
  return Address < Bytes.Begin     ? Bytes.Begin - Address
         : Bytes.contains(Pointer) ? 0
                                   : Address - Bytes.Begin - Bytes.Size + 1;
}

std::string Allocation::describe(const void *Pointer) const {
  ptrdiff_t Offset = static_cast<const char *>(Pointer) - Bytes.data();
  if (Where == Space::Private)
    return formatv("offset {0} of a {1}-byte local variable", Offset,
                   Bytes.Size);
  return formatv("offset {0} of the {1}-byte {2} {3}", Offset, Bytes.Size,
                 Where == Space::Shared     ? "shared"
                 : Where == Space::Constant ? "constant"
                                            : "global",
                 Name.empty() ? "allocation" : "variable '" + Name.str() + "'");
}

void *Memory::allocate(size_t Size, Origin From) {
  Arena &In = isHostVisible(From) ? HostVisible : OnDevice;
  if (Size > available())
    return nullptr;
  size_t Offset = In.Used + RedZone, End = alignTo(Offset + Size, RedZone);
  if (End > In.Mapped) {
    size_t Mapped = alignTo(End, 16 << 20);
    AddressRange More{In.Range.Begin + In.Mapped, Mapped - In.Mapped};
    if (Mapped > In.Range.Size || !mapWithShadow(More))
      return nullptr;
    In.Mapped = Mapped;
    protect(More, Visitors);
  }
  In.Used = End;
  Used += Size;

  AddressRange Bytes{In.Range.Begin + Offset, Size};
  add({Bytes, Space::Global, "", From,
       std::vector<uint32_t>(divideCeil(Size, ChunkSize))});
  if (isHostVisible(From))
    std::fill_n(reinterpret_cast<uint64_t *>(Bytes.data()),
                divideCeil(Size, sizeof Untouched), Untouched);
  return Bytes.data();
}

/// Gives back the pages, and the tables that mapped them.
static void discard(char *Begin, size_t Size, bool IsOpen) {
  mmap(Begin, Size, IsOpen ? PROT_READ | PROT_WRITE : PROT_NONE,
       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

void Memory::release(const Allocation &A) {
  AddressRange Pages{A.Bytes.Begin, alignTo(A.Bytes.Size, RedZone)};
  discard(Pages.data(), Pages.Size, Visitors && !isHostVisible(A.From));
  discard(shadowOf(Pages.data()), Pages.Size, true);
  if (isHostVisible(A.From))
    Quarantine.push_back(Pages);
  if (Quarantine.size() > MaxQuarantined) {
    discard(Quarantine.front().data(), Quarantine.front().Size, true);
    Quarantine.pop_front();
  }
  Used -= A.Bytes.Size;
  remove(Pages.Begin);
}

void Memory::releaseAll() {
  for (const Allocation &A : make_early_inc_range(make_second_range(Live)))
    if (A.From != Origin::Variable)
      release(A);
}

void Memory::remove(uintptr_t Begin) {
  Live.erase(Begin);
  Cache = {};
}

Allocation *Memory::search(const void *Pointer, size_t Size) {
  auto It = Live.upper_bound(reinterpret_cast<uintptr_t>(Pointer));
  if (It == Live.begin() || !(--It)->second.contains(Pointer, Size))
    return nullptr;
  return &It->second;
}

Allocation *Memory::startingAt(const void *Pointer) {
  Allocation *A = find(Pointer, 0);
  return A && A->Bytes.data() == Pointer ? A : nullptr;
}

std::string Memory::describe(const void *Pointer) const {
  const Allocation *Nearest = nullptr;
  for (const Allocation &A : make_second_range(Live))
    if (A.distanceTo(Pointer) <
        (Nearest ? Nearest->distanceTo(Pointer) : RedZone / 2))
      Nearest = &A;
  if (Nearest)
    return Nearest->describe(Pointer);
  return formatv("address {0}, which is not device memory or was freed",
                 Pointer);
}

void Memory::prepareChunk(Allocation &A, size_t Chunk) {
  constexpr uint32_t Never = 0, ForGood = UINT32_MAX;
  char *Begin = A.Bytes.data() + Chunk * ChunkSize;
  size_t Size = std::min(ChunkSize, A.Bytes.Size - Chunk * ChunkSize);
  uint32_t &Prepared = A.Prepared[Chunk];
  if (!isHostVisible(A.From)) {
    poison(Begin, Size);
    Prepared = ForGood;
    return;
  }
  size_t Words = divideCeil(Size, sizeof Untouched);
  if (Prepared == Never)
    markUnwritten(Begin, Words * sizeof Untouched, true);
  const auto *Values = reinterpret_cast<const uint64_t *>(Begin);
  auto *Shadows = reinterpret_cast<uint64_t *>(shadowOf(Begin));
  for (size_t I = 0; I < Words; ++I)
    Shadows[I] = Values[I] == Untouched ? Shadows[I] : 0;
  Prepared = isUnwritten(Begin, Size) ? Visits : ForGood;
}

void Memory::protect(AddressRange Range, bool IsOpen) const {
  uintptr_t Begin =
      std::max<uintptr_t>(alignDown(Range.Begin, RedZone), DeviceRange.Begin);
  uintptr_t End =
      std::min<uintptr_t>(alignTo(Range.Begin + Range.Size, RedZone),
                          DeviceRange.Begin + OnDevice.Mapped);
  if (Begin < End)
    mprotect(reinterpret_cast<void *>(Begin), End - Begin,
             IsOpen ? PROT_READ | PROT_WRITE : PROT_NONE);
}

Memory::Visit::Visit(Memory &Mem, AddressRange Range) : Mem(Mem), Range(Range) {
  ++Mem.Visits;
  ++Mem.Visitors;
  Mem.protect(Range, true);
}

Memory::Visit::~Visit() {
  --Mem.Visitors;
  Mem.protect(Range, false);
}

} // namespace tessera::sim
