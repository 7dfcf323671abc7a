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

#ifndef TESSERA_SIM_PROGRAM_GPU_H
#define TESSERA_SIM_PROGRAM_GPU_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace tessera::sim {

constexpr unsigned MaxBlockThreads = 1024;

struct GPU {
  /// Recognises names such as "sm_90a", "gfx1100" and "gfx90a:xnack-".
  static std::optional<GPU> parse(llvm::StringRef Arch);

  std::string Name;
  bool IsAMD = false;
  /// Decimal for NVIDIA (sm_80 is 80), hexadecimal for AMD (gfx90a is 0x90a).
  unsigned Version = 0;
  unsigned WaveSize = 32;

  /// The compute capability's first number, or AMD's graphics IP generation.
  unsigned major() const { return IsAMD ? Version >> 8 : Version / 10; }
  unsigned minor() const { return IsAMD ? Version >> 4 & 15 : Version % 10; }
  /// Whether code may use what only this architecture has, as with "sm_90a".
  bool isSpecific() const { return !IsAMD && Name.back() == 'a'; }
  bool hasAsyncCopy() const { return !IsAMD && Version >= 80; }
  /// TMA, and clusters with it.
  bool hasBulkCopy() const { return !IsAMD && Version >= 90; }

  /// tcgen05.
  bool hasTensorMemory() const {
    return isSpecific() && Version >= 100 && Version < 120;
  }

  /// The bytes of shared memory that a block gets without asking for more.
  unsigned defaultSharedBytes() const;
  /// The most that it can ask for.
  unsigned maxSharedBytes() const;
  /// The most that a kernel's variables can take.
  unsigned maxStaticSharedBytes() const;
  /// The most that a kernel's parameters can take.
  uint64_t maxParameterBytes() const;
  /// The most that a file's __constant__ variables can take.
  uint64_t maxConstantBytes() const;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_PROGRAM_GPU_H
