//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A vector clock for millions of agents.
///
/// An agent is whatever accesses memory in an order of its own, and counts its
/// own time. A clock holds, for each agent, the time before which all that the
/// agent did is known to have happened.
///
/// After a barrier a thousand lanes know the same, and a counter that every
/// block has added to knows them all. So a clock is an immutable trie over the
/// agents' numbers, in which one entry can stand for a whole subtree, and
/// clocks share the subtrees that they have in common. A copy takes no time,
/// and a join only looks at where the two differ.
///
//===----------------------------------------------------------------------===//

#ifndef TESSERA_SIM_MACHINE_CLOCK_H
#define TESSERA_SIM_MACHINE_CLOCK_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include <array>
#include <cstdint>

namespace tessera::sim {

using Agent = uint64_t;
using Time = uint32_t;

class Clock {
public:
  /// Learns what \p Count agents from \p First did before \p Until.
  void raise(Agent First, unsigned Count, Time Until);
  /// The same for agent First + I, for each bit I of \p Mask.
  void raiseEach(Agent First, uint64_t Mask, Time Until);
  /// Learns all that \p Other knows.
  void join(const Clock &Other) {
    if (!Other.empty() && !isCopyOf(Other))
      joinDifferent(Other);
  }

  /// The bits I of \p Mask for which what agent First + I did at \p When is
  /// known.
  uint64_t knows(Agent First, uint64_t Mask, Time When) const;

  bool empty() const { return !Root; }
  /// A quick test, which equal clocks may fail.
  bool isCopyOf(const Clock &Other) const { return Root == Other.Root; }

private:
  static constexpr unsigned Bits = 4, Fanout = 1 << Bits;

  struct Node;
  using Link = llvm::IntrusiveRefCntPtr<const Node>;
  /// An agent's time is the greatest Floor on the path to it.
  struct Node : llvm::RefCountedBase<Node> {
    std::array<Time, Fanout> Floor = {};
    std::array<Link, Fanout> Child;
    /// The greatest Floor here and below.
    Time Latest = 0;

    void set(unsigned Slot, Time NewFloor, Link NewChild);
  };

  static Link raised(const Node *N, unsigned Shift, Agent Begin, Agent End,
                     Time Until);
  static Link joined(const Link &A, const Link &B);
  void joinDifferent(const Clock &Other);
  void deepen();

  Link Root;
  /// Each slot of the root covers 1 << Shift agents.
  unsigned Shift = 0;
};

} // namespace tessera::sim

#endif // TESSERA_SIM_MACHINE_CLOCK_H
