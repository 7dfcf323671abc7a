//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns the faults that concern the device into reports.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_RUNTIME_FAULTS_H
#define TESSERA_SIM_RUNTIME_FAULTS_H

#include "Machine/Memory.h"
#include <csignal>

namespace tessera::sim {

/// From now on, reports host code that touches the device's memory, and device
/// code that overflows its stack. Other faults are left to whoever had them.
void handleFaults(const Memory &Mem);

/// While it lives, this thread can handle the overflow of a lane's stack.
class SignalStack {
public:
  SignalStack();
  SignalStack(const SignalStack &) = delete;
  ~SignalStack() { sigaltstack(&Old, nullptr); }

  static bool holds(const void *Address);

private:
  stack_t Old;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_RUNTIME_FAULTS_H
