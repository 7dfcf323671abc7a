//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device's memory: which bytes a kernel may touch, and what they are.
///
//===----------------------------------------------------------------------===//

#include "Machine/Memory.h"
#include "Machine/Report.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>
#include <sys/mman.h>

using namespace llvm;

namespace tessera::sim {

void mapFixed(uintptr_t Address, size_t Size) {
  if (mmap(reinterpret_cast<void *>(Address), Size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE,
           -1, 0) == MAP_FAILED)
    fail("cannot map the device's memory: " + sys::StrError());
}

void *Memory::allocate(size_t Size) {
  if (Size > available())
    return nullptr;
  void *Pages = mmap(nullptr, Size + 2 * RedZone, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Pages == MAP_FAILED)
    return nullptr;
  Allocation A{reinterpret_cast<uintptr_t>(Pages) + RedZone, Size,
               Space::Global, ""};
  add(A);
  Used += Size;
  return std::memset(A.data(), PoisonByte, Size);
}

bool Memory::release(void *Pointer) {
  auto It = Live.find(reinterpret_cast<uintptr_t>(Pointer));
  if (It == Live.end() || !It->second.Name.empty())
    return false;
  // The addresses stay reserved, so that a dangling pointer never becomes
  // valid again.
  size_t Size = It->second.Size;
  mmap(It->second.data() - RedZone, Size + 2 * RedZone, PROT_NONE,
       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  Used -= Size;
  Live.erase(It);
  return true;
}

const Allocation *Memory::find(const void *Pointer, size_t Size) const {
  auto Address = reinterpret_cast<uintptr_t>(Pointer);
  auto It = Live.upper_bound(Address);
  if (It == Live.begin() || !(--It)->second.contains(Address, Size))
    return nullptr;
  return &It->second;
}

std::string Memory::describe(const void *Pointer) const {
  auto Address = reinterpret_cast<uintptr_t>(Pointer);
  auto It = Live.upper_bound(Address + RedZone / 2);
  if (It == Live.begin() ||
      (--It, Address > It->first + It->second.Size + RedZone / 2))
    return formatv("address {0}, which is not device memory or was freed",
                   Pointer);
  const Allocation &A = It->second;
  return formatv("offset {0} of the {1}-byte {2} {3}",
                 static_cast<intptr_t>(Address - A.Begin), A.Size,
                 A.Where == Space::Shared     ? "shared"
                 : A.Where == Space::Constant ? "constant"
                                              : "global",
                 A.Name.empty() ? "allocation" : "variable '" + A.Name + "'");
}

} // namespace tessera::sim
