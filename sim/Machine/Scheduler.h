//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a kernel's threads, a lane to a fiber.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_SCHEDULER_H
#define TESSERA_SIM_MACHINE_SCHEDULER_H

#include "Machine/Lane.h"

namespace tessera::sim {

constexpr unsigned MaxBlockThreads = 1024;

/// Runs every block of \p L to its end, one after another.
void runKernel(Launch &L);

/// The functions that translated code calls. They act on the running lane.
namespace hooks {

/// Waits for the lanes that S's operation needs, and runs it.
void execute(const Site *S, char *Frame);

/// Checks a load or a store.
void access(const Site *S, const void *Pointer, size_t Size, unsigned Alignment,
            Space Where, unsigned Writes);

/// Checks a load or a store that must lie within one local variable.
void accessLocal(const Site *S, uintptr_t Address, size_t Size,
                 uintptr_t Variable, size_t VariableSize);

/// Lets other lanes run, since this one may be polling for them.
void yield();

/// Bracket a call to a function in which lanes may wait for each other.
void enter(const Site *Call);
void leave();

} // namespace hooks
} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_SCHEDULER_H
