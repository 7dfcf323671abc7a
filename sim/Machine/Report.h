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

#ifndef TESSERA_SIM_MACHINE_REPORT_H
#define TESSERA_SIM_MACHINE_REPORT_H

#include "llvm/ADT/Twine.h"

namespace tessera::sim {

/// The exit status after any report of the simulator's own.
constexpr int FailureStatus = 70;

/// Prints an error, after what the program has printed.
void printError(const llvm::Twine &Message);
void warn(const llvm::Twine &Message);

/// Prints an error, stops a debugger if there is one, and exits.
[[noreturn]] void fail(const llvm::Twine &Message);

bool isBeingDebugged();

/// Makes the next breakpoint instruction end the process as fail() does, unless
/// a debugger takes it.
void exitAtBreakpoint();

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_REPORT_H
