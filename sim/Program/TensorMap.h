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

/// Permutes the units of each Width bytes of shared memory.
struct Swizzle {
  unsigned Width, Unit;
  /// The 128-byte line at which its pattern starts.
  unsigned FirstLine = 0;

  uintptr_t place(uintptr_t Address) const {
    return Address ^ ((Address / 128 - FirstLine) * Unit & (Width - Unit));
  }
};

struct TensorMap {
  static constexpr unsigned MaxRank = 5;
  static constexpr uint16_t Encoded = 0x7e45;

  char *Address = nullptr;
  uint16_t Mark = Encoded;
  /// CUTLASS clears a bit here, to get round a fault of the driver's.
  std::array<uint8_t, 6> Unused = {};
  /// The driver's enumerations.
  uint32_t Type = 0, Interleave = 0, SwizzleMode = 0, Fill = 0;
  uint32_t Rank = 0;
  /// In elements. A size of 2^32 fits because one is taken off.
  std::array<uint32_t, MaxRank> LastIndex = {}, Box = {};
  std::array<uint8_t, MaxRank> Steps = {};
  /// In bytes, from the second dimension on.
  std::array<uint64_t, MaxRank - 1> Strides = {};

  PTXType element() const;
  Swizzle swizzle() const {
    return SwizzleMode < 4 ? Swizzle{16U << SwizzleMode, 16} : Swizzle{128, 32};
  }
  /// The bytes of the tensor in each 16 of a tile. The rest is padding.
  unsigned chunkBytes() const;
  /// The bytes of a row of the box, in a tile.
  unsigned rowBytes() const {
    return Box[0] * element().Bits * 2 / chunkBytes();
  }
  /// The first rule that it breaks, or nothing.
  std::string findProblem() const;
};
static_assert(sizeof(TensorMap) <= 128);

} // namespace tessera::sim

#endif // TESSERA_SIM_PROGRAM_TENSORMAP_H
