//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Counts, for each source line, the bank conflicts in shared memory and the
/// sectors of global memory. docs/profile.md has the rules and their sources.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_PROFILE_H
#define TESSERA_SIM_MACHINE_PROFILE_H

#include "Machine/Addresses.h"
#include "Machine/Code.h"
#include "llvm/ADT/ArrayRef.h"

namespace tessera::sim {

/// One instruction of one wave.
struct Request {
  std::array<uintptr_t, 64> Addresses;
  LaneMask Lanes;
  unsigned Size;
  bool Writes;
};

/// \p L is at the instruction.
void profileShared(const Lane &L, const Request &R);
void profileGlobal(const Lane &L, llvm::MutableArrayRef<AddressRange> Bytes,
                   bool Writes);

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_PROFILE_H
