//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A lane's asynchronous copies to shared memory, which end in groups.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_ASYNCCOPIES_H
#define TESSERA_SIM_MACHINE_ASYNCCOPIES_H

#include "Machine/Code.h"

namespace tessera::sim {

class AsyncCopies {
public:
  /// Starts to copy \p Read bytes, and then zeros up to \p Size. The source is
  /// read at once, but the destination holds poison until the wait.
  void issue(Lane &L, char *To, const char *From, unsigned Size, unsigned Read);
  /// Makes a copy that the lane has already done or issued count as one of its
  /// next group. \p From may be null.
  void adopt(Lane &L, const char *To, const char *From, unsigned Size) const;

  void commit() { ++Committed; }
  /// Ends all groups but the newest \p Pending.
  void wait(Lane &L, unsigned Pending);

private:
  struct Copy {
    char *To;
    unsigned Size, Group;
    std::array<char, 16> Data, Shadow;
  };
  std::vector<Copy> InFlight;
  unsigned Committed = 0, Ended = 0;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_ASYNCCOPIES_H
