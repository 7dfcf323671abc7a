//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The stack on which a lane runs.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_FIBER_H
#define TESSERA_SIM_MACHINE_FIBER_H

#include "Machine/Addresses.h"

namespace tessera::sim {

class Fiber {
public:
  Fiber() = default;
  Fiber(const Fiber &) = delete;
  ~Fiber();

  /// Takes a stack, on which the first resume() calls \p Body. That must end
  /// with suspend().
  void start(void (*Body)());
  /// Runs the fiber until it calls suspend().
  void resume();
  void suspend();

  /// Its whole aperture, of which the stack is the upper part.
  AddressRange Aperture = {};
  char *Top = nullptr;

private:
  /// The fiber while it is suspended, and else its resumer.
  void *Other = nullptr;
  void (*Body)() = nullptr;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_FIBER_H
