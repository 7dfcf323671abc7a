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
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"
#include <cstdio>
#include <cstdlib>

using namespace llvm;

namespace tessera::sim {

void fail(const Twine &Message) {
  std::fflush(nullptr);
  WithColor::error(errs(), "tessera-sim") << Message << '\n';
  sys::RunInterruptHandlers(); // Removes temporary files.
  std::_Exit(FailureStatus);
}

void warn(const Twine &Message) {
  std::fflush(nullptr);
  WithColor::warning(errs(), "tessera-sim") << Message << '\n';
}

} // namespace tessera::sim
