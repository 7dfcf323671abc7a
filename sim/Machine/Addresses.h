//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Where the device's memory lies in the process, and its shadow.
///
/// Device pointers are host pointers. Each kind of memory has a range of its
/// own, which is mapped as it is needed. The ranges avoid those of
/// AddressSanitizer, which host code may use.
///
/// Each byte has a shadow byte, whose set bits are those that nothing has
/// written. Device code carries that through its arithmetic
/// (Translate/Unwritten.cpp); the machine carries it through loads, stores and
/// operations.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_ADDRESSES_H
#define TESSERA_SIM_MACHINE_ADDRESSES_H

#include "Program/Module.h"
#include "llvm/Support/Alignment.h"
#include <cstring>

namespace tessera::sim {

struct AddressRange {
  uintptr_t Begin, Size;

  bool contains(const void *Pointer) const {
    return reinterpret_cast<uintptr_t>(Pointer) - Begin < Size;
  }
  char *data() const { return reinterpret_cast<char *>(Begin); }
};

constexpr uintptr_t Tebibyte = uintptr_t(1) << 40;
/// Allocations that only the device may touch, and those that the host may too.
constexpr AddressRange DeviceRange{32 * Tebibyte, 7 * Tebibyte};
constexpr AddressRange HostVisibleRange{39 * Tebibyte, 7 * Tebibyte};
/// An aperture for each resident cluster, and one for each resident lane.
constexpr AddressRange SharedRange{46 * Tebibyte, Tebibyte};
constexpr AddressRange StackRange{47 * Tebibyte, Tebibyte};

/// Maps zeroed pages at exactly these addresses, and their shadow. Returns
/// false if the process may have no more.
[[nodiscard]] bool mapWithShadow(AddressRange Range);
/// Maps the shadow of memory that the program's executable holds.
void mapShadowOf(AddressRange Range);

/// Fills memory that nothing has written: a NaN in every floating type.
constexpr unsigned char PoisonByte = 0xff;

/// The shadow of such a byte. It is zero where nothing tracks it.
inline unsigned char UnwrittenShadow = 0xff;

inline char *shadowOf(const void *Pointer) {
  return reinterpret_cast<char *>(reinterpret_cast<uintptr_t>(Pointer) ^
                                  ShadowBit);
}

inline bool isAllZero(const char *Bytes, size_t Size) {
  uint64_t Any = 0, Word = 0;
  for (; Size >= sizeof Word; Size -= sizeof Word, Bytes += sizeof Word) {
    std::memcpy(&Word, Bytes, sizeof Word);
    Any |= Word;
  }
  while (Size)
    Any |= Bytes[--Size];
  return !Any;
}

/// Whether any of these bytes depends on something that nothing wrote.
inline bool isUnwritten(const void *Pointer, size_t Size) {
  return !isAllZero(shadowOf(Pointer), Size);
}

inline void markUnwritten(void *Pointer, size_t Size, bool IsUnwritten) {
  std::memset(shadowOf(Pointer), IsUnwritten ? UnwrittenShadow : 0, Size);
}

inline void poison(void *Pointer, size_t Size) {
  std::memset(Pointer, PoisonByte, Size);
  markUnwritten(Pointer, Size, true);
}

inline void copyWithShadow(void *To, const void *From, size_t Size) {
  std::memmove(To, From, Size);
  std::memmove(shadowOf(To), shadowOf(From), Size);
}

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_ADDRESSES_H
