//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the simulator keeps in the 128 opaque bytes of a tensor map. The rules
/// are those of cuTensorMapEncodeTiled in cuda.h.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_PROGRAM_TENSORMAP_H
#define TESSERA_SIM_PROGRAM_TENSORMAP_H

#include "Program/Opcode.h"

namespace tessera::sim {

struct TensorMap {
  static constexpr unsigned MaxRank = 5;
  static constexpr uint16_t Encoded = 0x7e45;

  char *Address = nullptr;
  uint16_t Mark = Encoded;
  /// CUTLASS clears a bit here, to get round a fault of the driver's.
  std::array<uint8_t, 6> Unused = {};
  /// The driver's enumerations.
  uint32_t Type = 0, Interleave = 0, Swizzle = 0, Fill = 0;
  uint32_t Rank = 0;
  /// In elements. A size of 2^32 fits because one is taken off.
  std::array<uint32_t, MaxRank> LastIndex = {}, Box = {};
  std::array<uint8_t, MaxRank> Steps = {};
  /// In bytes, from the second dimension on.
  std::array<uint64_t, MaxRank - 1> Strides = {};

  PTXType element() const;
  /// The bytes of a row that the swizzle permutes, or 16 if there is none.
  unsigned swizzleBytes() const { return 16 << Swizzle; }
  /// The first rule that it breaks, or nothing.
  std::string findProblem() const;
};
static_assert(sizeof(TensorMap) <= 128);

/// Where a swizzle of \p Bytes puts the byte at \p Address of shared memory.
/// Its pattern starts at the 128-byte line \p FirstLine.
inline uintptr_t swizzled(uintptr_t Address, unsigned Bytes,
                          unsigned FirstLine = 0) {
  return Address ^ ((Address / 128 - FirstLine) * 16 & (Bytes - 16));
}

} // namespace tessera::sim

#endif // TESSERA_SIM_PROGRAM_TENSORMAP_H
