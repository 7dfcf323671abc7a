//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tells a lane that waits in a loop from one that works in a loop.
///
/// A lane whose stack is the same at two visits to one site, while no memory
/// has changed and it has met no other lane, will go round for as long as that
/// lasts. It is blocked until memory changes, which makes a deadlock certain if
/// nothing else can run. A lane that counts its tries is never the same twice;
/// Grid.cpp gives those a budget.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_POLLING_H
#define TESSERA_SIM_MACHINE_POLLING_H

#include "Machine/Code.h"

namespace tessera::sim {

/// Something that lanes are blocked on.
class WaitPoint {
public:
  /// What \p L waits for, in words that follow "thread 3 ".
  virtual std::string describe(const Lane &L) const = 0;
  /// Whether a lane may also go on without what it waits for.
  virtual bool timesOut() const { return false; }

protected:
  ~WaitPoint() = default;
};

class Polling final : public WaitPoint {
public:
  /// Lets other lanes run before \p L reads these bytes, or starts an iteration
  /// if there are none. Its stack starts at \p StackPointer.
  void visit(Lane &L, const char *Address, size_t Size,
             const char *StackPointer);
  /// Notes that the lane has met others, who may be getting somewhere.
  void interrupt() { ++Meetings; }
  /// Whether the lane has read one value again and again.
  bool isRepeating() const { return Repeated; }

  std::string describe(const Lane &L) const override;

  /// The grid's count of changes when the lane was blocked.
  uint64_t BlockedAt = 0;

private:
  struct Visit {
    const Site *At = nullptr;
    const char *Address = nullptr;
    uint64_t Value = 0, State = 0;
  };
  std::array<Visit, 4> Recent;
  const Visit *Repeated = nullptr;
  unsigned Next = 0, Meetings = 0;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_POLLING_H
