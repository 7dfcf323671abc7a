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
#include "Machine/Ordering.h"

namespace tessera::sim {

class AsyncCopies {
public:
  explicit AsyncCopies(Role By) : By(By) {}

  /// Starts to copy \p Read bytes, and then zeros up to \p Size. The source is
  /// read at once, but the destination holds poison until the wait.
  void issue(Lane &L, char *To, const char *From, unsigned Size, unsigned Read);
  /// Makes a copy that the lane has already done or issued count as one of its
  /// next group. \p From may be null.
  void adopt(Lane &L, const char *To, const char *From, unsigned Size) const;

  /// The lane's next store to \p To carries out a copy that it has adopted.
  void expectStore(const void *To) { Expected.push_back({To, Now}); }
  /// Whether a store to \p To is such a one.
  bool takeStore(const void *To);
  void commit() { Groups.push_back(cut()); }
  /// Ends all groups but the newest \p Pending.
  void wait(Lane &L, unsigned Pending);

  /// A time that lies after all copies so far, and before all later ones.
  Time cut() { return ++Now; }
  /// Ends the copies before \p Until, and adds them to \p Known.
  void finish(Lane &L, Time Until, Past &Known);

private:
  struct Copy {
    char *To;
    unsigned Size;
    Time When;
    std::array<char, 16> Data, Shadow;
  };
  Role By;
  std::vector<Copy> InFlight;
  std::vector<std::pair<const void *, Time>> Expected;
  /// When each group that has not ended was closed.
  std::vector<Time> Groups;
  Time Now = 0;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_ASYNCCOPIES_H
