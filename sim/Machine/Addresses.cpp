//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Maps the device's memory.
///
//===----------------------------------------------------------------------===//

#include "Machine/Addresses.h"
#include "Machine/Report.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Errno.h"
#include <sys/mman.h>

using namespace llvm;

namespace tessera::sim {

static bool mapAt(char *Address, size_t Size) {
  return mmap(Address, Size, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE,
              -1, 0) == Address;
}

bool mapWithShadow(AddressRange Range) {
  if (!mapAt(Range.data(), Range.Size))
    return false;
  if (mapAt(shadowOf(Range.data()), Range.Size))
    return true;
  munmap(Range.data(), Range.Size);
  return false;
}

void mapShadowOf(AddressRange Range) {
  constexpr uintptr_t Step = 1 << 20;
  static DenseSet<uintptr_t> Mapped;
  for (uintptr_t At = alignDown(Range.Begin, Step);
       At < Range.Begin + Range.Size; At += Step)
    if (Mapped.insert(At).second &&
        !mapAt(shadowOf(reinterpret_cast<char *>(At)), Step))
      fail("cannot map the device's memory: " + sys::StrError());
}

} // namespace tessera::sim
