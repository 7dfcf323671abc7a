//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How the simulator gives up.
///
//===----------------------------------------------------------------------===//

#include "Machine/Report.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <cstdio>
#include <cstdlib>

using namespace llvm;

namespace tessera::sim {

void printError(const Twine &Message) {
  std::fflush(nullptr);
  WithColor::error(errs(), "tessera-sim") << Message << '\n';
}

void warn(const Twine &Message) {
  std::fflush(nullptr);
  WithColor::warning(errs(), "tessera-sim") << Message << '\n';
}

void fail(const Twine &Message) {
  printError(Message);
  if (isBeingDebugged()) {
    exitAtBreakpoint();
    std::raise(SIGTRAP);
  }
  std::_Exit(FailureStatus);
}

bool isBeingDebugged() {
  auto Status = MemoryBuffer::getFileAsStream("/proc/self/status");
  return Status && !(*Status)->getBuffer().contains("TracerPid:\t0\n");
}

void exitAtBreakpoint() {
  std::signal(SIGTRAP, [](int) { std::_Exit(FailureStatus); });
}

} // namespace tessera::sim
