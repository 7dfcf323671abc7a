//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says who waits for what.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_DEADLOCK_H
#define TESSERA_SIM_MACHINE_DEADLOCK_H

#include "Machine/Block.h"
#include <list>

namespace tessera::sim {

/// \p NotStarted counts the clusters for which there is no room.
[[noreturn]] void reportDeadlock(std::list<Cluster> &Resident,
                                 uint64_t NotStarted);

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_DEADLOCK_H
