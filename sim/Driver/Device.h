//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The simulated device: its memory, and the program's kernels and variables,
/// compiled for the host.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_DRIVER_DEVICE_H
#define TESSERA_SIM_DRIVER_DEVICE_H

#include "Translate/Translate.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <mutex>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace tessera::sim {

class Device {
public:
  /// Creates the one device, from a file of lowered IR. It is never destroyed,
  /// since the program's destructors may still use it.
  static void create(const GPU &Target, llvm::StringRef Bitcode);
  static Device &get() { return *Instance; }

  /// Looks up what device code calls \p Name. Returns null if there is none.
  Kernel *kernelNamed(llvm::StringRef Name);
  const Allocation *variableNamed(llvm::StringRef Name) const;

  const GPU Target;
  Memory Mem;
  /// Held during each call of the runtime API.
  std::mutex Lock;
  /// The device's name for each kernel and variable, by its host address.
  llvm::DenseMap<const void *, llvm::StringRef> Names;

private:
  Device(GPU Target, llvm::StringRef Bitcode);

  static inline Device *Instance = nullptr;
  ModuleContents Contents;
  std::unique_ptr<llvm::orc::LLJIT> JIT;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_DRIVER_DEVICE_H
