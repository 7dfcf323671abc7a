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

/// Prints an error, after what the program has printed, and exits.
[[noreturn]] void fail(const llvm::Twine &Message);

void warn(const llvm::Twine &Message);

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_REPORT_H
