//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The simulated device: its memory, and the program's kernels and variables.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_RUNTIME_DEVICE_H
#define TESSERA_SIM_RUNTIME_DEVICE_H

#include "Machine/Code.h"
#include "Machine/Memory.h"
#include "include/tessera_sim/abi.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"
#include <mutex>

namespace tessera::sim {

class Device {
public:
  /// It is never destroyed, since the program's destructors may still use it.
  static Device &get();

  void addModule(const ModuleTables &Tables);
  /// The module that host code knows as \p Id.
  Code *moduleNamed(llvm::StringRef Id);
  /// Notes the host's stand-in for a kernel or variable of \p Module.
  void addSymbol(Code &Module, const void *Host, llvm::StringRef Name);
  /// The variable that \p Module calls \p Name, or null.
  static char *variableNamed(const Code &Module, llvm::StringRef Name);
  void setFirstValue(char *Variable, llvm::StringRef Value);
  /// Frees all memory, and gives the variables their first values again.
  void reset();

  GPU Target;
  Memory Mem;
  /// By the address of the host's stand-in.
  std::map<const void *, Kernel> Kernels;
  llvm::DenseMap<const void *, char *> Variables;

  struct Event {
    bool IsTimed;
    std::optional<double> Time;
  };
  /// By their handles, none of which is used twice.
  std::map<const void *, Event> Events;
  llvm::DenseSet<const void *> Streams;
  void *newHandle() { return reinterpret_cast<void *>(LastHandle += 16); }

private:
  friend class LockedDevice;

  std::mutex Lock;
  std::deque<Code> Modules;
  /// For each variable, its first value without the zeros at its end.
  std::map<char *, std::string> FirstValues;
  uintptr_t LastHandle = 0;
};

/// The device, for the length of one call of the API.
class LockedDevice {
public:
  Device *operator->() const { return &Device::get(); }

private:
  std::scoped_lock<std::mutex> Guard{Device::get().Lock};
};

/// Fails a call as the SDKs do, and also says why.
tessera_sim::Status reject(tessera_sim::Status S, const llvm::Twine &Reason);

} // namespace tessera::sim

#endif // TESSERA_SIM_RUNTIME_DEVICE_H
