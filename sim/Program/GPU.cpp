//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The properties and limits of the simulated GPU.
///
//===----------------------------------------------------------------------===//

#include "Program/GPU.h"

using namespace llvm;

namespace tessera::sim {

std::optional<GPU> GPU::parse(StringRef Arch) {
  GPU G;
  G.Name = Arch;
  if (Arch.consume_front("sm_")) {
    if (Arch.rtrim("af").getAsInteger(10, G.Version))
      return std::nullopt;
    return G;
  }
  if (!Arch.consume_front("gfx") ||
      Arch.split(':').first.getAsInteger(16, G.Version))
    return std::nullopt;
  G.IsAMD = true;
  G.WaveSize = G.Version < 0x1000 ? 64 : 32;
  return G;
}

unsigned GPU::defaultSharedBytes() const {
  return IsAMD ? maxSharedBytes() : 48 << 10;
}

unsigned GPU::maxSharedBytes() const {
  if (IsAMD)
    return (Version >> 4 == 0x125 ? 320 : Version == 0x950 ? 160 : 64) << 10;
  if (Version < 70)
    return 48 << 10;
  if (Version < 80)
    return (Version == 75 ? 64 : 96) << 10;
  if (Version == 80 || Version == 87)
    return 163 << 10;
  return (Version >= 90 && Version < 120 ? 227 : 99) << 10;
}

unsigned GPU::maxStaticSharedBytes() const {
  return isSpecific() ? maxSharedBytes() : defaultSharedBytes();
}

uint64_t GPU::maxParameterBytes() const {
  return IsAMD ? UINT32_MAX : Version < 70 ? 4096 : 32764;
}

uint64_t GPU::maxConstantBytes() const { return IsAMD ? UINT32_MAX : 64 << 10; }

} // namespace tessera::sim
