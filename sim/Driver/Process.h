//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs Clang, and then the program. What they write stays in memory, so that
/// nothing is left behind however the simulator ends.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_DRIVER_PROCESS_H
#define TESSERA_SIM_DRIVER_PROCESS_H

#include "Driver/Options.h"
#include "llvm/Support/Program.h"

namespace tessera::sim {

/// A file that no directory holds.
class MemoryFile {
public:
  explicit MemoryFile(llvm::StringRef Contents = "");
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile();

  /// A name under which other processes can open it.
  std::string path() const;

  const int Descriptor;
};

class Job {
public:
  /// Starts \p Command. Its diagnostics go to the terminal if \p Log is null.
  Job(const Arguments &Command, const MemoryFile *Output,
      const MemoryFile *Log = nullptr);
  bool succeeds() const;

private:
  llvm::sys::ProcessInfo Process;
};

/// Replaces this process by \p Program.
[[noreturn]] void becomeProgram(const MemoryFile &Program, char *const *Argv);

} // namespace tessera::sim

#endif // TESSERA_SIM_DRIVER_PROCESS_H
